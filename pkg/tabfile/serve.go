package tabfile

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/delegate"
	"edmlab/pkg/internal/parquetio"
)

// ServeCommand is the hidden edmlab command that calls [Serve].
const ServeCommand = delegate.Command

// Serve does one job for a program built with the tag leancell.
func Serve(job string, arguments []string, in io.Reader, out io.Writer) error {
	switch job {
	case delegate.ReadParquet:
		file, size, err := seekable(in)
		if err != nil {
			return err
		}
		encoder := gob.NewEncoder(out)
		return parquetio.Each(file, size, arguments, parquetio.StreamCells, func(batch parquetio.Batch) error { return encoder.Encode(batch) })
	case delegate.WriteParquet:
		var d frame.Frame
		if err := gob.NewDecoder(in).Decode(&d); err != nil {
			return err
		}
		return WriteParquet(out, &d)
	case delegate.WriteXLSX:
		var sheets []Sheet
		if err := gob.NewDecoder(in).Decode(&sheets); err != nil {
			return err
		}
		return WriteXLSX(out, sheets...)
	}
	return fmt.Errorf("%s has no job %q", ServeCommand, job)
}

// seekable returns a file on disk as it is, and holds anything else in memory.
func seekable(r io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	contents, err := readWithinLimit(r)
	return bytes.NewReader(contents), int64(len(contents)), err
}
