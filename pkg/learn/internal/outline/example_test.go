package outline_test

import (
	"fmt"

	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/outline"
)

func ExampleEither() {
	left, right := outline.Either(0, bins.Scale{Cuts: []float64{10, 14}}, 2)
	fmt.Println(left.Low, left.High, right.Low, right.High)
	// Output: -Inf 14 14 +Inf
}
