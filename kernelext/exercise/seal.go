package exercise

import (
	"crypto/sha256"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Sealed stands for a right result without showing it. It is a veil and not a
// secret: trying values one by one will find the one that fits.
type Sealed string

// Seal returns what stands for a number, a string or a bool.
func Seal(value any) Sealed {
	if sealed, ok := value.(Sealed); ok {
		return sealed
	}
	sum := sha256.Sum256([]byte(strings.ToLower(strings.Join(strings.Fields(written(value)), ""))))
	return Sealed(fmt.Sprintf("%x", sum[:6]))
}

// written gives whole numbers in full, and others to four digits.
func written(value any) string {
	number, ok := asNumber(value)
	switch {
	case !ok:
		return fmt.Sprintf("%q", fmt.Sprint(value))
	case math.Abs(number) < 1e-9:
		return "0"
	case math.Abs(number) >= 1000:
		return fmt.Sprintf("%.0f", number)
	}
	return fmt.Sprintf("%.4g", number)
}

func asNumber(value any) (float64, bool) {
	v := reflect.ValueOf(value)
	if !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return 0, false
	}
	return v.Convert(reflect.TypeFor[float64]()).Float(), true
}

// is allows a fraction to fall just across a rounding boundary from the other.
func (r Result) is(other any) bool {
	near := []any{r.value}
	if number, ok := asNumber(r.value); ok && number != math.Round(number) {
		const slack = 1e-4
		near = append(near, number*(1-slack), number*(1+slack))
	}
	return slices.ContainsFunc(near, func(value any) bool { return Seal(value) == Seal(other) })
}
