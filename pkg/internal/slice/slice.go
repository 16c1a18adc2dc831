// Package slice holds the few slice functions that the standard slices package lacks.
package slice

import (
	"math"
	"slices"
)

// Pick returns the values at the given places, in that order.
func Pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

// Map returns what change makes of each value.
func Map[From, To any](values []From, change func(From) To) []To {
	changed := make([]To, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}

// Span returns from, from+1, and so on, up to but not including to.
func Span(from, to int) []int {
	numbers := make([]int, to-from)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}

// UpTo returns 0 to n-1.
func UpTo(n int) []int { return Span(0, n) }

// NaNs returns n missing numbers.
func NaNs(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// Codes returns the place of each label, which is its code as a level.
func Codes(labels []string) map[string]int32 {
	codes := make(map[string]int32, len(labels))
	for i, label := range labels {
		codes[label] = int32(i)
	}
	return codes
}

// Known returns a copy of values without their NaNs.
func Known(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }
