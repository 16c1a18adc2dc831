package eval

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// metricColumns has a column for each metric, with a row for each of rows.
func metricColumns(classes []string, rows []Metrics) []*frame.Column {
	return slice.Map(metricsFor(classes), func(by Metric) *frame.Column { return frame.Numbers(string(by), slice.Map(rows, by.Of)) })
}

// metricTable has a named row for each of rows.
func metricTable(title, kind string, names, classes []string, rows []Metrics) *frame.Frame {
	columns := slices.Concat([]*frame.Column{frame.Texts(kind, names)}, metricColumns(classes, rows),
		[]*frame.Column{frame.Ints("n", slice.Map(rows, func(m Metrics) int { return m.N }))})
	return frame.Table(title, columns...).Counting("n")
}

// Table sets each metric's mean and spread over the folds beside the baseline's.
func (v *Validation) Table() *frame.Frame {
	rows, notes := frame.Rows("metric", "mean", "sd", "baseline"), []string{baselineNote(v.OutOfFold.Classes)}
	for _, by := range metricsFor(v.OutOfFold.Classes) {
		rows.Add(by, by.Of(v.Mean), by.Of(v.SD), by.Of(v.Baseline))
		notes = append(notes, v.undefinedNote(by))
	}
	return rows.Table("Held-out scores: " + v.Plan.Name).Noted(notes...)
}

func (v *Validation) undefinedNote(by Metric) string {
	if folds := v.Undefined(by); folds != nil {
		return fmt.Sprintf("The %s is undefined in folds %v of %d, which its mean leaves out.", by, folds, len(v.Folds))
	}
	return ""
}

func baselineNote(classes []string) string {
	if classes == nil {
		return "The baseline predicts the training rows' mean."
	}
	return "The baseline predicts the training rows' commonest class. Sensitivity, specificity, precision, F1 and AUC are means over the classes."
}

// Display shows Table.
func (v *Validation) Display(minGroup int) (map[string]string, error) {
	return v.Table().Display(minGroup)
}

// Table is one row of metrics.
func (s *Scored) Table() *frame.Frame {
	m := s.Metrics()
	return frame.Table("Scores", append(metricColumns(s.Classes, []Metrics{m}), frame.Ints("n", []int{m.N}))...).Counting("n")
}

// Display shows Table, and never the rows.
func (s *Scored) Display(minGroup int) (map[string]string, error) { return s.Table().Display(minGroup) }

// SideBySide has a row of metrics for each of several models, with DeLong's
// interval for the AUC where the outcome has classes.
func SideBySide(title string, names []string, scored ...*Scored) *frame.Frame {
	if len(scored) == 0 {
		return frame.Table(title)
	}
	rows := slice.Map(scored, (*Scored).Metrics)
	table := metricTable(title, "model", names, scored[0].Classes, rows)
	if scored[0].Classes == nil {
		return table
	}
	lower, upper := make([]float64, len(scored)), make([]float64, len(scored))
	for i, s := range scored {
		lower[i], upper[i] = s.AUCInterval()
	}
	return frame.Table(title, slices.Insert(slices.Clone(table.Columns()), 2, frame.Numbers("lower", lower), frame.Numbers("upper", upper))...).
		Counting("n").Noted("lower and upper are DeLong's 95% interval for the AUC.")
}

// ClassTable scores each class against the rest.
func (s *Scored) ClassTable() *frame.Frame {
	rows := frame.Rows("class", "n", "auc", "average precision", "sensitivity", "specificity", "precision", "f1")
	for k, m := range s.Confusion().PerClass() {
		risks := s.against(k)
		rows.Add(m.Class, m.Actual, risks.AUC(), risks.AveragePrecision(), m.Sensitivity, m.Specificity, m.Precision, m.F1)
	}
	return rows.Table("Each class against the rest").Counting("n")
}

// Table has a row for each actual class and a column for each predicted one.
func (c *Confusion) Table() *frame.Frame {
	columns := []*frame.Column{frame.Texts("actual", c.Classes)}
	for k, counts := range c.Transposed().Counts {
		columns = append(columns, frame.Ints("predicted "+c.Classes[k], counts))
	}
	totals := slice.Map(c.PerClass(), func(m ClassMetrics) int { return m.Actual })
	return frame.Table("Confusion matrix", append(columns, frame.Ints("n", totals))...).Counting("n")
}

// Display shows Table.
func (c *Confusion) Display(minGroup int) (map[string]string, error) {
	return c.Table().Display(minGroup)
}

// Table has a row for each bin.
func (c *Calibration) Table() *frame.Frame {
	return frame.Table("Calibration: "+c.Name, frame.Numbers("predicted", c.Predicted), frame.Numbers("observed", c.Observed), frame.Ints("n", c.N)).
		Counting("n").Noted(fmt.Sprintf("Bins of about equal size. Calibration error %.3f, Brier score %.3f.", c.Error, c.Brier))
}
