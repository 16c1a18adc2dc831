package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
)

// PCA holds the settings of principal component analysis. The zero value
// matches R's prcomp with scale. = TRUE, but for signs: each component is
// turned so that its largest loading is positive.
type PCA struct {
	Unscaled bool // only centre the columns, so that wider ones count for more
}

// Components are principal components, by falling variance. There are as many
// as the data have dimensions, so fewer than rows.
type Components struct {
	Names       []string // the columns used
	Mean, Scale []float64
	SD          []float64   // of each component, with divisor n−1
	Loadings    [][]float64 // by component, then column; each of length 1
	N           int         // rows used
	Notes       []string    // rows and columns left out
}

// Standardised is the rows that have every one of some columns, as z-scores.
type Standardised struct {
	Names    []string // the columns that vary
	Mean, SD []float64
	Rows     []int     // in the frame
	Values   []float64 // row after row
	Notes    []string  // rows and columns left out
}

// Standardise centres the named number columns, or all if none is named, and
// divides them by their standard deviations. Incomplete rows and constant
// columns are left out, and noted.
func Standardise(d *frame.Frame, names ...string) (*Standardised, error) {
	columns, err := numberColumns(d, names)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("there are no number columns")
	}
	rows, note := frame.CompleteRows(columns...)
	if len(rows) < 2 {
		return nil, errors.New(strings.TrimSpace("fewer than two rows have a value in every column. " + note))
	}
	s := &Standardised{Rows: rows, Notes: []string{note}}
	var kept [][]float64
	var constant []string
	for _, c := range columns {
		if _, err := numbersOf(c); err != nil {
			return nil, err
		}
		raw, _ := numbersOf(c.Take(rows))
		unit := slices.Clone(raw)
		if !unitLength(unit) {
			constant = append(constant, c.Name())
			continue
		}
		floats.Scale(math.Sqrt(float64(len(rows)-1)), unit)
		low, high := floats.MinIdx(raw), floats.MaxIdx(raw)
		sd := (raw[high] - raw[low]) / (unit[high] - unit[low])
		s.Names, s.Mean, s.SD = append(s.Names, c.Name()), append(s.Mean, raw[low]-sd*unit[low]), append(s.SD, sd)
		kept = append(kept, unit)
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("every column is constant: %s", strings.Join(constant, ", "))
	}
	if len(constant) > 0 {
		s.Notes = append(s.Notes, "Left out for being constant: "+strings.Join(constant, ", ")+".")
	}
	s.Notes = slices.DeleteFunc(s.Notes, func(note string) bool { return note == "" })
	s.Values = make([]float64, len(rows)*len(kept))
	for j, column := range kept {
		for i, v := range column {
			s.Values[i*len(kept)+j] = v
		}
	}
	return s, nil
}

// Fit finds the components of the named columns, or of all number columns if
// none is named. It leaves out what [Standardise] does.
func (m PCA) Fit(d *frame.Frame, names ...string) (*Components, error) {
	s, err := Standardise(d, names...)
	if err != nil {
		return nil, fmt.Errorf("principal components: %w", err)
	}
	n, p := len(s.Rows), len(s.Names)
	c := &Components{Names: s.Names, Mean: s.Mean, Scale: s.SD, N: n, Notes: s.Notes}
	if m.Unscaled {
		for row := range slices.Chunk(s.Values, p) {
			floats.Mul(row, s.SD)
		}
		c.Scale = slices.Repeat([]float64{1}, p)
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(n, p, s.Values), mat.SVDThinV) {
		return nil, errors.New("principal components: the decomposition failed; look for extreme values")
	}
	var v mat.Dense
	svd.VTo(&v)
	singular := svd.Values(nil)
	for k := 0; k < min(n-1, p) && singular[k] > 1e-12*singular[0]; k++ {
		loadings := mat.Col(nil, k, &v)
		// Loadings that tie but for rounding must not let rounding pick the sign.
		largest := floats.Norm(loadings, math.Inf(1))
		if lead := slices.IndexFunc(loadings, func(v float64) bool { return math.Abs(v) > largest-1e-9 }); loadings[lead] < 0 {
			floats.Scale(-1, loadings)
		}
		c.SD, c.Loadings = append(c.SD, singular[k]/math.Sqrt(float64(n-1))), append(c.Loadings, loadings)
	}
	if n <= p {
		c.Notes = append(c.Notes, fmt.Sprintf("With %d rows and %d columns the components are unsteady, and at most %d exist.", n, p, n-1))
	}
	return c, nil
}

// Shares returns each component's share of the variance.
func (c *Components) Shares() []float64 {
	shares := floats.ScaleTo(make([]float64, len(c.SD)), 1/c.SD[0], c.SD)
	floats.Mul(shares, shares)
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

// Scores returns d's rows on the first k components, or on all there are if
// that is fewer, as columns PC1, PC2… A row with a gap has no score.
func (c *Components) Scores(d *frame.Frame, k int) (*frame.Frame, error) {
	columns, err := d.Cols(c.Names...)
	if err != nil {
		return nil, err
	}
	scores := make([]*frame.Column, min(max(k, 1), len(c.SD)))
	for component := range scores {
		sum := make([]float64, d.Len())
		for j, column := range columns {
			values, err := numbersOf(column)
			if err != nil {
				return nil, err
			}
			for i, v := range values {
				sum[i] += (v - c.Mean[j]) / c.Scale[j] * c.Loadings[component][j]
			}
		}
		scores[component] = frame.Numbers(componentName(component), sum)
	}
	return frame.New(scores...)
}

func componentName(k int) string { return fmt.Sprintf("PC%d", k+1) }
