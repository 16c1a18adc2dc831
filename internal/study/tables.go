package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"edmlab/data/claims"
	"edmlab/internal/outdir"
	"edmlab/internal/record"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

// addTables writes each table's own files, and the workbook of those that may be forwarded.
func (r *Result) addTables(entries []record.Entry) error {
	var sheets []tabfile.Sheet
	for _, entry := range entries {
		shared, err := r.addTable(entry)
		if err != nil {
			return fmt.Errorf("table %s: %w", entry.Name, err)
		}
		if shared != nil {
			sheets = append(sheets, tabfile.Sheet{Name: entry.Name, Table: shared})
		}
	}
	if len(r.Summary.Claims) > 0 {
		sheets = append(sheets, tabfile.Sheet{Name: "claims", Table: claimsTable(r.Summary.Claims)})
	}
	about := frame.Table(r.Summary.Title, frame.Texts("source", r.Summary.Sources)).Noted(r.Summary.Banners...)
	sheets = append(sheets, tabfile.Sheet{Name: "about", Table: about})
	return r.write(workbookFile, false, func(w io.Writer) error { return tabfile.WriteXLSX(w, sheets...) })
}

// addTable returns as much of the table as may be forwarded, or nil if none may.
// The CSV is always whole, and is private if that is more.
func (r *Result) addTable(entry record.Entry) (shared *frame.Frame, err error) {
	whole := new(frame.Frame)
	if err := whole.UnmarshalBinary(entry.Value); err != nil {
		return nil, err
	}
	if entry.Source != "" {
		whole = whole.Noted("Source: " + entry.Source)
	}
	name := "tables/" + entry.Name
	if entry.Kind == record.Confidential {
		return nil, errors.Join(
			r.write(name+".csv", true, func(w io.Writer) error { return writeCSV(w, whole) }),
			r.write(name+".xlsx", true, func(w io.Writer) error { return tabfile.WriteXLSX(w, tabfile.Sheet{Name: entry.Name, Table: whole}) }),
		)
	}
	if shared = whole; entry.MinGroup > 0 {
		shared = whole.Shareable(entry.MinGroup)
	}
	return shared, errors.Join(
		r.write(name+".csv", shared != whole, func(w io.Writer) error { return writeCSV(w, whole) }),
		r.write(name+".tex", false, func(w io.Writer) error { return tabfile.WriteLaTeX(w, shared) }),
	)
}

func (r *Result) write(name string, private bool, content func(io.Writer) error) error {
	var out bytes.Buffer
	err := content(&out)
	r.files[name] = outdir.File{Content: out.Bytes(), Private: private}
	return err
}

// writeCSV keeps text from running as a formula, but leaves out the byte-order
// mark: scripts read these files, and Excel has the workbook.
func writeCSV(w io.Writer, d *frame.Frame) error {
	var text bytes.Buffer
	if err := tabfile.WriteSpreadsheetCSV(&text, d); err != nil {
		return err
	}
	_, err := w.Write(bytes.TrimPrefix(text.Bytes(), []byte("\ufeff")))
	return err
}

func claimsTable(results claims.Results) *frame.Frame {
	rows := frame.Rows("id", "where", "claim", "printed", "computed", "verdict")
	for _, r := range results {
		rows.Add(r.ID, r.Where, r.Text, r.Printed, r.Computed, string(r.Verdict))
	}
	return rows.Table("Printed values beside their recomputation")
}
