package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Z95 is how many standard errors a two-sided 95% normal interval reaches each way.
const Z95 = 1.959963984540054

// T95 is [Z95] for a standard error with df degrees of freedom. With none it is NaN.
func T95(df float64) float64 {
	if math.IsInf(df, 1) {
		return Z95
	} else if !(df > 0) {
		return math.NaN()
	}
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(0.975)
}

// Sigmoid turns log odds into a chance.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Estimate is a value with its 95% interval. What the data cannot give is NaN.
type Estimate struct{ Value, Lower, Upper float64 }
