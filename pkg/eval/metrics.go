package eval

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/internal/slice"
)

// Metrics sums up a set of predictions. What does not apply, or does not
// exist for these rows, is NaN.
type Metrics struct {
	N int // rows scored

	AUC                                     float64 // the mean of each class's AUC against the rest
	Accuracy, Kappa                         float64
	Sensitivity, Specificity, Precision, F1 float64 // means over the classes
	LogLoss                                 float64 // natural logarithm, probabilities floored at 1e-15

	RMSE, MAE, R2 float64 // for a number target
}

// A Metric names a field of Metrics, and a column of the tables.
type Metric string

// The metrics that models can be ranked by. The zero Metric means ByAUC for
// classes and ByRMSE for numbers.
const (
	ByAUC         Metric = "auc"
	ByAccuracy    Metric = "accuracy"
	ByKappa       Metric = "kappa"
	BySensitivity Metric = "sensitivity"
	BySpecificity Metric = "specificity"
	ByPrecision   Metric = "precision"
	ByF1          Metric = "f1"
	ByLogLoss     Metric = "logloss"
	ByRMSE        Metric = "rmse"
	ByMAE         Metric = "mae"
	ByR2          Metric = "r2"
)

// metricsFor lists the metrics of a target with these classes, the default first.
func metricsFor(classes []string) []Metric {
	if classes == nil {
		return []Metric{ByRMSE, ByMAE, ByR2}
	}
	return []Metric{ByAUC, ByAccuracy, ByKappa, BySensitivity, BySpecificity, ByPrecision, ByF1, ByLogLoss}
}

func (by Metric) resolve(classes []string) (Metric, error) {
	known := metricsFor(classes)
	if by == "" {
		return known[0], nil
	}
	if !slices.Contains(known, by) {
		return "", fmt.Errorf("%q is no metric for this outcome: use one of %v", by, known)
	}
	return by, nil
}

// sign is 1 where higher is better, and −1 for a loss.
func (by Metric) sign() float64 {
	if by == ByLogLoss || by == ByRMSE || by == ByMAE {
		return -1
	}
	return 1
}

func (m *Metrics) fields() map[Metric]*float64 {
	return map[Metric]*float64{
		ByAUC: &m.AUC, ByAccuracy: &m.Accuracy, ByKappa: &m.Kappa, BySensitivity: &m.Sensitivity, BySpecificity: &m.Specificity,
		ByPrecision: &m.Precision, ByF1: &m.F1, ByLogLoss: &m.LogLoss, ByRMSE: &m.RMSE, ByMAE: &m.MAE, ByR2: &m.R2,
	}
}

// Of returns this metric's value in m.
func (by Metric) Of(m Metrics) float64 {
	if field, ok := m.fields()[by]; ok {
		return *field
	}
	return math.NaN()
}

func undefinedMetrics(n int) Metrics {
	m := Metrics{N: n}
	for _, field := range m.fields() {
		*field = math.NaN()
	}
	return m
}

// summarise applies statistic to each metric over the folds.
func summarise(folds []Metrics, n int, statistic func([]float64) float64) Metrics {
	m := Metrics{N: n}
	for by, field := range m.fields() {
		*field = statistic(slice.Map(folds, by.Of))
	}
	return m
}

func definedMean(values []float64) float64 { return stat.Mean(slice.Known(values), nil) }

func definedSD(values []float64) float64 {
	if values = slice.Known(values); len(values) > 1 {
		return stat.StdDev(values, nil)
	}
	return math.NaN()
}
