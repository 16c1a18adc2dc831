package linear

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
	weights, width, rows := o.weights(x), len(o.model.means), o.x.rows
	var losses [shares]float64
	var gradients [shares][]float64
	parallel.Blocks(rows, (rows/(shares*blockRows)+1)*blockRows, func(share, from, to int) {
		gradients[share] = make([]float64, len(x))
		room := make([]float64, (len(x)/width+1)*min(blockRows, to-from))
		for ; from < to; from += blockRows {
			size := min(blockRows, to-from)
			losses[share] += o.addBlock(gradients[share], weights, from, slices.Collect(slices.Chunk(room[:(len(x)/width+1)*size], size)))
		}
	})
	o.loss, o.gradient = losses[0], gradients[0]
	for block := 1; block < shares && gradients[block] != nil; block++ {
		o.loss += losses[block]
		floats.Add(o.gradient, gradients[block])
	}
	for class := range slices.Chunk(o.gradient[:len(x)-width], width) {
		floats.Sub(o.gradient[len(x)-width:], class)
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

// addBlock adds the gradient of the rows from a given one on, for all classes but
// the last, and returns their loss. room has a column of their length for each
// class, and one more.
func (o *objective) addBlock(gradient, weights []float64, from int, room [][]float64) (loss float64) {
	width, totals, scores := len(o.model.means), room[0], room[1:]
	class := o.class[from:][:len(totals)]
	// Weights and gradients add up to zero over the classes, so the last comes free.
	last := len(scores) - 1
	clear(scores[last])
	for k, column := range scores[:last] {
		o.model.score(column, weights[k*width:][:width], o.x, from)
		floats.Sub(scores[last], column)
	}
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
	for k, misses := range scores[:last] {
		floats.Div(misses, totals)
		o.x.addRows(gradient[k*width:][:width], from, misses)
	}
	return loss + math.Log(product)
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
