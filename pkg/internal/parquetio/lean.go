//go:build leancell

package parquetio

import (
	"encoding/gob"
	"errors"
	"io"
	"os"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/delegate"
)

// Write writes d as Parquet.
func Write(w io.Writer, d *frame.Frame) error { return delegate.Write(delegate.WriteParquet, w, d) }

// Each visits a file's rows in batches of [StreamCells], with the named columns or else all.
func Each(file io.ReaderAt, size int64, names []string, _ int64, visit func(Batch) error) error {
	var in io.Reader = io.NewSectionReader(file, 0, size)
	if onDisk, ok := file.(*os.File); ok {
		in = onDisk // the program can then seek in it, and need not hold it all
	}
	return delegate.Run(delegate.ReadParquet, names, in, func(out io.Reader) error {
		for decoder := gob.NewDecoder(out); ; {
			var batch Batch
			err := decoder.Decode(&batch)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil {
				err = visit(batch)
			}
			if err != nil {
				return err
			}
		}
	})
}
