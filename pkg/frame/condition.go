package frame

import (
	"bytes"
	"edmlab/internal/parallel"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/internal/slice"
)

// verdict has bits such that "and" and "or" are those of the bits.
type verdict = byte

const (
	no        verdict = 0b00
	undecided verdict = 0b01
	yes       verdict = 0b11
)

func verdictOf(holds bool) verdict { return verdict(bit(holds)) * yes }

// Condition tests each row of a frame. As in R and SQL, a row whose value is
// missing meets neither a comparison nor its negation.
type Condition struct {
	text string
	uses []string
	eval func(*Frame) ([]verdict, error)
}

// Uses returns the names of the columns that the condition reads.
func (c Condition) Uses() []string { return slices.Clip(c.uses) }

func (c Condition) String() string { return c.text }

// Rows returns the rows of d that meet the condition, in order.
func (c Condition) Rows(d *Frame) ([]int, error) {
	verdicts, err := c.eval(d)
	if err != nil {
		return nil, err
	}
	sizes := make([]int, 1+len(verdicts)/runRows)
	parallel.Blocks(len(verdicts), runRows, func(run, from, to int) { sizes[run] = bytes.Count(verdicts[from:to], []byte{yes}) })
	starts := startsOf(sizes)
	rows := make([]int, starts[len(sizes)])
	parallel.Blocks(len(verdicts), runRows, func(run, from, _ int) { listMet(rows[starts[run]:starts[run+1]], verdicts, from) })
	return rows, nil
}

// listMet fills rows with the first that are yes, from one on, without branching on them.
func listMet(rows []int, verdicts []verdict, from int) {
	for count := 0; count < len(rows); from++ {
		rows[count] = from
		count += int(verdicts[from] >> 1)
	}
}

// indicator is 1 where the condition holds and 0 where it fails.
func (c Condition) indicator() Expr {
	return Expr{text: c.text, uses: c.uses, eval: func(d *Frame) (*Column, error) {
		verdicts, err := c.eval(d)
		numbers := [...]float64{no: 0, undecided: math.NaN(), yes: 1}
		return Numbers(c.text, slice.Map(verdicts, func(v verdict) float64 { return numbers[v] })), err
	}}
}

// within holds where e lies in any of the closed ranges.
func (e Expr) within(words string, ranges ...[2]float64) Condition {
	return Condition{e.text + " " + words, e.uses, func(d *Frame) ([]verdict, error) {
		values, err := e.floats(d)
		if err != nil {
			return nil, err
		}
		verdicts := make([]verdict, len(values))
		eachRun(len(values), func(from, to int) {
			for _, r := range ranges {
				admitRange(verdicts[from:to], values[from:to], r[0], r[1])
			}
		})
		return verdicts, nil
	}}
}

// admitRange stands alone because calls are not inlined in a closure that is.
func admitRange(verdicts []verdict, values []float64, low, high float64) {
	for i, v := range values[:len(verdicts)] {
		verdicts[i] |= verdict(bit(low <= v)&bit(v <= high))*yes | verdict(bit(v != v))
	}
}

// Above holds where e > limit.
func (e Expr) Above(limit float64) Condition {
	return e.within("> "+FormatNumber(limit), [2]float64{math.Nextafter(limit, math.Inf(1)), math.Inf(1)})
}

// Below holds where e < limit.
func (e Expr) Below(limit float64) Condition {
	return e.within("< "+FormatNumber(limit), [2]float64{math.Inf(-1), math.Nextafter(limit, math.Inf(-1))})
}

// AtLeast holds where e ≥ limit.
func (e Expr) AtLeast(limit float64) Condition {
	return e.within("≥ "+FormatNumber(limit), [2]float64{limit, math.Inf(1)})
}

// AtMost holds where e ≤ limit.
func (e Expr) AtMost(limit float64) Condition {
	return e.within("≤ "+FormatNumber(limit), [2]float64{math.Inf(-1), limit})
}

// Between holds where low ≤ e ≤ high.
func (e Expr) Between(low, high float64) Condition {
	return e.within(fmt.Sprintf("from %s to %s", FormatNumber(low), FormatNumber(high)), [2]float64{low, high})
}

