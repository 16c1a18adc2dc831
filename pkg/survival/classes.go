package survival

import (
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Cuts is a rule for cutting survival probabilities into three classes.
type Cuts int

// The rules. Each interval is closed on the right, so ties are never split.
const (
	EqualWidth Cuts = iota // thirds of the range observed
	Thirds                 // thirds of 0 to 1
	Tertiles               // about as many students in each
)

// ClassColumn is the column that [Classes.Label] adds.
const ClassColumn = "survival class"

var classNames = []string{"low", "medium", "high"}

// Classes codes each student as low, medium or high by the survival curve at the
// student's own time. A curve never rises, so "high" marks the shortest stays:
// this is for reproducing studies that do so. To predict dropout, see [LeftBy].
type Classes struct {
	Bounds  [4]float64
	Counts  [3]int // in the rows fitted
	curves  *Curves
	columns Columns
}

// Fit takes the curve and the cuts from d: one curve, or one for each c.Group.
func (rule Cuts) Fit(d *frame.Frame, c Columns) (*Classes, error) {
	curves, err := KaplanMeier(d, c)
	if err != nil {
		return nil, err
	}
	classes := &Classes{curves: curves, columns: c}
	survival, err := classes.Survival(d)
	if err != nil {
		return nil, err
	}
	sorted := frame.Numbers("", survival).Sorted()
	for i := range classes.Bounds {
		share := float64(i) / 3
		switch rule {
		case Thirds:
			classes.Bounds[i] = share
		case Tertiles:
			classes.Bounds[i] = frame.SortedQuantile(sorted, share)
		default:
			classes.Bounds[i] = sorted[0] + share*(sorted[len(sorted)-1]-sorted[0])
		}
	}
	for _, s := range sorted {
		classes.Counts[classes.classOf(s)]++
	}
	return classes, nil
}

// Survival returns the fitted curve at each row's own time, after that time's
// drop, or NaN for a row with no time or no curve.
func (c *Classes) Survival(d *frame.Frame) ([]float64, error) {
	times, err := durations(d, c.columns.Time)
	if err != nil {
		return nil, err
	}
	group, err := factorOf(d, c.columns.Group)
	if err != nil {
		return nil, err
	}
	curveOf := make([]int, len(group.levels))
	for g, level := range group.levels {
		curveOf[g] = slices.IndexFunc(c.curves.Groups, func(curve Curve) bool { return curve.Level == level })
	}
	survival := make([]float64, d.Len())
	for i, t := range times.Floats() {
		survival[i] = math.NaN()
		if g := group.codes[i]; g >= 0 && curveOf[g] >= 0 && !times.Missing(i) {
			survival[i] = c.curves.Groups[curveOf[g]].held(t).Survival
		}
	}
	return survival, nil
}

func (c *Classes) classOf(survival float64) int32 {
	switch {
	case math.IsNaN(survival):
		return -1
	case survival <= c.Bounds[1]+tolerance:
		return 0
	case survival <= c.Bounds[2]+tolerance:
		return 1
	default:
		return 2
	}
}

// Label returns d with each row's class in [ClassColumn].
func (c *Classes) Label(d *frame.Frame) (*frame.Frame, error) {
	codes, err := c.codes(d)
	if err != nil {
		return nil, err
	}
	return d.With(frame.Coded(ClassColumn, codes, classNames))
}

func (c *Classes) codes(d *frame.Frame) ([]int32, error) {
	survival, err := c.Survival(d)
	codes := make([]int32, len(survival))
	for i, s := range survival {
		codes[i] = c.classOf(s)
	}
	return codes, err
}

// Table returns each class's bounds, midpoint and size, empty classes included.
func (c *Classes) Table() *frame.Frame {
	rows := frame.Rows("class", "above", "up to", "midpoint", "n")
	for k, name := range classNames {
		rows.Add(name, c.Bounds[k], c.Bounds[k+1], (c.Bounds[k]+c.Bounds[k+1])/2, c.Counts[k])
	}
	return rows.Table("Survival classes").Counting("n").Noted("The lowest class includes its lower bound.", c.curves.note)
}

// Plot draws when the students of each class were last seen, and why.
func (c *Classes) Plot(d *frame.Frame) *chart.Figure {
	s, err := c.columns.read(d)
	if err != nil {
		return chart.Failed(err)
	}
	codes, err := c.codes(s.rows)
	if err != nil {
		return chart.Failed(err)
	}
	var panels []*chart.Figure
	for _, left := range []bool{true, false} {
		samples := make([]chart.Sample, len(classNames))
		for k, name := range classNames {
			samples[k] = chart.Sample{Name: name, Colour: chart.Palette(k)}
		}
		for i, k := range codes {
			if k >= 0 && left == (s.exits[i] == dropout) {
				samples[k].Values = append(samples[k].Values, s.times[s.timeCodes[i]])
			}
		}
		if samples = slices.DeleteFunc(samples, func(s chart.Sample) bool { return s.Values == nil }); len(samples) > 0 {
			title := map[bool]string{true: "Dropped out", false: "Did not drop out"}[left]
			panels = append(panels, chart.New(title, s.timeName, "Students", chart.Histogram{Samples: samples}))
		}
	}
	grid := chart.Grid("Survival class against time followed", 2, panels...)
	grid.SameX = true
	return grid
}

// LeftColumn is the column that [LeftBy] adds, and Left and Stayed its values.
const (
	LeftColumn = "outcome at horizon"
	Left       = "left"
	Stayed     = "stayed"
)

// LeftBy returns d with whether each student had dropped out by the horizon in
// [LeftColumn]. Graduates stayed. Students censored before the horizon have no
// answer: they are left out, and a note counts them.
func LeftBy(d *frame.Frame, c Columns, horizon float64) (*frame.Frame, error) {
	s, err := c.By("").Within("").read(d)
	if err != nil {
		return nil, err
	}
	var known []int
	var codes []int32
	for i, how := range s.exits {
		switch t := s.times[s.timeCodes[i]]; {
		case how == dropout && t <= horizon:
			known, codes = append(known, i), append(codes, 0)
		case how == graduated || t >= horizon:
			known, codes = append(known, i), append(codes, 1)
		}
	}
	rows := s.rows.Take(known).Noted(s.note)
	if lost := len(s.exits) - len(known); lost > 0 {
		rows = rows.Noted(fmt.Sprintf("Left out for not having been followed until time %g: %d of %d rows.", horizon, lost, len(s.exits)))
	}
	return rows.With(frame.Coded(LeftColumn, codes, []string{Left, Stayed}))
}
