package dense_test

import (
	"fmt"
	"math"

	"edmlab/pkg/learn/internal/dense"
)

func ExampleSoftmax() {
	scores := []float64{0, math.Log(3)}
	dense.Softmax(scores)
	fmt.Printf("%.2f\n", scores)
	// Output: [0.25 0.75]
}
