package warning

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/linear"
	"edmlab/pkg/stats"
)

const (
	innerFolds = 3
	// manyRows is where one hold-out is enough to choose and calibrate on.
	manyRows = 20_000
	// fewestForTrees is the rows of each class below which trees hardly split in
	// the inner folds, so that their calibration would not suit the final fit.
	fewestForTrees = 20

	classKey, studentKey = "class", "student"
)

// examples are rows to learn from.
type examples struct {
	table    *frame.Frame // the inputs, and last the classes
	events   []bool
	students []int32
	seed     uint64
}

// gather makes the study's examples, and settles which rows are one student's.
func (s *Study) gather(inputs []string, seed uint64) error {
	var students []int32
	table, err := s.Labelled().Select(append(slices.Clone(inputs), s.records.outcome)...)
	if err != nil {
		return err
	}
	if s.Student != "" {
		id, _ := s.Rows.Col(s.Student)
		codes, distinct := id.Ranks()
		students = slices.Clone(codes)
		for row, code := range codes {
			if code < 0 {
				students[row] = int32(distinct + row)
			}
		}
		s.notes = append(s.notes, fmt.Sprintf("Rows repeat %s, so all of a student's rows are in one fold, and the intervals are widened.", s.Student))
	} else if students, err = s.copies(table); err != nil {
		return err
	}
	s.all = examples{table, s.Events, students, seed}
	return s.enoughCases(students)
}

// copies takes rows with equal inputs for one student, as when an export was
// pasted twice, unless their outcomes differ as strangers' would.
func (s *Study) copies(table *frame.Frame) ([]int32, error) {
	if copies, err := eval.Copies(table, s.records.outcome); err != nil {
		return nil, err
	} else if copies != nil {
		s.notes = append(s.notes, fmt.Sprintf("%d rows have the same inputs as another, and share its fold.", table.Len()-1-int(slices.Max(copies))))
		return copies, nil
	}
	students := make([]int32, table.Len())
	for row := range students {
		students[row] = int32(row)
	}
	return students, nil
}

func (e examples) take(rows []int) examples {
	return examples{e.table.Take(rows), slice.Pick(e.events, rows), slice.Pick(e.students, rows), e.seed}
}

func (e examples) inputs() []*frame.Column { return e.table.Columns()[:len(e.table.Columns())-1] }

func (e examples) target() string { return e.table.Columns()[len(e.inputs())].Name() }

// keys is all that a splitter needs.
func (e examples) keys() *frame.Frame {
	students := make([]float64, len(e.students))
	for i, student := range e.students {
		students[i] = float64(student)
	}
	return frame.Table("", classColumn(classKey, e.events), frame.Numbers(studentKey, students))
}

// A candidate averages the log odds of some of [examples.learners]. Shapley values
// average likewise, so every candidate's reasons are exact.
type candidate struct {
	name     string
	learners []int
}

var candidates = []candidate{{"logistic regression", []int{0}}, {"boosted trees", []int{1}}, {"logistic regression and boosted trees", []int{0, 1}}}

func (e examples) learners() []learn.Learner {
	trees := boost.XGBoost{Rounds: 150, Depth: 4, Rate: 0.06, L2: 5, MinWeight: 2, RowShare: 0.8, ColumnShare: 0.6, Seed: e.seed}
	if len(e.events) > manyRows {
		trees.Depth, trees.Rate, trees.MinWeight = 5, 0.1, 10
	}
	if len(e.inputs()) < 10 {
		trees.ColumnShare = 1
	}
	learners := []learn.Learner{linear.Logistic{Penalty: 10}, trees}
	if e.rarer() < fewestForTrees {
		return learners[:1]
	}
	return learners
}

// rarer counts the rows of the rarer class.
func (e examples) rarer() int {
	with := count(e.events)
	return min(with, len(e.events)-with)
}

// A score is how a candidate did on rows held out within the training rows.
type score struct {
	name         string
	auc, logLoss float64
}

