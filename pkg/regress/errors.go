package regress

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
)

// Robust names a kind of heteroskedasticity-robust standard error, as R's
// sandwich package does. The zero value asks for classical errors or, with
// clusters, for the usual correction: HC1 in least squares and HC0 in a logit.
type Robust string

// With clusters, HC0 and HC1 also multiply by G/(G-1) for G clusters, and the
// tests of least squares have G-1 degrees of freedom.
const (
	HC0 Robust = "HC0" // White's, uncorrected
	HC1 Robust = "HC1" // times n/(n-k), or (n-1)/(n-k) with clusters; Stata's default
	HC2 Robust = "HC2" // squared residuals over 1 - leverage
	HC3 Robust = "HC3" // over its square; the safest in small samples
)

// Formula writes the formula of an outcome on these columns as they stand,
// whatever punctuation their names hold.
func Formula(outcome string, predictors ...string) string {
	quoted := func(name string) string { return "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(name) + "`" }
	formula := quoted(outcome) + " ~ 1"
	for _, name := range predictors {
		formula += " + " + quoted(name)
	}
	return formula
}

// build codes a formula. The columns in also are kept out of its ".".
func build(d *frame.Frame, formula string, also []string) (*design.Matrix, error) {
	var others []string
	if d != nil {
		others = d.Names()
	}
	others = slices.DeleteFunc(slices.Clone(others), func(name string) bool { return len(frame.Match(also, name)) > 0 })
	f, err := design.Parse(formula, others)
	if err != nil {
		return nil, err
	}
	if f.Response() == "" {
		return nil, fmt.Errorf(`formula %q has no outcome before its "~"`, formula)
	}
	m, err := design.Build(d, f, also...)
	if err == nil && len(m.X) == 0 {
		return nil, fmt.Errorf("formula %q has no terms, not even an intercept", formula)
	}
	return m, err
}

// sandwich replaces e's covariance by a robust or clustered one. score is each
// row's residual times its weight, and scale is the root of that weight.
func (e *Estimates) sandwich(m *design.Matrix, fit lsq.Solution, score, scale []float64, kind Robust, cluster []string) error {
	n, k := float64(e.N), float64(len(e.Beta))
	if len(cluster) > 0 {
		if kind != HC0 && kind != HC1 {
			return fmt.Errorf("clustered errors are HC0 or HC1, not %s", kind)
		}
		groups, df, cautions, err := m.Clusters(cluster)
		if err != nil {
			return err
		}
		var repaired bool
		if e.Covariance, repaired = lsq.Clustered(fit.Bread(), m.X, score, groups...); repaired {
			cautions = append(cautions, "Two-way clustering gave a negative variance, so negative eigenvalues were set to zero.")
		}
		if kind == HC1 {
			e.Covariance.ScaleSym((n-1)/(n-k), e.Covariance)
		}
		if !math.IsInf(e.DF, 1) {
			e.DF = float64(df)
		}
		e.Errors, e.Notes = fmt.Sprintf("clustered by %s (%s)", strings.Join(cluster, " and "), kind), append(e.Notes, cautions...)
		return nil
	}
	power, known := map[Robust]float64{HC0: 0, HC1: 0, HC2: 0.5, HC3: 1}[kind]
	if !known {
		return fmt.Errorf("robust errors are HC0, HC1, HC2 or HC3, not %q", kind)
	}
	if power > 0 {
		score = slices.Clone(score)
		for i, h := range leverages(m.X, fit, scale) {
			if h > 1-1e-10 {
				return fmt.Errorf("row %d is fitted exactly (its leverage is 1), so %s errors do not exist; use HC1, or merge the category that it has to itself", m.Rows[i]+1, kind)
			}
			score[i] /= math.Pow(1-h, power)
		}
	}
	e.Covariance, e.Errors = lsq.Sandwich(fit.Bread(), lsq.Gram(m.X, score)), fmt.Sprintf("robust (%s)", kind)
	if kind == HC1 {
		e.Covariance.ScaleSym(n/(n-k), e.Covariance)
	}
	return nil
}

func leverages(x [][]float64, fit lsq.Solution, scale []float64) []float64 {
	h := lsq.RowLengths(x, fit.Root())
	for i, s := range scale {
		h[i] *= s * s
	}
	return h
}