// Equals holds where e is one of the numbers.
func (e Expr) Equals(numbers ...float64) Condition {
	var ranges [][2]float64
	for _, v := range numbers {
		if !math.IsNaN(v) {
			ranges = append(ranges, [2]float64{v, v})
		}
	}
	if ranges == nil {
		ranges = [][2]float64{{1, 0}} // holds nothing, but leaves the missing undecided
	}
	return e.within("= "+strings.Join(Numbers("", numbers).Labels(), " or "), ranges...)
}

// Is holds where e is one of the values, matched as in [Column.Level]. A value
// that the column lacks is an error, as it is usually a misspelling.
func (e Expr) Is(values ...string) Condition { return e.among(values, true) }

// In is [Expr.Is] for values that the column may lack.
func (e Expr) In(values ...string) Condition { return e.among(values, false) }

func (e Expr) among(values []string, required bool) Condition {
	return Condition{e.text + " is " + strings.Join(values, " or "), e.uses, func(d *Frame) ([]verdict, error) {
		c, err := e.eval(d)
		if err != nil {
			return nil, err
		}
		codes, levels := c.Factor()
		byCode := make([]verdict, len(levels)+1)
		byCode[0] = undecided
		for _, value := range values {
			if !required && len(c.fitting(levels, value)) == 0 {
				continue
			}
			code, err := c.levelAmong(levels, value)
			if err != nil {
				return nil, err
			}
			byCode[code+1] = yes
		}
		verdicts := make([]verdict, len(codes))
		eachRun(len(codes), func(from, to int) {
			run, byCode := verdicts[from:to], byCode
			for i, code := range codes[from:to] {
				run[i] = byCode[code+1]
			}
		})
		return verdicts, nil
	}}
}

// Missing holds where e has no value.
func (e Expr) Missing() Condition { return e.presence(" is missing", true) }

// Present holds where e has a value.
func (e Expr) Present() Condition { return e.presence(" is present", false) }

func (e Expr) presence(words string, missing bool) Condition {
	return Condition{e.text + words, e.uses, func(d *Frame) ([]verdict, error) {
		c, err := e.eval(d)
		if err != nil {
			return nil, err
		}
		return gaps(c, missing), nil
	}}
}

func gaps(c *Column, missing bool) []verdict {
	verdicts := make([]verdict, c.Len())
	for i := range verdicts {
		verdicts[i] = verdictOf(c.Missing(i) == missing)
	}
	return verdicts
}

// Not holds where c fails.
func Not(c Condition) Condition {
	return Condition{"not (" + c.text + ")", c.uses, func(d *Frame) ([]verdict, error) {
		verdicts, err := c.eval(d)
		for i, v := range verdicts {
			verdicts[i] = [...]verdict{no: yes, undecided: undecided, yes: no}[v]
		}
		return verdicts, err
	}}
}

// All holds where every condition does.
func All(conditions ...Condition) Condition { return joined(conditions, " and ", yes) }

// Any holds where at least one condition does.
func Any(conditions ...Condition) Condition { return joined(conditions, " or ", no) }

func joined(conditions []Condition, word string, start verdict) Condition {
	var texts, uses []string
	for _, c := range conditions {
		texts, uses = append(texts, c.text), append(uses, c.uses...)
	}
	return Condition{strings.Join(texts, word), uses, func(d *Frame) ([]verdict, error) {
		result := slices.Repeat([]verdict{start}, d.rows)
		for _, c := range conditions {
			verdicts, err := c.eval(d)
			if err != nil {
				return nil, err
			}
			merge(result, verdicts, start == yes)
		}
		return result, nil
	}}
}

// merge leaves in a its "and", or else its "or", with b, eight rows at a time.
func merge(a, b []verdict, and bool) {
	with := func(x, y uint64) uint64 {
		if and {
			return x & y
		}
		return x | y
	}
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		binary.NativeEndian.PutUint64(a, with(binary.NativeEndian.Uint64(a), binary.NativeEndian.Uint64(b)))
	}
	for i, v := range b {
		a[i] = verdict(with(uint64(a[i]), uint64(v)))
	}
}
