package space_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
)

func ExampleOf() {
	p := space.Of([]*frame.Column{frame.Categories("shift", []string{"day", "night"}), frame.Numbers("mark", []float64{10, 14})}).Points([]int{0, 1})
	fmt.Println(p.Row(0), p.Row(1))
	// Output: [-1 0] [1 1]
}
