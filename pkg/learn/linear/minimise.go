package linear

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/learn/internal/dense"
)

// objective is the penalised mean log loss, in the variables of a preconditioner.
type objective struct {
	model   *model
	points  near.Points
	class   []int32
	penalty float64
	preconditioner
	at       []float64 // where loss and gradient were last computed
	loss     float64
	gradient []float64
}

// shares is how many parts the rows are summed in, whatever the core count.
const shares = 8

func (o *objective) evaluate(x []float64) {
	if floats.Equal(x, o.at) {
		return
	}
	o.at = append(o.at[:0], x...)
	weights, width, rows := o.weights(x), len(o.model.means), o.points.Rows
	var losses [shares]float64
	var gradients [shares][]float64
	parallel.Blocks(rows, max(512, rows/shares+1), func(block, from, to int) {
		loss, gradient, scores := 0.0, make([]float64, len(x)), make([]float64, len(x)/width)
		for i := from; i < to; i++ {
			o.model.score(scores, weights, o.points, i)
			own := scores[o.class[i]]
			loss += dense.Softmax(scores) - own
			scores[o.class[i]]--
			for class, miss := range scores {
				o.model.addRow(gradient[class*width:], miss, o.points, i)
			}
		}
		losses[block], gradients[block] = loss, gradient
	})
	o.loss, o.gradient = losses[0], gradients[0]
	for block := 1; block < shares && gradients[block] != nil; block++ {
		o.loss += losses[block]
		floats.Add(o.gradient, gradients[block])
	}
	for i, w := range weights {
		if i%width < width-1 {
			o.loss += o.penalty * w * w / 2
			o.gradient[i] += o.penalty * w
		}
		o.gradient[i] /= float64(rows)
	}
	o.pullBack(o.gradient)
	o.loss /= float64(rows)
}

func minimise(m *model, points near.Points, class []int32, penalty float64) ([]float64, error) {
	classes := len(m.encoder.Schema.Classes)
	if classes == 2 {
		penalty *= 2 // each class holds half of the one weight that is usually penalised
	}
	o := &objective{model: m, points: points, class: class, penalty: penalty, preconditioner: newPreconditioner(m, points, penalty)}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { o.evaluate(x); return o.loss },
		Grad: func(gradient, x []float64) { o.evaluate(x); copy(gradient, o.gradient) },
	}, make([]float64, classes*len(m.means)), &optimize.Settings{GradientThreshold: 1e-5, MajorIterations: 5000}, &optimize.LBFGS{Store: 30})
	if err = cmp.Or(err, result.Status.Err()); err != nil {
		return nil, fmt.Errorf("logistic regression did not converge; raise Penalty: %w", err)
	}
	return o.weights(result.X), nil
}
