package eval_test

import (
	"fmt"

	"edmlab/pkg/eval"
)

func ExampleAUC() {
	scores := []float64{0.8, 0.8, 0.4, 0.4, 0.1, 0.8}
	left := []bool{true, false, true, false, false, true}
	fmt.Println(eval.AUC(scores, left))
	// Output: 0.7222222222222222 <nil>
}
