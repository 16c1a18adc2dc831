package simd_test

import (
	"fmt"
	"slices"

	"edmlab/pkg/internal/simd"
)

func ExampleDot() {
	halves := slices.Repeat([]float32{0.5}, simd.Lanes)
	fmt.Println(simd.Dot(halves, halves))
	// Output: 16
}
