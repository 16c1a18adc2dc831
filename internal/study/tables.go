package study

import (
	"bytes"
	"encoding/csv"

	"edmlab/internal/outdir"
	"edmlab/internal/record"
	"edmlab/pkg/frame"
)

func (r *Result) addTables(entries []record.Entry) error {
	for _, entry := range entries {
		d := new(frame.Frame)
		if err := d.UnmarshalBinary(entry.Value); err != nil {
			return err
		}
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(d.Records()); err != nil {
			return err
		}
		r.files["tables/"+entry.Name+".csv"] = outdir.File{Content: text.Bytes(), Private: entry.Kind == record.Confidential || entry.MinGroup > 0}
	}
	return nil
}
