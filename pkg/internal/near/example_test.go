package near_test

import (
	"fmt"

	"edmlab/pkg/internal/near"
)

func ExampleMetric_Within() {
	p := near.Points{Rows: 4, Numbers: 1, Values: []float64{0, 1, 5, 7}}
	fmt.Println(near.Euclidean.Within(p, []int{2}, near.All(4), 2).Of(0))
	// Output: [3 1]
}
