package frame_test

import (
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
)

// BenchmarkVerbs has a twin for pandas and polars in testdata/peers.py.
func BenchmarkVerbs(b *testing.B) {
	fixture.EachShape(b, func(b *testing.B, d *frame.Frame) {
		students, err := d.Aggregate([]string{"student"}, frame.Mean("fee"))
		if err != nil {
			b.Fatal(err)
		}
		time := func(name string, verb func() (*frame.Frame, error)) {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					if _, err := verb(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		col := frame.Col
		time("filter", func() (*frame.Frame, error) { return d.Filter(col("mark").AtLeast(5), col("shift").Is("shift 1")) })
		time("derive", func() (*frame.Frame, error) { return d.Derive("y", col("fee").Over(col("age")).Plus(col("x0"))) })
		time("sort-number", func() (*frame.Frame, error) { return d.Sort(frame.Desc("x0")) })
		time("sort-text", func() (*frame.Frame, error) { return d.Sort(frame.Asc("student"), frame.Asc("year")) })
		time("aggregate", func() (*frame.Frame, error) {
			return d.Aggregate([]string{"school", "year"}, frame.Mean("mark"), frame.SD("x0"), frame.Median("fee"))
		})
		time("aggregate-text", func() (*frame.Frame, error) {
			return d.Aggregate([]string{"student"}, frame.Mean("mark"), frame.Max("age"))
		})
		time("join", func() (*frame.Frame, error) { return d.LeftJoin(students, "student") })
		time("pivot", func() (*frame.Frame, error) { return d.Pivot([]string{"student"}, "year", "mark") })
		time("describe", func() (*frame.Frame, error) { return d.Describe(), nil })
	})
}
