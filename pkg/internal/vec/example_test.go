package vec_test

import (
	"fmt"

	"edmlab/pkg/internal/vec"
)

func ExampleAddColumns() {
	sums := make([]float64, 2)
	vec.AddColumns(sums, [][]float64{{1, 2}, {3, 4}}, 0, []float64{10, 1})
	fmt.Println(sums)
	// Output: [13 24]
}
