package shapes_test

import (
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

func BenchmarkFit(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		for b.Loop() {
			b.StopTimer()
			fresh := d.Take(near.All(d.Len())) // or the last fit's bins would be used again
			b.StartTimer()
			learntest.Must(l.Fit(fresh, target))
		}
	})
}

func BenchmarkPredict(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		m := learntest.Must(l.Fit(d, target))
		for b.Loop() {
			learntest.Must(m.Predict(d))
		}
	})
}

// BenchmarkExplain times the Shapley values of 300 rows.
func BenchmarkExplain(b *testing.B) {
	each(b, learners, func(b *testing.B, l learn.Learner, d *frame.Frame) {
		m, explains := learntest.Must(l.Fit(d, target)).(learn.Explainer)
		if !explains {
			b.Skip("the model has no contributions")
		}
		rows, class := d.Head(300), learntest.Must(d.Col(target)).Label(0)
		for b.Loop() {
			learntest.Must(m.Contributions(rows, class))
		}
	})
}

func BenchmarkStep(b *testing.B) {
	each(b, steps, func(b *testing.B, s learn.Step, d *frame.Frame) {
		for b.Loop() {
			if _, _, err := s.Fit(d, target); err != nil {
				b.Fatal(err)
			}
		}
	})
}
