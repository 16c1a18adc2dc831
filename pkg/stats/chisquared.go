package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/frame"
)

// smallExpected is the expected count below which the chi² approximation is doubtful.
const smallExpected = 5

// ChiSquared is the result of one of Pearson's tests. The slices have one value
// for each cell.
type ChiSquared struct {
	Statistic          float64
	DF                 int
	P                  float64
	Labels             []string
	Observed, Expected []float64
	Contributions      []float64 // these add up to Statistic
	Residuals          []float64 // standardised, so roughly normal: R's stdres
	Notes              []string

	counted bool
}

// Critical returns the value that chi² with df degrees of freedom exceeds with probability alpha.
func Critical(alpha float64, df int) float64 {
	if !(alpha > 0 && alpha < 1) || df < 1 {
		return math.NaN()
	}
	return distuv.ChiSquared{K: float64(df)}.Quantile(1 - alpha)
}

// add appends a cell. Yates' correction shrinks the gap by a half, but never past zero.
func (c *ChiSquared) add(label string, observed, expected, variance, correction float64) {
	gap := max(0, math.Abs(observed-expected)-correction)
	c.Labels, c.Observed, c.Expected = append(c.Labels, label), append(c.Observed, observed), append(c.Expected, expected)
	c.Contributions, c.Residuals = append(c.Contributions, gap*gap/expected), append(c.Residuals, (observed-expected)/math.Sqrt(variance))
	c.Statistic += gap * gap / expected
}

func (c *ChiSquared) conclude(df int) {
	c.DF, c.P = df, distuv.ChiSquared{K: float64(df)}.Survival(c.Statistic)
	if floats.Min(c.Expected) < smallExpected {
		c.Notes = append(c.Notes, "Some expected counts are under 5, so the chi² p-value is rough.")
	}
}

// Table has the columns cell, observed, expected, contribution and residual.
func (c *ChiSquared) Table() *frame.Frame {
	table := frame.Table("Chi² test", frame.Texts("cell", c.Labels), frame.Numbers("observed", c.Observed), frame.Numbers("expected", c.Expected),
		frame.Numbers("contribution", c.Contributions), frame.Numbers("residual", c.Residuals)).
		Noted(fmt.Sprintf("χ² = %.4g, df = %d, p = %.3g; the 5%% critical value is %.4g.", c.Statistic, c.DF, c.P, Critical(0.05, c.DF))).
		Noted(c.Notes...)
	if !c.counted {
		return table
	}
	// One small cell can be worked out from the others and the statistic, so it hides them all.
	smallest := math.Inf(1)
	for _, count := range c.Observed {
		if count > 0 {
			smallest = min(smallest, count)
		}
	}
	return table.Behind(slices.Repeat([]float64{smallest}, len(c.Observed)))
}

// Display shows Table in a notebook.
func (c *ChiSquared) Display(minGroup int) (map[string]string, error) {
	return c.Table().Display(minGroup)
}

// GoodnessOfFit holds the settings of the test of counts against expected shares.
type GoodnessOfFit struct {
	Estimated int // parameters estimated from these counts; each costs a degree of freedom
	// AsGiven takes both columns as they stand, even if they are not counts or
	// their totals differ. That repeats a published sum, but is no valid test.
	AsGiven bool
}

// Test compares observed counts with expected ones, which are scaled to the same
// total, so shares will do. nil expected means equal shares; labels may be nil.
func (g GoodnessOfFit) Test(labels []string, observed, expected []float64) (*ChiSquared, error) {
	if expected == nil {
		expected = slices.Repeat([]float64{1}, len(observed))
	}
	df := len(observed) - 1 - g.Estimated
	if len(expected) != len(observed) || labels != nil && len(labels) != len(observed) {
		return nil, fmt.Errorf("there are %d observed values, %d expected and %d labels; give one of each for every cell", len(observed), len(expected), len(labels))
	} else if df < 1 || g.Estimated < 0 {
		return nil, fmt.Errorf("%d cells and %d estimated parameters leave no degree of freedom", len(observed), g.Estimated)
	}
	for i, o := range observed {
		if !isCount(o) && (!g.AsGiven || o-o != 0) {
			return nil, fmt.Errorf("observed value %d is %v, but chi² needs counts; compare percentages or marks by their errors", i+1, o)
		} else if !(expected[i] > 0) || math.IsInf(expected[i], 0) {
			return nil, fmt.Errorf("expected value %d is %v, but must be positive", i+1, expected[i])
		}
	}
	c, total, scale := &ChiSquared{counted: !g.AsGiven}, floats.Sum(expected), floats.Sum(observed)/floats.Sum(expected)
	if g.AsGiven {
		scale, c.Notes = 1, []string{"The values were taken as given; unless they are counts with equal totals, p has no meaning."}
	} else if scale == 0 {
		return nil, errors.New("every observed count is zero")
	}
	for i, o := range observed {
		c.add(labelOf(labels, i), o, scale*expected[i], scale*expected[i]*(1-expected[i]/total), 0)
	}
	c.conclude(df)
	return c, nil
}

