package frame_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
)

func TestSpreadAndQuantilesByHand(t *testing.T) {
	// The eight marks have mean 5 and squared deviations that sum to 32. Their
	// 0.9 quantile lies 0.9 × 7 = 6.3 places in, three tenths of the way from 7 to 9.
	marks := frame.Numbers("mark", []float64{9, 4, math.NaN(), 2, 5, 4, 7, 4, 5})
	summaries := []frame.Summary{frame.SD("mark"), frame.Median("mark"), frame.Quantile("mark", 0.9)}
	columns := testenv.Must(frame.Table("", marks).Aggregate(nil, summaries...)).Columns()
	var got []float64
	for _, c := range columns[len(columns)-len(summaries):] {
		got = append(got, c.Floats()...)
	}
	if want := []float64{math.Sqrt(32.0 / 7), 4.5, 7.6}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := marks.Distinct(); got != 5 {
		t.Errorf("%d distinct marks, want 5", got)
	}
}
