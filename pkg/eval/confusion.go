package eval

import (
	"fmt"
	"slices"

	"edmlab/pkg/internal/slice"
)

// Confusion counts rows by actual and predicted class.
type Confusion struct {
	Classes []string
	Counts  [][]int // Counts[actual][predicted]
}

// NewConfusion takes counts with a row for each actual class, such as a matrix
// printed in a paper.
func NewConfusion(classes []string, counts [][]int) (*Confusion, error) {
	misshapen := func(row []int) bool { return len(row) != len(classes) || slices.Min(row) < 0 }
	if len(counts) != len(classes) || slices.ContainsFunc(counts, misshapen) {
		return nil, fmt.Errorf("a confusion matrix of %d classes needs that many rows and columns, and no negative count", len(classes))
	}
	return &Confusion{slices.Clone(classes), slice.Map(counts, slices.Clone)}, nil
}

func emptyConfusion(classes []string) *Confusion {
	return &Confusion{classes, slice.Map(classes, func(string) []int { return make([]int, len(classes)) })}
}

// Transposed swaps actual and predicted.
func (c *Confusion) Transposed() *Confusion {
	swapped := emptyConfusion(c.Classes)
	for actual, row := range c.Counts {
		for predicted, n := range row {
			swapped.Counts[predicted][actual] = n
		}
	}
	return swapped
}

// ClassMetrics scores one class against the rest. A class that is present but
// never predicted has precision 0, as in scikit-learn.
type ClassMetrics struct {
	Class                                   string
	Actual, Predicted, Right                int
	Sensitivity, Specificity, Precision, F1 float64 // sensitivity is also called recall
}

// Total is the number of rows.
func (c *Confusion) Total() (n int) {
	for _, row := range c.Counts {
		for _, count := range row {
			n += count
		}
	}
	return n
}

// PerClass has an entry for each of Classes.
func (c *Confusion) PerClass() []ClassMetrics {
	total, all := c.Total(), make([]ClassMetrics, len(c.Classes))
	for k, class := range c.Classes {
		m := ClassMetrics{Class: class, Right: c.Counts[k][k]}
		for other := range c.Classes {
			m.Actual += c.Counts[k][other]
			m.Predicted += c.Counts[other][k]
		}
		m.Sensitivity = ratio(m.Right, m.Actual)
		m.Specificity = ratio(total-m.Actual-m.Predicted+m.Right, total-m.Actual)
		m.Precision = ratio(m.Right, m.Predicted)
		if m.Predicted == 0 && m.Actual > 0 {
			m.Precision = 0
		}
		m.F1 = ratio(2*m.Right, m.Actual+m.Predicted)
		all[k] = m
	}
	return all
}

// Metrics gives those metrics that need no probabilities. The macro means are
// over the classes for which each is defined.
func (c *Confusion) Metrics() Metrics {
	m, total, classes := undefinedMetrics(c.Total()), float64(c.Total()), c.PerClass()
	var right, chance float64
	for _, class := range classes {
		right += float64(class.Right)
		chance += float64(class.Actual) * float64(class.Predicted)
	}
	macro := func(of func(ClassMetrics) float64) float64 { return definedMean(slice.Map(classes, of)) }
	m.Accuracy = right / total
	m.Kappa = (right*total - chance) / (total*total - chance)
	m.Sensitivity = macro(func(c ClassMetrics) float64 { return c.Sensitivity })
	m.Specificity = macro(func(c ClassMetrics) float64 { return c.Specificity })
	m.Precision = macro(func(c ClassMetrics) float64 { return c.Precision })
	m.F1 = macro(func(c ClassMetrics) float64 { return c.F1 })
	return m
}
