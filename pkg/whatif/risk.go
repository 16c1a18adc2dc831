package whatif

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/warning"
)

const shareAtRisk = "the share at risk"

// RiskModel predicts the share at risk. Each student is scored, as they are and
// as they would be, by a model that never saw them.
type RiskModel struct {
	predictor
	study *warning.Study
}

// Risk makes a [Model] of a study's calibrated risks. It refits the model on
// subsamples, drawn from seed, for the intervals.
func Risk(study *warning.Study, seed uint64) *RiskModel {
	m := &RiskModel{study: study, predictor: predictor{
		subject: subject{
			name: study.Model.Name, kind: Prediction, measure: shareAtRisk, interval: replicaInterval,
			rows: study.Rows, seen: study.Rows, inputs: study.Model.Inputs(), students: true, leftOut: study.LeftOut,
		},
		units: unitsOf(study.Rows, study.Student),
		main:  replica{outOfFold{study}, slice.UpTo(study.Rows.Len()), study.Risks},
	}}
	m.replicate(seed, func(rows []int) (scorer, error) {
		model, err := study.Refit(rows)
		return oneModel{model}, err
	})
	return m
}

type oneModel struct{ *warning.Model }

func (m oneModel) score(d *frame.Frame, _ []int) ([]float64, error) { return m.Risk(d) }

type outOfFold struct{ study *warning.Study }

func (o outOfFold) score(d *frame.Frame, students []int) ([]float64, error) {
	places := make([][]int, len(o.study.FoldModels))
	for place, student := range students {
		fold := o.study.Fold[student]
		places[fold] = append(places[fold], place)
	}
	risks := make([]float64, d.Len())
	return risks, parallel.Try(len(places), func(fold int) error {
		if len(places[fold]) == 0 {
			return nil
		}
		scores, err := o.study.FoldModels[fold].Risk(d.Take(places[fold]))
		for i, score := range scores {
			risks[places[fold][i]] = score
		}
		return err
	})
}

// Importance is the held-out AUC lost when each input is shuffled, among up to
// 3,000 students. Columns that can stand in for each other are shuffled together.
func (m *RiskModel) Importance(seed uint64) (*eval.Importance, error) {
	rows, outcome := sample(m.main.rows, 3000), m.study.Outcome()
	inputs, err := m.study.Rows.Take(rows).Select(m.subject.inputs...)
	if err != nil {
		return nil, err
	}
	test, err := inputs.With(columnOf(m.study.Labelled(), outcome).Take(rows))
	if err != nil {
		return nil, err
	}
	related, risks := eval.Related(inputs), frame.Numbers("", slice.Pick(m.study.Risks, rows))
	for _, set := range related { // led by the column that the risk follows most closely
		slices.SortStableFunc(set, func(a, b string) int {
			return cmp.Compare(closeness(columnOf(inputs, b), risks), closeness(columnOf(inputs, a), risks))
		})
	}
	shuffle := eval.Permutation{Repeats: 3, Together: related, Seed: seed}
	return shuffle.Measure(fixedRows{m.main.scorer, rows}, test, outcome)
}

func closeness(a, b *frame.Column) float64 {
	rows, _ := frame.CompleteRows(a, b)
	return math.Abs(stat.Correlation(a.Take(rows).Floats(), b.Take(rows).Floats(), nil))
}

// fixedRows is a [learn.Model] for versions of some students, in their order.
type fixedRows struct {
	scorer
	students []int
}

func (f fixedRows) Predict(d *frame.Frame) (*learn.Prediction, error) {
	risks, err := f.score(d, f.students)
	p := &learn.Prediction{Classes: []string{warning.NotAtRisk, warning.AtRisk}}
	for _, risk := range risks {
		p.Values = append(p.Values, 1-risk, risk)
	}
	return p, err
}

// riskWith scores versions of students that differ from them in some columns.
func (m *RiskModel) riskWith(students []int, columns ...*frame.Column) ([]float64, error) {
	inputs, err := m.study.Rows.Select(m.subject.inputs...)
	if err != nil {
		return nil, err
	}
	d, err := inputs.Take(students).With(columns...)
	if err != nil {
		return nil, err
	}
	return m.main.scorer.score(d, students)
}
