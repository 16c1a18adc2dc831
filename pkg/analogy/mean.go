package analogy

import "math"

// mean is a running mean that passes over missing values.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(v float64) {
	if !math.IsNaN(v) {
		m.sum, m.n = m.sum+v, m.n+1
	}
}

func (m mean) value() float64 { return m.sum / float64(m.n) }

func meanOf(values []float64) (m mean) {
	for _, v := range values {
		m.add(v)
	}
	return m
}

func percentIf(condition bool) float64 {
	if condition {
		return 100
	}
	return 0
}
