package tabfile

import (
	"errors"
	"io"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/parquetio"
)

// WriteParquet writes d as Parquet. [Read] gives back its kinds, the order of its
// categories, its title and its notes.
func WriteParquet(w io.Writer, d *frame.Frame) error { return parquetio.Write(w, d) }

func readParquet(file io.ReaderAt, size int64, s settings) (*frame.Frame, error) {
	var last parquetio.Batch
	var parts [][]*frame.Column // by column
	count := int64(0)
	// One batch spares a copy. The rows that a file claims are trusted only so far.
	batchCells := max(parquetio.StreamCells, 2*size)
	err := parquetio.Each(file, size, nil, batchCells, func(batch parquetio.Batch) error {
		last = batch
		columns := batch.Table.Columns()
		if count += int64(batch.Table.Len() * len(columns)); count > max(20<<20, 200*size) {
			return errors.New("it unpacks to more than the limit of 200 cells for each byte: stream it with package scan")
		}
		if parts == nil {
			parts = make([][]*frame.Column, len(columns))
		}
		for j, c := range columns {
			parts[j] = append(parts[j], c)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	columns := make([]*frame.Column, len(parts))
	parallel.For(len(parts), func(j int) {
		if columns[j] = parts[j][0]; len(parts[j]) > 1 {
			columns[j], parts[j] = frame.Stack(parts[j][0], parts[j][1:]...), nil
		}
	})
	d, err := frame.New(columns...)
	if err == nil && (!last.Own || len(s.Missing)+len(s.Text) > 0) {
		d, err = s.applyToTyped(d)
	}
	if err != nil {
		return nil, err
	}
	return d.Titled(last.Table.Title()).Noted(last.Table.Notes()...), nil
}
