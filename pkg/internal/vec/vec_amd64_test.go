//go:build !purego

package vec

import (
	"slices"
	"testing"
)

func TestAssemblyEqualsPlainGo(t *testing.T) {
	if !vectorised {
		t.Skip("this processor runs plain Go only")
	}
	all := func(rows int) []float64 {
		_, _, combined, dots, exponentials := results(rows, 1+rows%9)
		return slices.Concat(combined, dots, exponentials)
	}
	for rows := range 70 {
		vectorised = false
		plain := all(rows)
		if vectorised = true; !slices.Equal(all(rows), plain) {
			t.Errorf("the results differ on %d rows", rows)
		}
	}
}
