package keep_test

import (
	"fmt"

	"edmlab/kernelext/keep"
)

// The kernel asks each input of a kept value whether it has changed.
func ExampleInput_Changed() {
	read := keep.Input{Kind: keep.Environment, Name: "YEAR", Stamp: "2024"}
	fmt.Println(read.Changed(".", func(string) string { return "2025" }))
	// Output: true
}
