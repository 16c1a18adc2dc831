package dtree

import (
	"fmt"

	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// Problem is what a tree learns from and when it stops.
type Problem struct {
	X       *bins.Table
	Y       []float64 // the outcome of a regression, else nil
	Class   []int32   // the outcome of a classification, else nil
	Outputs int       // the number of classes, or 1

	MinSplit, MinLeaf int     // by weight
	MaxDepth          int     // the root has depth 0
	MinRisk           float64 // a node with no more risk than this is a leaf
}

// NewProblem bins a training set and leaves the caller to say when to stop.
func NewProblem(t *learn.Training) (Problem, bins.Coder, error) {
	if err := CheckClasses(t); err != nil {
		return Problem{}, bins.Coder{}, err
	}
	x, coder := bins.Fit(t)
	return Problem{X: x, Y: t.Value, Class: t.Class, Outputs: max(1, len(t.Schema.Classes))}, coder, nil
}

// CheckClasses refuses an outcome that is more like a list of names than classes.
func CheckClasses(t *learn.Training) error {
	const mostClasses = 1000
	if classes := len(t.Schema.Classes); classes > mostClasses {
		return fmt.Errorf("column %q has %d classes and trees take at most %d: check that it is the outcome, and that numbers were read as numbers", t.Schema.Target, classes, mostClasses)
	}
	return nil
}

// Sample returns a row drawn weight times.
func (p *Problem) Sample(row int, weight uint16) Sample {
	s := Sample(weight)<<48 | Sample(row)
	if p.Class != nil {
		s |= Sample(p.Class[row]) << 32
	}
	return s
}

// Risk returns the risk of a leaf that holds all the samples.
func (p *Problem) Risk(samples []Sample) float64 {
	_, risk, _ := p.newTally(len(samples)).begin(samples, make([]float64, p.Outputs))
	return risk
}

func (p *Problem) newTally(weight int) tally {
	if p.Y == nil && p.Outputs <= packedClasses && weight <= packedWeight {
		return &packedTally{x: p.X.Matrix, minLeaf: int64(p.MinLeaf)}
	}
	return newWideTally(p.X.Matrix, p.Y, p.Outputs, p.MinLeaf)
}

// Impurity names what the splits of a tree for this schema reduce.
func Impurity(s learn.Schema) string {
	if s.Classes == nil {
		return "squared error"
	}
	return "Gini impurity"
}

// Loss is 1 if the outputs' likeliest class is not the row's, or in regression
// their squared error.
func (p *Problem) Loss(row int, outputs []float64) float64 {
	if p.Y != nil {
		return (outputs[0] - p.Y[row]) * (outputs[0] - p.Y[row])
	}
	best, most := 0, outputs[0]
	for k, v := range outputs {
		best += (k - best) & -bins.Bit(v > most)
		most = max(most, v)
	}
	return float64(bins.Bit(int32(best) != p.Class[row]))
}
