package outline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// Condition is the values of one input that a branch takes.
type Condition struct {
	Input     int
	Low, High float64 // of a number: Low ≤ x < High
	Levels    []bool  // of a category
	Rare      []bool  // levels that a list counts but does not name, since they could single someone out
	Missing   bool
	zeroOne   bool
}

// Either returns the conditions on each side of a threshold that has the bins up
// to last on its left.
func Either(input int, scale bins.Scale, last uint8) (left, right Condition) {
	cut := math.Inf(-1)
	if last != bins.Missing {
		cut = scale.Cuts[last-1]
	}
	return Condition{Input: input, Low: math.Inf(-1), High: cut, zeroOne: scale.ZeroOne},
		Condition{Input: input, Low: cut, High: math.Inf(1), zeroOne: scale.ZeroOne}
}

func (c Condition) and(other Condition) Condition {
	both := Condition{Input: c.Input, Low: max(c.Low, other.Low), High: min(c.High, other.High), Missing: c.Missing && other.Missing, Rare: c.Rare, zeroOne: c.zeroOne}
	for level, in := range c.Levels {
		both.Levels = append(both.Levels, in && other.Levels[level])
	}
	return both
}

// words says the condition without its input's name, listing at most most levels.
func (c Condition) words(input learn.Input, most int) string {
	present := c.rangeWords(input)
	if input.Kind == frame.Category {
		present = c.levelWords(input, most)
	}
	switch {
	case present == "":
		return "is missing"
	case c.Missing:
		return present + " or missing"
	}
	return present
}

func (c Condition) rangeWords(input learn.Input) string {
	say := frame.FormatNumber
	if input.Kind == frame.Date {
		// A cut at noon falls between two dates, and the later means the same.
		say = func(day float64) string {
			if math.Mod(2*day, 1) == 0 {
				day = math.Ceil(day)
			}
			return frame.Days("", []float64{day}).Label(0)
		}
	}
	noLow, noHigh := math.IsInf(c.Low, -1), math.IsInf(c.High, 1)
	switch {
	case c.Low >= c.High:
		return ""
	case noLow && noHigh:
		return "is present"
	case c.zeroOne && input.Kind == frame.Number:
		return fmt.Sprint("is ", bins.Bit(noHigh))
	case noLow:
		return "< " + say(c.High)
	case noHigh:
		return "≥ " + say(c.Low)
	}
	return "from " + say(c.Low) + " to under " + say(c.High)
}

func (c Condition) levelWords(input learn.Input, most int) string {
	var in, out []int
	for level := range input.Levels {
		if c.Levels[level] {
			in = append(in, level)
		} else {
			out = append(out, level)
		}
	}
	verb := "is "
	switch {
	case len(in) == 0:
		return ""
	case len(out) == 0:
		return "is present"
	case len(in) == 1 && !c.Missing: // if it is rare its branch is small, and is hidden as such
		return verb + input.Levels[in[0]]
	case len(in) > 3 && len(out) < len(in):
		verb, in = "is not ", out
	}
	var names []string
	for _, level := range slices.DeleteFunc(slices.Clone(in), func(level int) bool { return c.Rare[level] }) {
		names = append(names, input.Levels[level])
	}
	if len(in) > most+1 {
		names = names[:min(most, len(names))]
	}
	switch list, others := verb+strings.Join(names, ", "), len(in)-len(names); {
	case others == 0:
		return list
	case len(in) == 1:
		return verb + "a rare value"
	case len(names) == 0:
		return fmt.Sprintf("%sone of %d rare values", verb, others)
	case others == 1:
		return list + " or a rare value"
	default:
		return fmt.Sprintf("%s or %d others", list, others)
	}
}
