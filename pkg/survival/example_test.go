package survival_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
)

func ExampleKaplanMeier() {
	students, _ := frame.New(
		frame.Ints("terms", []int{1, 2, 2, 3, 4}),
		frame.Categories("left", []string{"yes", "yes", "no", "yes", "no"}),
	)
	curves, _ := survival.KaplanMeier(students, survival.Columns{Time: "terms", Event: "left"})
	curve := curves.Groups[0]
	fmt.Printf("%.0f%% stay beyond term 2; the median is %g terms\n", 100*curve.At(2).Value, curve.Quantile(0.5).Value)
	// Output: 60% stay beyond term 2; the median is 3 terms
}
