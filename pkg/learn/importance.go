package learn

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Ranker is a [Model] that can say how much it leans on each input.
type Ranker interface {
	Model
	Importance() Importance
}

// Importance gives each input, in the order of training, a value that is higher
// the more it matters.
type Importance struct {
	Measure string // such as "mean decrease in Gini impurity"
	Inputs  []string
	Values  []float64
}

// Ranked returns the inputs from most to least important; ties keep their order.
func (im Importance) Ranked() Importance {
	order := slice.UpTo(len(im.Inputs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(im.Values[b], im.Values[a]) })
	ranked := Importance{Measure: im.Measure}
	for _, j := range order {
		ranked.Inputs, ranked.Values = append(ranked.Inputs, im.Inputs[j]), append(ranked.Values, im.Values[j])
	}
	return ranked
}

// Table ranks the inputs. Its last column has the most important at 100.
func (im Importance) Table() *frame.Frame {
	im = im.Ranked()
	relative := make([]float64, len(im.Values))
	if len(relative) > 0 && im.Values[0] > 0 {
		floats.ScaleTo(relative, 100/im.Values[0], im.Values)
	}
	return frame.Table("Importance of each input",
		frame.Texts("input", im.Inputs), frame.Numbers(im.Measure, im.Values), frame.Numbers("relative", relative))
}

// Plot draws a bar for each of the twenty most important inputs.
func (im Importance) Plot() *chart.Figure {
	im = im.Ranked()
	shown := min(20, len(im.Inputs))
	bars := chart.Bar(im.Inputs[:shown], im.Values[:shown])
	bars.Horizontal = true
	figure := chart.New("Importance of each input", im.Measure, "", bars)
	if shown < len(im.Inputs) {
		return figure.Noted(fmt.Sprintf("The first %d of %d inputs.", shown, len(im.Inputs)))
	}
	return figure
}

// Parts shows the plot and the table.
func (im Importance) Parts() []any { return []any{im.Plot(), im.Table()} }
