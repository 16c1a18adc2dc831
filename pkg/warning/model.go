package warning

import (
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/explain"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/stats"
)

// modelVersion counts changes in what a saved [Model] holds or means.
const modelVersion = 1

func init() { learn.Register(&Model{}) }

// Model gives calibrated risks. It is a [learn.Explainer] of the classes
// [NotAtRisk] and [AtRisk]: save it with [learn.Save], and read it with [Load].
// It holds no row, but does hold every category's label and each number's range.
//
// A number beyond the past's range counts as the end of that range.
type Model struct {
	Name string // of the kind of model chosen

	version int
	parts   []learn.Explainer // their log odds are averaged
	line    line
	inputs  []input
	scores  []score

	// The rest is set for a study's final model.
	about     string
	cautions  []string
	pastNames []string
	id        string
	needsID   bool // the user named id, so a file without it is a mistake
	typical   explain.Typical
}

// Encode writes what [learn.Save] would.
func (m *Model) Encode(w io.Writer) error { return learn.Encode(w, m) }

// Load reads a saved [Model].
func Load(path string) (*Model, error) {
	saved, err := learn.Load(path)
	if err != nil {
		return nil, err
	}
	m, ok := saved.(*Model)
	if !ok {
		return nil, fmt.Errorf("%s is a model, but not one for early warning", path)
	}
	if m.version != modelVersion {
		return nil, fmt.Errorf("%s is an early-warning model of version %d and this edmlab reads version %d: fit it again", path, m.version, modelVersion)
	}
	return m, nil
}

func (s *Study) describeModel(id string, needsID bool) {
	m, held := s.Model, s.HeldOut()
	m.id, m.needsID, m.typical = id, needsID, explain.NewTypical(frame.Table("", s.all.inputs()...))
	m.pastNames, m.cautions = s.Rows.Names(), held.cautions()
	m.about = fmt.Sprintf("Risk is the chance that %s, by %s fitted on %d past rows (held-out AUC %.2f).", s.records.meaning, m.Name, len(s.Events), held.AUC)
	for _, fold := range s.FoldModels {
		fold.typical = m.typical
	}
}

// String says what the model predicts, and how well it did.
func (m *Model) String() string { return m.about }

// Inputs names the columns that the model reads.
func (m *Model) Inputs() []string {
	names := make([]string, len(m.inputs))
	for j, in := range m.inputs {
		names[j] = in.Name
	}
	return names
}

// conformed returns the inputs as the model's parts must see them.
func (m *Model) conformed(d *frame.Frame) (*frame.Frame, error) {
	columns, err := d.Cols(m.Inputs()...)
	if err != nil {
		return nil, fmt.Errorf("the model needs a column that is absent: %w", err)
	}
	for j, in := range m.inputs {
		if columns[j], err = in.conform(columns[j]); err != nil {
			return nil, err
		}
		columns[j] = clamped(columns[j], in.low, in.high)
	}
	return frame.New(columns...)
}

// clamped brings a number beyond the range to its end. Other kinds pass unchanged.
func clamped(c *frame.Column, low, high float64) *frame.Column {
	if c.Kind() != frame.Number || !slices.ContainsFunc(c.Floats(), func(v float64) bool { return v < low || v > high }) {
		return c
	}
	values := slices.Clone(c.Floats())
	for i, v := range values {
		values[i] = max(low, min(high, v))
	}
	return frame.Numbers(c.Name(), values)
}

// Risk returns each row's chance of being at risk.
func (m *Model) Risk(d *frame.Frame) ([]float64, error) {
	d, err := m.conformed(d)
	if err != nil {
		return nil, err
	}
	odds := make([][]float64, len(m.parts))
	for p, part := range m.parts {
		if odds[p], err = logOdds(part, d); err != nil {
			return nil, err
		}
	}
	risks := average(odds)
	for i, z := range risks {
		risks[i] = stats.Sigmoid(m.line.at(z))
	}
	return risks, nil
}

// Predict is [Model.Risk] as a [learn.Model].
func (m *Model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	risks, err := m.Risk(d)
	if err != nil {
		return nil, err
	}
	p := &learn.Prediction{Classes: classes, Values: make([]float64, 0, 2*len(risks))}
	for _, risk := range risks {
		p.Values = append(p.Values, 1-risk, risk)
	}
	return p, nil
}

// Contributions gives exact Shapley values that add up to the calibrated log
// odds of a class.
func (m *Model) Contributions(d *frame.Frame, class string) (*learn.Contributions, error) {
	d, err := m.conformed(d)
	if err != nil {
		return nil, err
	}
	own, err := frame.Find("class", classes, class)
	if err != nil {
		return nil, err
	}
	sign := float64(2*own - 1)
	sum := &learn.Contributions{Inputs: m.Inputs(), Base: sign * m.line.intercept, Values: make([]float64, d.Len()*len(m.inputs)), LogOdds: true}
	for _, part := range m.parts {
		c, err := part.Contributions(d, AtRisk)
		if err != nil {
			return nil, err
		}
		weight := sign * m.line.slope / float64(len(m.parts))
		sum.Base += weight * c.Base
		floats.AddScaled(sum.Values, weight, c.Values)
	}
	return sum, nil
}

// Candidates lists the models that this one was chosen from.
func (m *Model) Candidates() *frame.Frame {
	rows := frame.Rows("model", "auc", "log loss", "chosen")
	for _, s := range m.scores {
		rows.Add(s.name, s.auc, s.logLoss, yesOrNo(s.name == m.Name))
	}
	return rows.Table("The models tried").Noted("The least log loss wins. These scores made the choice, so they flatter the winner.")
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
