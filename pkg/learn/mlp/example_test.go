package mlp_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/mlp"
)

func ExamplePerceptron() {
	// The result depends on the two columns together, and on neither alone.
	students, _ := frame.New(
		frame.Categories("works", []string{"day", "day", "night", "night"}),
		frame.Categories("studies", []string{"day", "night", "day", "night"}),
		frame.Categories("result", []string{"left", "stayed", "stayed", "left"}))
	model, _ := mlp.Perceptron{Seed: 1}.Fit(students, "result")
	prediction, _ := model.Predict(students)
	fmt.Println(prediction.Column().Labels())
	// Output: [left stayed stayed left]
}
