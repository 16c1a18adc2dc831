package bayes_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/bayes"
)

func ExampleNaive() {
	students, _ := frame.New(
		frame.Numbers("mark", []float64{8, 10, 12, 14}),
		frame.Categories("shift", []string{"night", "night", "night", "day"}),
		frame.Categories("result", []string{"left", "left", "stayed", "stayed"}))
	model, _ := bayes.Naive{}.Fit(students, "result")
	// A mark of 10 is 1 and 3 standard deviations from the means, so it gives odds
	// of e⁴ on leaving. The night shift gives (3/4)/(2/4). 1.5e⁴/(1+1.5e⁴) = 0.987937.
	prediction, _ := model.Predict(students)
	fmt.Printf("%.6f\n", prediction.Row(1)[0])
	// Output: 0.987937
}
