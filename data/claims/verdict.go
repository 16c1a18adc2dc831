package claims

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Verdict says how a printed value compares with the recomputed one.
type Verdict string

// The verdicts.
const (
	Reproduced Verdict = "reproduced" // the computed value rounds to the printed one
	Rounding   Verdict = "rounding"   // it does not, but lies within the claim's tolerance
	Erratum    Verdict = "erratum"    // it lies further off, or the texts differ
	NeedsData  Verdict = "needs-data" // it cannot be computed from what is published
)

// Result is a claim with its computed value, at full precision, and verdict.
type Result struct {
	Claim
	Computed string
	Verdict  Verdict
}

// Unchecked returns the result of a claim that needs unpublished data.
func (c Claim) Unchecked() Result { return Result{Claim: c, Verdict: NeedsData} }

// Check compares a number, text, truth value or []string with the printed value.
//
// A number is compared to the digits printed, and to nine significant digits at
// most. One exactly half-way between two printable values is reproduced unless
// the tolerance is wider than that, when it counts as rounding. A printed bound
// such as <0.001 is reproduced by any value that meets it. Texts are compared
// without regard to case, spacing or the kind of dash, and a list is joined
// with semicolons.
func (c Claim) Check(value any) (Result, error) {
	v := reflect.ValueOf(value)
	switch {
	case v.CanInt():
		return c.checkNumber(float64(v.Int()))
	case v.CanUint():
		return c.checkNumber(float64(v.Uint()))
	case v.CanFloat():
		return c.checkNumber(v.Float())
	case v.Kind() == reflect.String || v.Kind() == reflect.Bool:
		return c.checkText(fmt.Sprint(value)), nil
	}
	if list, ok := value.([]string); ok {
		return c.checkText(strings.Join(list, ";")), nil
	}
	return Result{}, fmt.Errorf("claim %s: give a number, text, truth value or []string, not a %T", c.ID, value)
}

func (c Claim) checkText(text string) Result {
	if fold(text) == fold(c.Printed) {
		return Result{c, text, Reproduced}
	}
	return Result{c, text, Erratum}
}

func (c Claim) checkNumber(x float64) (Result, error) {
	if !finite(x) {
		return Result{}, fmt.Errorf("claim %s: the computed value is %v", c.ID, x)
	}
	text := strings.TrimSuffix(fold(c.Printed), "%")
	digits := strings.TrimLeft(text, "<>")
	printed, err := strconv.ParseFloat(digits, 64)
	if err != nil || !finite(printed) {
		return Result{}, fmt.Errorf("claim %s: the printed value %q is not a number such as 1234.5, so it cannot be compared with one", c.ID, c.Printed)
	}
	gap, half := math.Abs(x-printed), math.Pow10(-decimals(digits))/2
	noise := 1e-9 * math.Abs(printed)
	if printed == 0 {
		noise = 1e-9 * half
	}
	same := gap <= noise || gap < half-noise || gap <= half+noise && c.Tolerance <= half+noise
	if digits != text {
		same = text[0] == '<' && x < printed || text[0] == '>' && x > printed
	}
	result := Result{c, strconv.FormatFloat(x, 'g', -1, 64), Erratum}
	if same {
		result.Verdict = Reproduced
	} else if c.Tolerance > 0 && gap <= c.Tolerance+noise {
		result.Verdict = Rounding
	}
	return result, nil
}

// Rounded returns the computed value for reading: a number gets two more
// decimals than the paper prints.
func (r Result) Rounded() string {
	x, err := strconv.ParseFloat(r.Computed, 64)
	if err != nil {
		return r.Computed
	}
	places := max(decimals(strings.TrimSuffix(fold(r.Printed), "%"))+2, 0)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', places, 64), 64)
	if rounded == 0 {
		return strconv.FormatFloat(x, 'g', 2, 64)
	}
	return strconv.FormatFloat(rounded, 'g', 10, 64)
}

// decimals returns the place of a number's last digit: 2 for 1.50, -3 for 4e3.
func decimals(number string) int {
	mantissa, exponent, _ := strings.Cut(number, "e")
	_, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.Atoi(exponent)
	return len(fraction) - shift
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '–' || r == '—' || r == '−' {
			return '-'
		}
		return r
	}, strings.ToLower(strings.Join(strings.Fields(text), "")))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