// fit chooses the candidate with the least log loss once calibrated.
func (e examples) fit() (*Model, error) {
	var split eval.Splitter = eval.Grouped{Column: studentKey, Folds: innerFolds, Seed: e.seed}
	if len(e.events) > manyRows && e.rarer() > manyRows/20 {
		split = eval.HoldOut{Share: 0.15, Group: studentKey, Seed: e.seed}
	}
	plan, err := split.Split(e.keys(), classKey)
	if err != nil {
		return nil, err
	}
	learners := e.learners()
	fitted, odds := make([]learn.Model, len(learners)), make([][]float64, len(learners))
	var events []bool
	for _, fold := range plan.Folds {
		train := e.table.Take(fold.Train)
		test := withinRange(e.table.Take(fold.Test), train)
		events = append(events, slice.Pick(e.events, fold.Test)...)
		for l, learner := range learners {
			if fitted[l], err = learner.Fit(train, e.target()); err != nil {
				return nil, err
			}
			held, err := logOdds(fitted[l], test)
			if err != nil {
				return nil, err
			}
			odds[l] = append(odds[l], held...)
		}
	}
	m := &Model{version: modelVersion}
	var best candidate
	least := math.Inf(1)
	for _, c := range candidates {
		if slices.Max(c.learners) >= len(learners) {
			continue
		}
		blend := average(slice.Pick(odds, c.learners))
		line, loss := calibrate(blend, events)
		m.scores = append(m.scores, score{c.name, (&eval.Risks{Scores: blend, Events: events}).AUC(), loss})
		if loss < least {
			best, least, m.line = c, loss, line
		}
	}
	m.Name = best.name
	for _, l := range best.learners {
		if len(plan.Folds) > 1 {
			if fitted[l], err = learners[l].Fit(e.table, e.target()); err != nil {
				return nil, err
			}
		}
		m.parts = append(m.parts, fitted[l].(learn.Explainer))
	}
	for _, c := range e.inputs() {
		m.inputs = append(m.inputs, describe(c))
	}
	return m, nil
}

// withinRange treats held-out numbers as [Model.Risk] treats this year's. One wild
// value would otherwise get odds so extreme that calibration flattens every risk.
func withinRange(test, train *frame.Frame) *frame.Frame {
	columns := slices.Clone(test.Columns())
	for j, c := range train.Columns() {
		if c.Kind() == frame.Number && c.MissingCount() < c.Len() {
			known := slice.Known(c.Floats())
			columns[j] = clamped(columns[j], slices.Min(known), slices.Max(known))
		}
	}
	return frame.Table("", columns...)
}

// Refit fits the kind of model that was chosen to some of Rows, and keeps the
// calibration of Model. Refits show how much an answer depends on the sample.
func (s *Study) Refit(rows []int) (*Model, error) {
	m, learners, table := *s.Model, s.all.learners(), s.all.table.Take(rows)
	m.parts = nil
	for _, l := range candidates[slices.IndexFunc(candidates, func(c candidate) bool { return c.name == m.Name })].learners {
		part, err := learners[l].Fit(table, s.all.target())
		if err != nil {
			return nil, err
		}
		m.parts = append(m.parts, part.(learn.Explainer))
	}
	return &m, nil
}

// heldOut is a model, and the plain baseline, on rows that neither saw.
type heldOut struct {
	model        *Model
	risks, plain []float64
	plainInput   string
}

func (e examples) holdOut(fold eval.Fold) (h heldOut, err error) {
	train, test := e.take(fold.Train), e.table.Take(fold.Test)
	if h.model, err = train.fit(); err != nil {
		return h, err
	}
	if h.risks, err = h.model.Risk(test); err != nil {
		return h, err
	}
	h.plainInput, h.plain, err = train.bestColumn(test)
	return h, err
}

// bestColumn scores test by the one input that best splits the training rows:
// what an adviser could do by sorting a spreadsheet.
func (e examples) bestColumn(test *frame.Frame) (name string, risks []float64, err error) {
	leastWeight := min(3, float64(e.rarer())/20)
	stump, err := boost.XGBoost{Rounds: 1, Depth: 1, MinWeight: leastWeight}.Grow(e.table, e.target())
	if err != nil {
		return "", nil, err
	}
	name = stump.Importance().Ranked().Inputs[0]
	alone, err := e.table.Select(name, e.target())
	if err != nil {
		return "", nil, err
	}
	model, err := boost.XGBoost{Rounds: 20, Depth: 2, Rate: 0.3, MinWeight: leastWeight}.Grow(alone, e.target())
	if err != nil {
		return "", nil, err
	}
	risks, err = logOdds(model, test)
	for i, z := range risks {
		risks[i] = stats.Sigmoid(z)
	}
	return name, risks, err
}

func logOdds(model learn.Model, d *frame.Frame) ([]float64, error) {
	p, err := model.Predict(d)
	if err != nil {
		return nil, err
	}
	odds := make([]float64, d.Len())
	for i := range odds {
		row := p.Row(i)
		odds[i] = math.Log(cmp.Or(row[1], math.SmallestNonzeroFloat64)) - math.Log(cmp.Or(row[0], math.SmallestNonzeroFloat64))
	}
	return odds, nil
}

func average(lists [][]float64) []float64 {
	mean := make([]float64, len(lists[0]))
	for _, list := range lists {
		for i, v := range list {
			mean[i] += v / float64(len(lists))
		}
	}
	return mean
}
