package linear_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/linear"
)

func ExampleLogistic() {
	students, _ := frame.New(
		frame.Numbers("mark", []float64{8, 14}),
		frame.Categories("result", []string{"left", "stayed"}))
	// The classes are separable, yet the weight is finite. The z-scores are -1
	// and 1, so it solves w = 2/(1+exp(w)): 0.6748.
	model, _ := linear.Logistic{}.Fit(students, "result")
	reasons, _ := model.(learn.Explainer).Contributions(students, "left")
	fmt.Printf("%s %.4f\n", reasons.Inputs, reasons.Row(0))
	// Output: [mark] [0.6748]
}
