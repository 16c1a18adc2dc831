package svm_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/svm"
)

func ExampleRadial() {
	// Both very light and very heavy loads go with leaving, which no line separates.
	students, _ := frame.New(
		frame.Numbers("credits", []float64{5, 10, 15, 50, 55, 58, 60, 62, 65, 100, 105, 110}),
		frame.Coded("result", []int32{0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0}, []string{"left", "stayed"}))
	model, _ := svm.Radial{Seed: 1}.Fit(students, "result")
	applicants, _ := frame.New(frame.Numbers("credits", []float64{8, 57, 108}))
	prediction, _ := model.Predict(applicants)
	fmt.Println(prediction.Column().Labels())
	// Output: [left stayed left]
}
