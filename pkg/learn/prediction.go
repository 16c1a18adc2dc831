package learn

import (
	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
)

// Prediction is a model's answer for each row.
type Prediction struct {
	// Classes names the classes, and is nil for regression.
	Classes []string
	// Values holds the rows one after another: a probability for each class, or
	// the one predicted number.
	Values []float64
	// Notes reports anything that the model had to assume about the rows.
	Notes []string
}

func (p *Prediction) width() int { return max(1, len(p.Classes)) }

// Len returns the number of rows.
func (p *Prediction) Len() int { return len(p.Values) / p.width() }

// Row returns row i's part of Values.
func (p *Prediction) Row(i int) []float64 { return p.Values[i*p.width() : (i+1)*p.width()] }

// Class returns the index of row i's likeliest class; a tie goes to the first.
func (p *Prediction) Class(i int) int { return floats.MaxIdx(p.Row(i)) }

// Probability returns each row's probability of being in any of the classes.
func (p *Prediction) Probability(classes ...string) ([]float64, error) {
	wanted := make([]float64, p.width())
	for _, class := range classes {
		k, err := frame.Coded("predicted", nil, p.Classes).Level(class)
		if err != nil {
			return nil, err
		}
		wanted[k] = 1
	}
	probabilities := make([]float64, p.Len())
	for i := range probabilities {
		probabilities[i] = floats.Dot(wanted, p.Row(i))
	}
	return probabilities, nil
}

// Column returns each row's likeliest class or predicted number, as "predicted".
func (p *Prediction) Column() *frame.Column {
	if p.Classes == nil {
		return frame.Numbers("predicted", p.Values)
	}
	codes := make([]int32, p.Len())
	for i := range codes {
		codes[i] = int32(p.Class(i))
	}
	return frame.Coded("predicted", codes, p.Classes)
}

// Frame returns [Prediction.Column] beside each class's probability.
func (p *Prediction) Frame() (*frame.Frame, error) {
	columns := []*frame.Column{p.Column()}
	for k, class := range p.Classes {
		probabilities := make([]float64, p.Len())
		for i := range probabilities {
			probabilities[i] = p.Row(i)[k]
		}
		columns = append(columns, frame.Numbers("P("+class+")", probabilities))
	}
	d, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return d.Noted(p.Notes...), nil
}

// Display shows [Prediction.Frame].
func (p *Prediction) Display(minGroup int) (map[string]string, error) {
	d, err := p.Frame()
	if err != nil {
		return nil, err
	}
	return d.Display(minGroup)
}
