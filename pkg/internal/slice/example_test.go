package slice_test

import (
	"fmt"
	"strings"

	"edmlab/pkg/internal/slice"
)

func Example() {
	subjects := []string{"art", "maths", "music"}
	fmt.Println(slice.Map(slice.Pick(subjects, slice.Span(1, 3)), strings.ToUpper))
	fmt.Println(slice.UpTo(3), slice.NaNs(2), slice.Codes(subjects))
	// Output:
	// [MATHS MUSIC]
	// [0 1 2] [NaN NaN] map[art:0 maths:1 music:2]
}
