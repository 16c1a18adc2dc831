package space

import (
	"fmt"
	"math"
)

// Default replaces a zero setting by its usual value, and refuses one that is
// negative, not a number or above most.
func Default[T int | float64](name string, setting *T, usual, most T) error {
	if *setting == 0 {
		*setting = usual
	}
	if *setting < 0 || *setting > most || math.IsNaN(float64(*setting)) {
		return fmt.Errorf("%s is %v: it must be positive and at most %v, or 0 for the default", name, *setting, most)
	}
	return nil
}
