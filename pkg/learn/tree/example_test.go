package tree_test

import (
	"fmt"
	"log"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/tree"
)

func ExampleCART() {
	students, err := frame.New(
		frame.Numbers("mark", []float64{35, 42, 48, 52, 61, 70}),
		frame.Categories("result", []string{"left", "left", "left", "stayed", "stayed", "stayed"}))
	if err != nil {
		log.Fatal(err)
	}
	model, err := tree.CART{MinSplit: 2}.Grow(students, "result")
	if err != nil {
		log.Fatal(err)
	}
	rules := model.Rules().Columns()
	for i := range model.Leaves() {
		fmt.Println("if", rules[1].Label(i), "then", rules[2].Label(i))
	}
	// Output:
	// if mark < 50 then left
	// if mark ≥ 50 then stayed
}
