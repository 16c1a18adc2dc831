package design

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
)

// InterceptName names the column of ones.
const InterceptName = "(Intercept)"

// maxCells keeps a matrix within 4 GB.
const maxCells = 500_000_000

// Matrix is a formula's columns on the rows that have every value it needs.
type Matrix struct {
	*Coder
	X     [][]float64  // one slice for each of Names; may be the frame's memory, so never write to it
	Data  *frame.Frame // the rows used, with all their columns
	Rows  []int        // where those rows stand in the original frame
	Notes []string     // what was left out; show these with the result
}

// Build codes the right side of f. Rows that lack a value in the formula's
// columns or in those of also (weights, clusters, durations) are left out.
func Build(d *frame.Frame, f Formula, also ...string) (*Matrix, error) {
	if d == nil {
		return nil, errors.New("there is no table to fit a model on")
	}
	needed := f.Predictors()
	if f.response != nil {
		if f.response.op == opColumn && slices.ContainsFunc(needed, func(name string) bool { return sameColumn(d, name, f.response.text) }) {
			return nil, fmt.Errorf("%s is both the outcome and a predictor; take it off the right side", f.response.text)
		}
		needed = f.response.columns(needed)
	}
	m := &Matrix{Data: d}
	columns, err := d.Cols(append(needed, also...)...)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("the model names no column")
	}
	var note string
	m.Rows, note = frame.CompleteRows(columns...)
	if len(m.Rows) == 0 {
		return nil, errors.New("no row has all the values that the model needs. " + note)
	}
	if len(m.Rows) < d.Len() {
		m.Data, m.Notes = d.Take(m.Rows), []string{note}
	}
	if m.Coder, err = newCoder(d, m.Rows, f); err != nil {
		return nil, err
	}
	if len(m.Names)*len(m.Rows) > maxCells {
		return nil, fmt.Errorf("%d rows by %d model columns is past the limit of %d cells; absorb a category with many levels as a fixed effect, or leave it out", len(m.Rows), len(m.Names), maxCells)
	}
	m.X, err = m.code(m.Data, m.Rows)
	return m, err
}

func sameColumn(d *frame.Frame, a, b string) bool {
	first, err := d.Col(a)
	second, _ := d.Col(b)
	return err == nil && first == second
}

// Y returns the left side as numbers. Never write to it.
func (m *Matrix) Y() ([]float64, error) {
	if m.formula.response == nil {
		return nil, errors.New(`the formula has no outcome before its "~"`)
	}
	return finite(m.formula.response, m.Data, m.Rows)
}

// Keep narrows the matrix, and what its Coder makes of new rows, to the
// numbered columns, which must rise. It returns the [Matrix.Discreet] names of the others.
func (m *Matrix) Keep(columns []int) (dropped []string) {
	for j := range m.Names {
		if _, kept := slices.BinarySearch(columns, j); !kept {
			dropped = append(dropped, m.Discreet(j))
		}
	}
	m.X, m.Names, m.Terms, m.recipes = slice.Pick(m.X, columns), slice.Pick(m.Names, columns), slice.Pick(m.Terms, columns), slice.Pick(m.recipes, columns)
	return dropped
}

// Discreet returns a column's name for a note, which unlike a table's row cannot be
// hidden later: a level that picks out very few rows is not spelt out.
func (m *Matrix) Discreet(j int) string {
	name := m.Names[j]
	for _, p := range m.recipes[j] {
		if p.level >= 0 && len(m.levels[p.variable]) > 1 && m.counts[p.variable][p.level] < frame.SmallestGroup {
			subject := m.formula.variables[p.variable].subject()
			name = strings.Replace(name, subject+"="+m.levels[p.variable][p.level], subject+"=(a rare value)", 1)
		}
	}
	return name
}

// DropIntercept removes the column of ones but keeps the coding that goes with
// it, for models whose baseline is elsewhere. Call it after [Matrix.Keep], so that
// constant columns are found.
func (m *Matrix) DropIntercept() {
	var kept []int
	for j, recipe := range m.recipes {
		if len(recipe) > 0 {
			kept = append(kept, j)
		}
	}
	m.Keep(kept)
}

// Support returns, for each column, the number of rows that it speaks of: those
// in its category or the reference, or on the rarer side of a 0/1 column, else all.
func (m *Matrix) Support() []int {
	support := make([]int, len(m.X))
	parallel.For(len(m.X), func(j int) {
		if recipe := m.recipes[j]; len(recipe) == 1 && recipe[0].level >= 0 {
			support[j] = min(m.counts[recipe[0].variable][recipe[0].level], m.counts[recipe[0].variable][0])
		} else {
			support[j] = rowsBehind(m.X[j], slices.ContainsFunc(recipe, func(p part) bool { return p.level >= 0 }))
		}
	})
	return support
}

func rowsBehind(column []float64, dummy bool) int {
	nonZero := 0
	for _, v := range column {
		if !dummy && v*(v-1) != 0 {
			return len(column)
		}
		size := math.Float64bits(v) << 1 // counted without a branch, which a 0/1 column would defeat
		nonZero += int((size | -size) >> 63)
	}
	if dummy || nonZero == len(column) {
		return nonZero
	}
	return min(nonZero, len(column)-nonZero)
}

// Groups returns the groups that a column, named to Build in also, makes of the rows used.
func (m *Matrix) Groups(name string) (lsq.Groups, error) {
	c, err := m.Data.Col(name)
	if err != nil {
		return lsq.Groups{}, err
	}
	return lsq.Renumber(c.Ranks()), nil
}

// fewClusters is the count below which clustered errors are known to run small.
const fewClusters = 30

// Clusters returns the groups of one or two columns for lsq.Clustered, the
// degrees of freedom for tests (the fewest groups less one), and a caution to
// show if the groups are few.
func (m *Matrix) Clusters(names []string) (groups []lsq.Groups, df int, cautions []string, err error) {
	if len(names) > 2 {
		return nil, 0, nil, fmt.Errorf("errors can be clustered one or two ways, not %d", len(names))
	}
	df = math.MaxInt
	for _, name := range names {
		g, err := m.Groups(name)
		if err != nil {
			return nil, 0, nil, err
		}
		if g.Count < 2 {
			return nil, 0, nil, fmt.Errorf("%s has one value, so errors cannot be clustered by it", name)
		}
		if g.Count < fewClusters {
			cautions = append(cautions, fmt.Sprintf("%s has only %d clusters; with fewer than %d, clustered errors tend to be too small.", name, g.Count, fewClusters))
		}
		groups, df = append(groups, g), min(df, g.Count-1)
	}
	return groups, df, cautions, nil
}

// finite evaluates e and refuses values, such as log(0), that no model can use.
// Missing inputs give NaN. rows, if any, renumber the rows of d for the message.
func finite(e *expr, d *frame.Frame, rows []int) ([]float64, error) {
	values, err := e.numbers(d)
	if err != nil {
		return nil, err
	}
	if sum := floats.Sum(values); sum-sum == 0 {
		return values, nil
	}
	var inputs [][]float64
	for i, v := range values {
		if v-v == 0 {
			continue
		}
		if inputs == nil {
			for _, name := range e.columns(nil) {
				input, _ := Numbers(d, name) // e.numbers has just read it
				inputs = append(inputs, input)
			}
		}
		if !slices.ContainsFunc(inputs, func(input []float64) bool { return math.IsNaN(input[i]) }) {
			if rows != nil {
				i = rows[i]
			}
			return nil, fmt.Errorf("%s is not a finite number in row %d; correct or leave out that row, or use another transformation (log1p takes zeros)", e.text, i+1)
		}
	}
	return values, nil
}
