package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
)

// Method is a kind of correlation coefficient.
type Method int

// Every test is two-sided, and every interval is a 95% one on Fisher's z.
const (
	// Pearson matches R's cor.test.
	Pearson Method = iota
	// Spearman is tested by the t approximation, as cor.test does when there
	// are ties. The interval uses Bonett and Wright's variance.
	Spearman
	// Kendall is tau-b, tested as by cor.test: exactly under 50 rows with no
	// ties. The interval uses Fieller, Hartley and Pearson's variance.
	Kendall
)

func (m Method) String() string {
	if m < Pearson || m > Kendall {
		return fmt.Sprintf("Method(%d)", int(m))
	}
	return [...]string{"Pearson", "Spearman", "Kendall"}[m]
}

// ParseMethod reads a method's name, in any case.
func ParseMethod(name string) (Method, error) {
	i, err := frame.Find("correlation method", []string{"pearson", "spearman", "kendall"}, name)
	return Method(i), err
}

// Correlation relates two columns on the N rows that have both. R is
// NaN when there are fewer than three, or either column is constant on them.
type Correlation struct {
	A, B            string
	N               int
	R, Lower, Upper float64
	P               float64
	Q               float64 // P by [BenjaminiHochberg], over the whole matrix
}

// Correlations is a matrix of correlations, or a block cut from one.
type Correlations struct {
	Method        Method
	Rows, Columns []string
	Pairs         []Correlation // each pair of different columns once

	tests int // in the family that Q controls
}

const maxCorrelated = 2000

// Correlate correlates every two of the named columns, or of all number
// columns if none is named. Each pair uses all the rows that it can.
func Correlate(d *frame.Frame, method Method, names ...string) (*Correlations, error) {
	if method < Pearson || method > Kendall {
		return nil, fmt.Errorf("unknown correlation method %v; use Pearson, Spearman or Kendall", method)
	}
	columns, err := numberColumns(d, names)
	if err != nil {
		return nil, err
	}
	if len(columns) > maxCorrelated {
		return nil, fmt.Errorf("%d columns are too many to correlate; name at most %d", len(columns), maxCorrelated)
	}
	variables := make([]variable, len(columns))
	if err := parallel.Try(len(columns), func(j int) (err error) {
		variables[j], err = newVariable(columns[j], method)
		return err
	}); err != nil {
		return nil, err
	}
	c := &Correlations{Method: method}
	var indexes [][2]int
	for i, a := range columns {
		c.Rows = append(c.Rows, a.Name())
		for j := i + 1; j < len(columns); j++ {
			indexes = append(indexes, [2]int{i, j})
		}
	}
	c.Columns, c.Pairs = c.Rows, make([]Correlation, len(indexes))
	p, scratch := make([]float64, len(indexes)), make([][2][]float64, parallel.Workers(len(indexes)))
	parallel.ForWorker(len(indexes), func(worker, k int) {
		i, j := indexes[k][0], indexes[k][1]
		pair := Correlation{A: c.Rows[i], B: c.Rows[j]}
		if method == Kendall {
			pair.N, pair.R, pair.P = kendall(variables[i], variables[j])
		} else {
			pair.N, pair.R, pair.P = productMoment(variables[i], variables[j], &scratch[worker])
		}
		pair.Lower, pair.Upper = method.interval(pair.R, float64(pair.N))
		c.Pairs[k], p[k] = pair, pair.P
	})
	for k, q := range BenjaminiHochberg(p) {
		if c.Pairs[k].Q = q; !math.IsNaN(q) {
			c.tests++
		}
	}
	return c, nil
}

// numberColumns returns the named columns once each, or every number column.
func numberColumns(d *frame.Frame, names []string) ([]*frame.Column, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(d.Columns()), func(c *frame.Column) bool { return c.Kind() != frame.Number }), nil
	}
	named, err := d.Cols(names...)
	var columns []*frame.Column
	for _, c := range named {
		if !slices.Contains(columns, c) {
			columns = append(columns, c)
		}
	}
	return columns, err
}

