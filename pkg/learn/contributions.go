package learn

import (
	"fmt"

	"edmlab/pkg/frame"
)

// Explainer is a [Model] that can share each prediction out among its inputs.
type Explainer interface {
	Model
	// Contributions explains one class for every row of d. In regression class is "".
	Contributions(d *frame.Frame, class string) (*Contributions, error)
}

// Contributions holds Shapley values: Base plus a row's values is the model's
// output for that row.
type Contributions struct {
	Inputs []string
	// Base is the mean output over the training rows.
	Base float64
	// Values holds the rows one after another, with a value for each input.
	Values []float64
	// LogOdds is set if the output is the log of the class's probability less the
	// mean log of the other classes' probabilities: with two classes, the log
	// odds. Otherwise the output is the probability, or the predicted number.
	LogOdds bool
	// Notes reports anything that the model had to assume about the rows.
	Notes []string
}

// Row returns row i's part of Values.
func (c *Contributions) Row(i int) []float64 {
	return c.Values[i*len(c.Inputs) : (i+1)*len(c.Inputs)]
}

// Output returns the index of a class as a user typed it. A regression has one
// output, named "".
func (s Schema) Output(class string) (int, error) {
	if s.Classes != nil {
		return frame.Find("class", s.Classes, class)
	}
	if class != "" {
		return 0, fmt.Errorf("%q is a number, so it has no class %q", s.Target, class)
	}
	return 0, nil
}
