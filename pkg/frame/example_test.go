package frame_test

import (
	"fmt"

	"edmlab/pkg/frame"
)

func ExampleFrame_Aggregate() {
	students, _ := frame.New(
		frame.Categories("course", []string{"law", "art", "law", "art", "law"}),
		frame.Numbers("mark", []float64{6, 4, 9, 7, 3}),
	)
	byCourse, _ := students.Aggregate([]string{"course"},
		frame.Mean("mark"),
		frame.Share("passed", frame.Col("mark").AtLeast(5)),
	)
	fmt.Println(byCourse)
	// Output:
	// course  n  mark_mean  passed
	// art     2        5.5  0.5000
	// law     3        6.0  0.6667
}
