package near_test

import (
	"fmt"

	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/vec"
)

func ExampleMetric_Within() {
	t := near.Table{Numbers: 1, Coordinates: []near.Coordinate{{Values: []float64{0, 1, 5, 7}, Scaling: vec.Scaling{Spread: 1}}}}
	fmt.Println(near.Euclidean.Within(t, []int{2}, near.All(4), 2).Of(0))
	// Output: [3 1]
}
