package forest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// Tuning chooses a forest's settings in turn by out-of-bag error: Try, then
// MinLeaf, then Trees. Ties go to the value listed first. The error that chose
// them is optimistic, so score the tuned forest on other rows.
type Tuning struct {
	// Forest gives the other settings, and Trees for the first two stages.
	Forest Forest
	// Try lists values; nil means all for up to ten inputs, else a spread.
	Try []int
	// MinLeaf lists values; nil means 1, 5, 10, 20 and 50.
	MinLeaf []int
	// MostTrees ends the last stage; 0 means twice the forest's Trees.
	MostTrees int
}

// Stage is the out-of-bag error at each value of one setting.
type Stage struct {
	Setting string // in words
	Values  []int
	Errors  []float64
	Chosen  int    // one of Values
	Measure string // what the errors are
}

// Tuned is the outcome of a [Tuning].
type Tuned struct {
	// Try, MinLeaf and Trees are the stages. The chosen number of trees is the
	// first hundred from which the error stays within 2% of its last value.
	Try, MinLeaf, Trees Stage
	// Model is grown with the chosen settings.
	Model *Model
}

// Fit tunes and returns the [Tuned.Model].
func (t Tuning) Fit(d *frame.Frame, target string) (learn.Model, error) {
	tuned, err := t.Tune(d, target)
	if err != nil {
		return nil, err
	}
	return tuned.Model, nil
}

// Tune runs the three stages.
func (t Tuning) Tune(d *frame.Frame, target string) (*Tuned, error) {
	p, coder, err := prepare(d, target)
	if err != nil {
		return nil, err
	}
	f, err := t.Forest.withDefaults(p)
	if err != nil {
		return nil, err
	}
	if len(t.Try) == 0 {
		t.Try = spread(len(coder.Scales))
	}
	if len(t.MinLeaf) == 0 {
		t.MinLeaf = []int{1, 5, 10, 20, 50}
	}
	f.Permute, f.SkipOutOfBag = false, false
	tried := map[Forest]float64{}
	stage := func(name string, setting *int, values []int) (Stage, error) {
		s := Stage{Setting: name, Values: values, Measure: errorName(coder.Schema)}
		for _, *setting = range values {
			if _, known := tried[f]; !known {
				m, err := f.grow(p, coder, false)
				if err != nil {
					return s, err
				}
				tried[f] = m.OutOfBag()
			}
			s.Errors = append(s.Errors, tried[f])
		}
		s.Chosen = values[floats.MinIdx(s.Errors)]
		*setting = s.Chosen
		return s, nil
	}
	tuned := new(Tuned)
	if tuned.Try, err = stage("Inputs tried at each split (mtry)", &f.Try, t.Try); err != nil {
		return nil, err
	}
	if tuned.MinLeaf, err = stage("Fewest rows in a leaf", &f.MinLeaf, t.MinLeaf); err != nil {
		return nil, err
	}
	if f.Trees *= 2; t.MostTrees != 0 {
		f.Trees = t.MostTrees
	}
	largest, err := f.grow(p, coder, false)
	if err != nil {
		return nil, err
	}
	tuned.Trees = largest.curveStage()
	tuned.Trees.Chosen = settled(largest.curve)
	f.Trees, f.Permute = tuned.Trees.Chosen, t.Forest.Permute
	tuned.Model, err = f.grow(p, coder, true)
	return tuned, err
}

func spread(inputs int) (values []int) {
	for try := 1; try < inputs; try++ {
		values = append(values, try)
		if inputs > 10 {
			try += try / 2
		}
	}
	return append(values, inputs)
}

func settled(curve []float64) int {
	last, trees := curve[len(curve)-1], len(curve)
	for trees > 1 && math.Abs(curve[trees-2]-last) <= 0.02*last {
		trees--
	}
	return min(len(curve), (trees+99)/100*100)
}

func errorName(s learn.Schema) string {
	if s.Classes == nil {
		return "Out-of-bag mean squared error"
	}
	return "Out-of-bag error"
}

func (m *Model) curveStage() Stage {
	s := Stage{Setting: "Trees (ntree)", Errors: m.curve, Measure: errorName(m.coder.Schema)}
	for trees := range m.curve {
		s.Values = append(s.Values, trees+1)
	}
	return s
}

// Table has the forest's settings and out-of-bag error in one row.
func (m *Model) Table() *frame.Frame {
	table := frame.Rows("trees", "inputs tried", "fewest in a leaf", errorName(m.coder.Schema))
	table.Add(m.settings.Trees, m.settings.Try, m.settings.MinLeaf, m.OutOfBag())
	return table.Table("Forest for " + m.coder.Schema.Target)
}

// Parts shows the table and the importances.
func (m *Model) Parts() []any { return []any{m.Table(), m.Importance().Plot()} }

// Plot draws the error against the setting, and marks the value chosen.
func (s Stage) Plot() *chart.Figure {
	line := chart.Line{X: frame.Ints("", s.Values).Floats(), Y: s.Errors, Dots: len(s.Values) <= 20}
	figure := chart.New(s.Measure, s.Setting, "Error", line)
	if line.Dots {
		figure.X.Ticks = slices.Sorted(slices.Values(line.X))
	}
	if s.Chosen == 0 {
		return figure
	}
	return figure.With(chart.VLine{X: float64(s.Chosen), Label: "Chosen", Colour: chart.Grey})
}

// Table lists the errors.
func (s Stage) Table() *frame.Frame {
	return frame.Table(s.Measure, frame.Ints(s.Setting, s.Values), frame.Numbers("error", s.Errors))
}

// Plot draws the three stages side by side.
func (t *Tuned) Plot() *chart.Figure {
	return chart.Grid(t.Try.Measure+" while tuning the forest", 3, t.Try.Plot().Titled(""), t.MinLeaf.Plot().Titled(""), t.Trees.Plot().Titled(""))
}

// Parts shows the stages and the tuned forest's table.
func (t *Tuned) Parts() []any { return []any{t.Plot(), t.Model.Table()} }
