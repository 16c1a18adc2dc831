package shapes_test

import (
	"strings"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
)

func each[T any](b *testing.B, methods []method[T], run func(b *testing.B, settings T, d *frame.Frame)) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			for _, m := range methods {
				if s.rows <= m.mostRows {
					b.Run(m.name, func(b *testing.B) { run(b, m.settings, s.table()) })
				}
			}
		})
	}
}

// fitted skips a method that takes only classes when the outcome is a number.
func fitted[T any](b *testing.B, result T, err error) T {
	if err != nil && strings.Contains(err.Error(), "where classes are needed") {
		b.Skip(err)
	}
	return learntest.Must(result, err)
}

func fit(b *testing.B, l learn.Learner, d *frame.Frame) learn.Model {
	m, err := l.Fit(d, target)
	return fitted(b, m, err)
}

func BenchmarkFit(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		for b.Loop() {
			b.StopTimer()
			fresh := d.Take(near.All(d.Len())) // or the last fit's bins would be used again
			b.StartTimer()
			fit(b, l, fresh)
		}
	})
}

func BenchmarkPredict(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		m := fit(b, l, d)
		for b.Loop() {
			learntest.Must(m.Predict(d))
		}
	})
}

// BenchmarkExplain times the Shapley values of 300 rows.
func BenchmarkExplain(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		m, explains := fit(b, l, d).(learn.Explainer)
		if !explains {
			b.Skip("the model has no contributions")
		}
		rows, class := d.Head(300), ""
		if outcome := learntest.Must(d.Col(target)); outcome.Kind() == frame.Category {
			class = outcome.Label(0)
		}
		for b.Loop() {
			learntest.Must(m.Contributions(rows, class))
		}
	})
}

func BenchmarkStep(b *testing.B) {
	each(b, steps, func(b *testing.B, s learn.Step, d *frame.Frame) {
		for b.Loop() {
			out, _, err := s.Fit(d, target)
			fitted(b, out, err)
		}
	})
}
