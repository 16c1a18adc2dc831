package linear

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/vec"
)

// objective is the penalised mean log loss, in the variables of a preconditioner.
type objective struct {
	model   *model
	x       features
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
	width, rows := len(o.model.means), o.x.rows
	classes := len(x) / width
	// Weights and gradients add up to zero over the classes, so the last comes free.
	free := len(x) - width
	weights := o.weights(x)
	var losses [shares]float64
	var gradients [shares][]float64
	parallel.Blocks(rows, (rows/(shares*blockRows)+1)*blockRows, func(share, from, to int) {
		gradients[share] = make([]float64, free)
		gradient, weights := split(gradients[share], classes-1), split(weights[:free], classes-1)
		room := make([]float64, (classes+1)*min(blockRows, to-from))
		for ; from < to; from += blockRows {
			losses[share] += o.addBlock(gradient, weights, from, split(room[:(classes+1)*min(blockRows, to-from)], classes+1))
		}
	})
	o.loss, o.gradient = 0, make([]float64, len(x))
	for share := 0; share < shares && gradients[share] != nil; share++ {
		o.loss += losses[share]
		floats.Add(o.gradient[:free], gradients[share])
	}
	for k, w := range split(weights, classes) {
		o.loss += o.penalty * floats.Dot(w[:width-1], w[:width-1]) / 2
		floats.AddScaled(o.gradient[k*width:][:width-1], o.penalty, w[:width-1])
	}
	floats.Scale(1/float64(rows), o.gradient)
	o.pullBack(o.gradient)
	o.loss /= float64(rows)
}

// addBlock adds the gradient of the rows from a given one on, for all classes but
// the last, and returns their loss. room has a column of their length for each
// class, and one more.
func (o *objective) addBlock(gradient, weights [][]float64, from int, room [][]float64) (loss float64) {
	totals, scores, last := room[0], room[1:], len(weights)
	class := o.class[from:][:len(totals)]
	o.model.score(scores, weights, o.x.levels[from*o.x.codes:])
	for first := 0; first < len(o.x.numbers); first += bandColumns {
		addBand(scores, weights, o.x.numbers[first:min(first+bandColumns, len(o.x.numbers))], first, from)
	}
	balance(scores)
	// Measured from the row's own class, the exponentials add up to 1 or more.
	const farthest = 500
	own := totals
	for i, k := range class {
		own[i] = scores[k][i]
	}
	for _, column := range scores {
		for i, v := range column {
			if column[i] = v - own[i]; column[i] > farthest {
				loss, column[i] = loss+column[i]-farthest, farthest
			}
		}
		vec.Exp(column)
	}
	copy(totals, scores[0])
	for _, column := range scores[1:] {
		floats.Add(totals, column)
	}
	product := 1.0
	for i, total := range totals {
		// One logarithm serves many factors, for as long as their product stays in range.
		if product *= total; product > 1e40 {
			loss, product = loss+math.Log(product), 1
		}
		scores[class[i]][i] -= total
	}
	for _, misses := range scores[:last] {
		floats.Div(misses, totals)
	}
	o.x.addRows(gradient, from, scores)
	return loss + math.Log(product)
}

// balance sets the last class's values so that each adds up to zero over the classes.
func balance(classes [][]float64) {
	last := classes[len(classes)-1]
	clear(last)
	for _, class := range classes[:len(classes)-1] {
		floats.Sub(last, class)
	}
}

func minimise(m *model, x features, class []int32, penalty float64) ([]float64, error) {
	classes := len(m.encoder.Schema.Classes)
	if classes == 2 {
		penalty *= 2 // each class holds half of the one weight that is usually penalised
	}
	o := &objective{model: m, x: x, class: class, penalty: penalty, preconditioner: newPreconditioner(m.means, x, penalty)}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { o.evaluate(x); return o.loss },
		Grad: func(gradient, x []float64) { o.evaluate(x); copy(gradient, o.gradient) },
	}, make([]float64, classes*len(m.means)), &optimize.Settings{GradientThreshold: 1e-5, MajorIterations: 5000}, &optimize.LBFGS{Store: 30})
	if err = cmp.Or(err, result.Status.Err()); err != nil {
		return nil, fmt.Errorf("logistic regression did not converge; raise Penalty: %w", err)
	}
	return o.weights(result.X), nil
}