func (m Method) interval(r, n float64) (lower, upper float64) {
	variance := [...]float64{Pearson: 1 / (n - 3), Spearman: (1 + r*r/2) / (n - 3), Kendall: 0.437 / (n - 4)}[m]
	if !(variance > 0) || math.IsInf(variance, 0) {
		return math.NaN(), math.NaN()
	}
	reach := Z95 * math.Sqrt(variance)
	return math.Tanh(math.Atanh(r) - reach), math.Tanh(math.Atanh(r) + reach)
}

// Between returns the block of rows against columns. Q keeps the value that it
// has in the whole matrix, so looking at one block cannot flatter it.
func (c *Correlations) Between(rows, columns []string) (*Correlations, error) {
	known := slices.Concat(c.Rows, slices.DeleteFunc(slices.Clone(c.Columns), func(name string) bool { return slices.Contains(c.Rows, name) }))
	block := &Correlations{Method: c.Method, tests: c.tests}
	inRows, inColumns := map[string]bool{}, map[string]bool{}
	for k, typed := range slices.Concat(rows, columns) {
		i, err := frame.Find("correlated column", known, typed)
		if err != nil {
			return nil, err
		}
		if name := known[i]; k < len(rows) {
			block.Rows, inRows[name] = append(block.Rows, name), true
		} else {
			block.Columns, inColumns[name] = append(block.Columns, name), true
		}
	}
	for _, pair := range c.Pairs {
		if !inRows[pair.A] || !inColumns[pair.B] {
			pair.A, pair.B = pair.B, pair.A
		}
		if inRows[pair.A] && inColumns[pair.B] {
			block.Pairs = append(block.Pairs, pair)
		}
	}
	return block, nil
}

// Among returns the square block of the named columns.
func (c *Correlations) Among(names ...string) (*Correlations, error) { return c.Between(names, names) }

// Table lists the pairs, strongest first.
func (c *Correlations) Table() *frame.Frame {
	pairs := slices.Clone(c.Pairs)
	slices.SortStableFunc(pairs, func(a, b Correlation) int { return cmp.Compare(math.Abs(b.R), math.Abs(a.R)) })
	rows := frame.Rows("a", "b", "r", "lower", "upper", "p", "q", "n")
	for _, p := range pairs {
		rows.Add(p.A, p.B, p.R, p.Lower, p.Upper, p.P, p.Q, p.N)
	}
	return rows.Table(c.Method.String()+" correlations").Counting("n").Noted(
		fmt.Sprintf("Each pair uses the n rows that have both values. Intervals are 95%%; q is p adjusted for %d tests (Benjamini and Hochberg).", c.tests),
		c.undefinedNote())
}

func (c *Correlations) undefinedNote() string {
	undefined := 0
	defined := map[string]bool{}
	for _, p := range c.Pairs {
		if math.IsNaN(p.R) {
			undefined++
		} else {
			defined[p.A], defined[p.B] = true, true
		}
	}
	if undefined == 0 {
		return ""
	}
	note := fmt.Sprintf("No correlation exists for %d of %d pairs: a column is constant, or fewer than three rows have both.", undefined, len(c.Pairs))
	var barren []string
	for _, name := range slices.Concat(c.Rows, c.Columns) {
		if !defined[name] {
			barren, defined[name] = append(barren, name), true
		}
	}
	if len(barren) > 0 {
		note += " None at all for: " + strings.Join(barren, ", ") + "."
	}
	return note
}

// Middle returns the pair with the median correlation, the lower of two, among
// those that have one.
func (c *Correlations) Middle() (middle Correlation, ok bool) {
	pairs := slices.DeleteFunc(slices.Clone(c.Pairs), func(p Correlation) bool { return math.IsNaN(p.R) })
	if len(pairs) == 0 {
		return middle, false
	}
	slices.SortStableFunc(pairs, func(a, b Correlation) int { return cmp.Compare(a.R, b.R) })
	return pairs[(len(pairs)-1)/2], true
}

// Clear counts the pairs whose Q is under rate, by the sign of their correlation.
func (c *Correlations) Clear(rate float64) (positive, negative int) {
	for _, p := range c.Pairs {
		if p.Q < rate && p.R > 0 {
			positive++
		} else if p.Q < rate {
			negative++
		}
	}
	return positive, negative
}
