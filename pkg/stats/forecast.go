package stats

import "math"

// Errors sums up how far forecasts fell from what happened.
type Errors struct {
	N    int
	MAE  float64 // mean absolute error
	RMSE float64 // root mean squared error
	Bias float64 // mean of forecast less actual
	MAPE float64 // mean absolute error as a percentage of the actual value; NaN if one is 0
}

// ForecastErrors compares forecasts with the actual values, pair by pair.
func ForecastErrors(actual, forecast []float64) (Errors, error) {
	if err := checkPaired(actual, forecast); err != nil {
		return Errors{}, err
	}
	e, n := Errors{N: len(actual)}, float64(len(actual))
	for i, truth := range actual {
		miss := forecast[i] - truth
		e.MAE, e.RMSE, e.Bias = e.MAE+math.Abs(miss), e.RMSE+miss*miss, e.Bias+miss
		if e.MAPE += 100 * math.Abs(miss/truth); truth == 0 {
			e.MAPE = math.NaN()
		}
	}
	e.MAE, e.RMSE, e.Bias, e.MAPE = e.MAE/n, math.Sqrt(e.RMSE/n), e.Bias/n, e.MAPE/n
	return e, nil
}
