package bins_test

import (
	"fmt"
	"math"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/learntest"
)

func ExampleFit() {
	d := learntest.Frame(frame.Numbers("mark", []float64{8, 14, math.NaN(), 8}), frame.Categories("result", []string{"left", "stayed", "stayed", "left"}))
	table, coder := bins.Fit(learntest.Must(learn.Prepare(d, "result")))
	fmt.Printf("%d %g\n", table.Codes, coder.Scales[0].Cuts)
	// Output: [1 2 0 1] [11]
}
