package regress

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Estimates holds a model's coefficients and their covariance. Every fitted
// model embeds one, and other packages fill one in to get the same tables.
type Estimates struct {
	Title      string // such as "Least squares: marks"
	Terms      []string
	Beta       []float64
	Covariance *mat.SymDense
	DF         float64   // degrees of freedom of the tests; +Inf for z tests
	N          int       // rows used
	Support    []int     // rows behind each term, so that small groups can be hidden; nil means N
	Aliased    []string  // terms that could not be estimated
	Errors     string    // how the standard errors were found, such as "clustered by school (HC1)"
	Measures   []Measure // of fit, such as R²
	Notes      []string
}

// Measure is a named figure that describes a whole model.
type Measure struct {
	Name  string
	Value float64
}

// Coefficient is one estimate with its test against zero and its 95% interval.
type Coefficient struct {
	Term                       string
	Estimate, SE, Statistic, P float64
	Lower, Upper               float64
}

// Coefficients returns the estimates in the order of Terms.
func (e *Estimates) Coefficients() []Coefficient {
	all, margin := make([]Coefficient, len(e.Terms)), stats.T95(e.DF)
	for j, term := range e.Terms {
		estimate, se := e.Beta[j], math.Sqrt(e.Covariance.At(j, j))
		all[j] = Coefficient{term, estimate, se, estimate / se, twoSided(estimate/se, e.DF), estimate - margin*se, estimate + margin*se}
	}
	return all
}

// Coefficient returns the estimate for one term.
func (e *Estimates) Coefficient(term string) (Coefficient, error) {
	j, err := e.index(term)
	if err != nil {
		return Coefficient{}, err
	}
	return e.Coefficients()[j], nil
}

func (e *Estimates) index(term string) (int, error) {
	j, err := frame.Find("term", e.Terms, term)
	if err != nil && len(frame.Match(e.Aliased, term)) > 0 {
		return 0, fmt.Errorf("%s cannot be estimated: the model's other terms determine it", term)
	}
	return j, err
}

// Test is an F test. With infinite DF2 it is the chi² test of F·DF1.
type Test struct{ F, DF1, DF2, P float64 }

// Wald tests whether the named coefficients are all zero, using the model's own
// covariance. F and P are NaN if that is singular, as with very few clusters.
func (e *Estimates) Wald(terms ...string) (Test, error) {
	if len(terms) == 0 {
		return Test{}, fmt.Errorf("name the terms to test, from %s", strings.Join(e.Terms, ", "))
	}
	which := make([]int, len(terms))
	for i, term := range terms {
		var err error
		if which[i], err = e.index(term); err != nil {
			return Test{}, err
		}
	}
	// Working on the scale of the t statistics keeps units out of the condition number.
	q := len(which)
	t, correlation := mat.NewVecDense(q, nil), mat.NewSymDense(q, nil)
	for a, i := range which {
		t.SetVec(a, e.Beta[i]/math.Sqrt(e.Covariance.At(i, i)))
		for b, j := range which[:a+1] {
			correlation.SetSym(a, b, e.Covariance.At(i, j)/math.Sqrt(e.Covariance.At(i, i)*e.Covariance.At(j, j)))
		}
	}
	var chol mat.Cholesky
	var solved mat.VecDense
	if !chol.Factorize(correlation) || chol.Cond() > 1e14 {
		return FTest(math.NaN(), float64(q), e.DF), nil
	}
	err := chol.SolveVecTo(&solved, t)
	return FTest(mat.Dot(t, &solved)/float64(q), float64(q), e.DF), err
}

// FTest returns the test of a statistic, with NaN for P if it has no distribution.
func FTest(f, df1, df2 float64) Test {
	test := Test{F: f, DF1: df1, DF2: df2, P: math.NaN()}
	switch {
	case !(f >= 0 && df1 > 0 && df2 > 0):
	case math.IsInf(df2, 1):
		test.P = distuv.ChiSquared{K: df1}.Survival(f * df1)
	default:
		test.P = distuv.Beta{Alpha: df2 / 2, Beta: df1 / 2}.CDF(df2 / (df2 + df1*f))
	}
	return test
}

func twoSided(statistic, df float64) float64 { return FTest(statistic*statistic, 1, df).P }

// Table has the columns term, estimate, se, t (or z), p, lower, upper and n.
func (e *Estimates) Table() *frame.Frame {
	statistic := "t"
	if math.IsInf(e.DF, 1) {
		statistic = "z"
	}
	all := e.Coefficients()
	return e.table(e.Title,
		numbers("estimate", all, func(c Coefficient) float64 { return c.Estimate }),
		numbers("se", all, func(c Coefficient) float64 { return c.SE }),
		numbers(statistic, all, func(c Coefficient) float64 { return c.Statistic }),
		numbers("p", all, func(c Coefficient) float64 { return c.P }),
		numbers("lower", all, func(c Coefficient) float64 { return c.Lower }),
		numbers("upper", all, func(c Coefficient) float64 { return c.Upper }))
}

// table puts columns between the terms and their counts, above the model's notes.
func (e *Estimates) table(title string, columns ...*frame.Column) *frame.Frame {
	columns = slices.Concat([]*frame.Column{frame.Texts("term", e.Terms)}, columns, []*frame.Column{frame.Ints("n", e.support())})
	summary := fmt.Sprintf("%d rows", e.N)
	for _, m := range e.Measures {
		summary += fmt.Sprintf("; %s %s", m.Name, rounded(m.Value))
	}
	notes := []string{summary + ".", "Standard errors are " + e.Errors + "; intervals are 95%."}
	return frame.Table(title, columns...).Noted(append(notes, e.cautions()...)...).Counting("n")
}

func (e *Estimates) support() []int {
	if e.Support == nil {
		return slices.Repeat([]int{e.N}, len(e.Terms))
	}
	return e.Support
}

func (e *Estimates) cautions() []string {
	if len(e.Aliased) == 0 {
		return e.Notes
	}
	return append(slices.Clone(e.Notes), "Not estimable, being constant or determined by other terms: "+strings.Join(e.Aliased, ", ")+".")
}

// Display shows Table in a notebook.
func (e *Estimates) Display(minGroup int) (map[string]string, error) {
	return e.Table().Display(minGroup)
}

// String is Table as plain text.
func (e *Estimates) String() string { return e.Table().String() }

func numbers[T any](name string, rows []T, value func(T) float64) *frame.Column {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return frame.Numbers(name, values)
}

// rounded writes four significant digits, and whole numbers in full.
func rounded(v float64) string {
	if math.IsNaN(v) {
		return "undefined"
	} else if size := math.Abs(v); size >= 1000 && size < 1e12 {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.4g", v)
}
