package tabfile

import (
	"bytes"
	"io"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
)

// BenchmarkFormats has a twin for pandas and polars in ../frame/testdata/peers.py.
func BenchmarkFormats(b *testing.B) {
	fixture.EachShape(b, func(b *testing.B, d *frame.Frame) {
		type writer = func(io.Writer, *frame.Frame) error
		writes := func(format string, write writer) {
			b.Run("write-"+format, func(b *testing.B) {
				for b.Loop() {
					testenv.Must(0, write(io.Discard, d))
				}
			})
		}
		reads := func(format string, write writer) {
			b.Run("read-"+format, func(b *testing.B) {
				var file bytes.Buffer
				testenv.Must(0, write(&file, d))
				for b.Loop() {
					testenv.Must(Parse("a."+format, file.Bytes(), Options{}))
				}
			})
		}
		writes("csv", WriteCSV)
		reads("csv", WriteCSV)
		reads("gz", func(w io.Writer, d *frame.Frame) error {
			var text bytes.Buffer
			testenv.Must(0, WriteCSV(&text, d))
			_, err := w.Write(fixture.Gzipped(text.String()))
			return err
		})
		writes("parquet", WriteParquet)
		reads("parquet", WriteParquet)
		reads("arff", writeARFF)
		if d.Len() < allRows {
			writeBook := func(w io.Writer, d *frame.Frame) error { return WriteXLSX(w, Sheet{Table: d}) }
			writes("xlsx", writeBook)
			reads("xlsx", writeBook)
			writes("tex", WriteLaTeX)
		}
	})
}
