//go:build leancell

package tabfile

import (
	"io"

	"edmlab/pkg/internal/delegate"
)

// WriteXLSX writes a workbook with a sheet for each table.
func WriteXLSX(w io.Writer, sheets ...Sheet) error {
	return delegate.Write(delegate.WriteXLSX, w, sheets)
}