func isCount(v float64) bool { return v >= 0 && v < 1<<53 && v == math.Floor(v) }

func labelOf(labels []string, i int) string {
	if labels == nil {
		return fmt.Sprint(i + 1)
	}
	return labels[i]
}

// Independence holds the settings of the test of a two-way table. The zero value
// is Pearson's test with no continuity correction.
type Independence struct {
	Yates bool   // correct a 2 × 2 table, as R does by default
	Seed  uint64 // for a table too large for Fisher's test to list
}

// Association is the result of a test of independence. Cells run row by row.
type Association struct {
	ChiSquared
	CramersV float64 // from the uncorrected statistic
	// FisherP is the p-value of Fisher's exact test if an expected count is under 5, else NaN.
	FisherP float64
}

// Test takes a table of counts, by row.
func (in Independence) Test(counts [][]float64) (*Association, error) {
	return in.test(counts, nil, nil)
}

// Columns crosses two columns of d. Rows that lack either are left out, with a note.
func (in Independence) Columns(d *frame.Frame, a, b string) (*Association, error) {
	complete, note, err := d.Complete(a, b)
	if err != nil {
		return nil, err
	}
	pair, err := complete.Compact().Cols(a, b)
	if err != nil {
		return nil, err
	}
	rows, rowLabels := pair[0].Factor()
	columns, columnLabels := pair[1].Factor()
	if len(rowLabels)*len(columnLabels) > 1_000_000 {
		return nil, fmt.Errorf("%s and %s make a table of more than a million cells; put their values in bands first", a, b)
	}
	counts := make([][]float64, len(rowLabels))
	for i := range counts {
		counts[i] = make([]float64, len(columnLabels))
	}
	for i, row := range rows {
		counts[row][columns[i]]++
	}
	result, err := in.test(counts, rowLabels, columnLabels)
	if err != nil {
		return nil, fmt.Errorf("%s by %s: %w", a, b, err)
	}
	result.Notes = append(result.Notes, fmt.Sprintf("Cells are %s × %s.", a, b), note)
	return result, nil
}

func (in Independence) test(counts [][]float64, rowLabels, columnLabels []string) (*Association, error) {
	rows, columns, err := margins(counts)
	if err != nil {
		return nil, err
	}
	a, correction, total, uncorrected := &Association{FisherP: math.NaN()}, 0.0, floats.Sum(rows), 0.0
	a.counted, a.Notes = true, []string{"No continuity correction."}
	if in.Yates && len(rows) == 2 && len(columns) == 2 {
		correction, a.Notes = 0.5, []string{"With Yates' continuity correction."}
	}
	for i, row := range counts {
		for j, observed := range row {
			expected := rows[i] * columns[j] / total
			a.add(labelOf(rowLabels, i)+" × "+labelOf(columnLabels, j), observed, expected, expected*(1-rows[i]/total)*(1-columns[j]/total), correction)
			uncorrected += (observed - expected) * (observed - expected) / expected
		}
	}
	a.CramersV = math.Sqrt(uncorrected / total / float64(min(len(rows), len(columns))-1))
	a.Notes = append(a.Notes, fmt.Sprintf("Cramér's V is %.3f.", a.CramersV))
	a.conclude((len(rows) - 1) * (len(columns) - 1))
	if floats.Min(a.Expected) >= smallExpected {
		return a, nil
	}
	if fisher, err := FisherExact(counts, in.Seed); err != nil {
		a.Notes = append(a.Notes, "No exact test: "+err.Error()+".")
	} else {
		a.FisherP, a.Notes = fisher.P, append(a.Notes, fisher.String())
	}
	return a, nil
}

// margins checks a table of counts and returns its row and column totals.
func margins(counts [][]float64) (rows, columns []float64, err error) {
	if len(counts) < 2 || len(counts[0]) < 2 {
		return nil, nil, errors.New("a test of independence needs at least two rows and two columns")
	}
	rows, columns = make([]float64, len(counts)), make([]float64, len(counts[0]))
	for i, row := range counts {
		if len(row) != len(columns) {
			return nil, nil, fmt.Errorf("row %d has %d cells, but row 1 has %d", i+1, len(row), len(columns))
		}
		for j, count := range row {
			if !isCount(count) {
				return nil, nil, fmt.Errorf("row %d, column %d is %v, which is not a count", i+1, j+1, count)
			}
			rows[i], columns[j] = rows[i]+count, columns[j]+count
		}
	}
	if floats.Min(rows) == 0 || floats.Min(columns) == 0 {
		return nil, nil, errors.New("a whole row or column of the table is zero; leave it out")
	}
	return rows, columns, nil
}
