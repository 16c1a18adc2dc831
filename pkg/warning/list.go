package warning

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/chart"
	"edmlab/pkg/explain"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

const (
	mostReasons  = 3
	defaultCalls = 100
)

// List ranks students by risk. [List.Table] names individuals; all else is a summary.
type List struct {
	Risks []float64 // in the order of the rows that were ranked
	// Calls is how many students are marked to be called.
	Calls int
	// Notes says what was odd about the rows, and quotes none of them.
	Notes []string

	model             *Model
	ids, outcome      *frame.Column
	raising, lowering []string
	weights           []float64 // each input's mean absolute Shapley value
	order             []int     // the rows, highest risk first
	queue             []int     // of those, each open student's first
	current           *frame.Frame
	dropped           []input // columns that had changed too much to be inputs
	trial             *trial  // nil without the study
	about             string
}

// Rank scores the rows of d, and marks the students with the highest risks to be
// called. calls of 0 means 100, or a fifth of a short list. An input that is
// absent from d, not filled in or on another scale is an error.
func (m *Model) Rank(d *frame.Frame, calls int) (*List, error) {
	if d.Len() == 0 {
		return nil, errNoRows
	}
	notes, err := m.check(d)
	if err != nil {
		return nil, err
	}
	l, err := m.newList(d)
	if err != nil {
		return nil, err
	}
	l.current, l.Notes = d, slices.Concat(d.Notes(), notes, l.Notes)
	if err := l.score(m, d, slice.UpTo(d.Len())); err != nil {
		return nil, err
	}
	return l, l.finish(calls, func(int) bool { return true })
}

// check refuses inputs that have lost their meaning, and notes new categories.
func (m *Model) check(d *frame.Frame) (notes []string, err error) {
	for _, in := range m.inputs {
		why, err := in.unusable(d, m.pastNames)
		if err != nil {
			return nil, err
		}
		given, _ := d.Col(in.Name)
		// One new value for everyone, such as the year's rate of unemployment, leaves the order sound.
		if why != "" && (why != unlikeThePast || given.Distinct() > 1) {
			return nil, fmt.Errorf("the model needs column %q, but %s. Correct the file, or set file in place of model to fit a new model without that column", in.Name, why)
		}
		conformed, _ := in.conform(given) // unusable has met any error
		if rows := in.strange(given, conformed); rows > 0 && in.Kind == frame.Category {
			notes = append(notes, fmt.Sprintf("Column %q has categories that no past student had, which count as empty (rows: %d).", in.Name, rows))
		} else if 4*rows > d.Len() {
			notes = append(notes, fmt.Sprintf("Column %q has values beyond the past students' range, which count as the end of it (rows: %d).", in.Name, rows))
		}
	}
	return notes, nil
}

// Rank is [Model.Rank], with the held-out results at hand for [List.Capacity].
// If current is nil it ranks the past table itself: a row with an outcome by the
// model of its fold, and any other by the final model. Where many rows have no
// outcome, only they are marked to be called.
func (s *Study) Rank(current *frame.Frame, calls int) (l *List, err error) {
	if current == nil {
		l, err = s.rankPast(calls)
	} else if l, err = s.Model.Rank(current, calls); err == nil {
		l.noteOverlap(s)
	}
	if err != nil {
		return nil, err
	}
	l.trial = &s.trials[len(s.trials)-1]
	for _, name := range s.Without(Unavailable) {
		past, _ := s.Rows.Col(name)
		if l.current != nil && l.current.Has(name) {
			l.dropped = append(l.dropped, describe(past))
		}
	}
	return l, nil
}

func (s *Study) rankPast(calls int) (*List, error) {
	r := s.records
	l, err := s.Model.newList(r.all)
	if err != nil {
		return nil, err
	}
	byModel := make([][]int, len(s.FoldModels))
	for i, fold := range s.Fold {
		byModel[fold] = append(byModel[fold], r.known[i])
	}
	byModel = append(byModel, r.waiting)
	for i, model := range append(slices.Clip(s.FoldModels), s.Model) {
		if err := l.score(model, r.all, byModel[i]); err != nil {
			return nil, err
		}
	}
	outcome, _ := r.all.Col(r.outcome)
	l.outcome, l.current = outcome.Named("outcome"), r.waitingCohort()
	l.about = "A row with an outcome has the risk given by a model that never saw that student."
	if l.current != nil {
		l.about += " Only students with no outcome yet are marked to be called."
	}
	return l, l.finish(calls, func(row int) bool { return l.current == nil || r.open[row] })
}

func (m *Model) newList(d *frame.Frame) (*List, error) {
	n := d.Len()
	l := &List{model: m, Risks: make([]float64, n), raising: make([]string, n), lowering: make([]string, n), weights: make([]float64, len(m.inputs))}
	ids, err := d.Col(m.id)
	switch {
	case m.id != "" && err == nil:
		l.ids = ids.AsText().Named("id")
		if gaps := ids.MissingCount(); gaps > 0 {
			l.Notes = append(l.Notes, fmt.Sprintf("%d rows have no %s: find them by the column \"row\".", gaps, m.id))
		}
	case m.needsID:
		return nil, fmt.Errorf("id: the file to score has %w", err)
	default:
		l.ids = frame.Ints("id", slice.Span(1, n+1))
		l.Notes = append(l.Notes, "No column names the students, so id counts the file's rows from 1, below its header.")
	}
	return l, nil
}

// score fills in some rows, a batch at a time to bound the Shapley values held.
func (l *List) score(m *Model, d *frame.Frame, rows []int) error {
	const batch = 16_384
	inputs, err := d.Select(m.Inputs()...)
	if err != nil {
		return err
	}
	for rows := range slices.Chunk(rows, batch) {
		part := inputs.Take(rows)
		risks, riskErr := m.Risk(part)
		shares, sharesErr := m.Contributions(part, AtRisk)
		shown, shownErr := m.asShown(part)
		if err := cmp.Or(riskErr, sharesErr, shownErr); err != nil {
			return err
		}
		raising, lowering, err := m.typical.Reasons(shares, shown, mostReasons)
		if err != nil {
			return err
		}
		floats.AddScaled(l.weights, ratio(len(rows), len(l.Risks)), explain.Importance(shares).Values)
		for i, row := range rows {
			l.Risks[row], l.raising[row], l.lowering[row] = risks[i], cmp.Or(raising[i], "nothing stands out"), lowering[i]
		}
	}
	return nil
}

// asShown returns the inputs in the past's spelling, with new categories and
// extreme numbers as the student has them.
func (m *Model) asShown(d *frame.Frame) (_ *frame.Frame, err error) {
	columns := slices.Clone(d.Columns())
	for j, in := range m.inputs {
		if in.Kind == frame.Category {
			columns[j] = in.respelt(columns[j].AsCategory()).Named(in.Name)
		} else if columns[j], err = in.conform(columns[j]); err != nil {
			return nil, err
		}
	}
	return frame.New(columns...)
}

func (l *List) finish(calls int, open func(row int) bool) error {
	if calls < 0 {
		return fmt.Errorf("capacity is %d: give the number of students who can be called", calls)
	}
	l.order = slice.UpTo(len(l.Risks))
	slices.SortFunc(l.order, func(a, b int) int { return cmp.Or(cmp.Compare(l.Risks[b], l.Risks[a]), a-b) })
	students, distinct := l.ids.Ranks()
	queued, repeats := make([]bool, distinct), 0
	for _, row := range l.order {
		switch student := students[row]; {
		case !open(row):
		case student >= 0 && queued[student]:
			repeats++
		default:
			if l.queue = append(l.queue, row); student >= 0 {
				queued[student] = true
			}
		}
	}
	if repeats > 0 {
		l.Notes = append(l.Notes, fmt.Sprintf("%d rows repeat a student. All are listed, and a student is called once, for the highest of their risks.", repeats))
	}
	l.Calls = min(len(l.queue), cmp.Or(calls, min(defaultCalls, max(leastStep, len(l.queue)/5))))
	return nil
}

// noteOverlap tells of students whom the model has learned from.
func (l *List) noteOverlap(s *Study) {
	past, err := s.Rows.Col(s.Model.id)
	if s.Model.id == "" || err != nil || l.ids.Kind() != frame.Text {
		return
	}
	seen, both := map[string]bool{}, 0
	for _, id := range past.Labels() {
		seen[id] = id != ""
	}
	for _, row := range l.queue {
		if seen[l.ids.Label(row)] {
			both++
		}
	}
	if both > 0 {
		l.Notes = append(l.Notes, fmt.Sprintf("%d of these students are also among the past ones. If the rows are the same, their risks reflect their known outcomes: leave score unset to rank past students fairly.", both))
	}
}

// Table lists every row, highest risk first: id, risk, reasons, whether to call,
// what lowers the risk, the row's place in its file and any known outcome.
func (l *List) Table() *frame.Frame {
	called := make([]bool, len(l.Risks))
	for _, row := range l.queue[:l.Calls] {
		called[row] = true
	}
	marks := make([]string, len(called))
	for row := range marks {
		marks[row] = yesOrNo(called[row])
	}
	columns := append(l.leadingColumns(), frame.Categories("call", marks), frame.Texts("in their favour", l.lowering), frame.Ints("row", slice.Span(1, len(l.Risks)+1)))
	if l.outcome != nil {
		columns = append(columns, l.outcome)
	}
	table, _ := frame.New(columns...) // the names differ and the lengths agree
	title := "Students by risk (confidential)"
	if l.model.cautions != nil {
		title += ": the model is in doubt, see the notes at the foot"
	}
	return table.Take(l.order).Titled(title).Noted(l.model.about, l.about,
		"Reasons are what most moved the model's answer, beside what was typical of past students. They are not causes.").Noted(slices.Concat(l.model.cautions, l.Notes)...)
}

// Top returns the id, risk and reasons of the first n students to be called.
func (l *List) Top(n int) *frame.Frame {
	top, _ := frame.New(l.leadingColumns()...) // the names differ and the lengths agree
	return top.Take(l.queue[:max(0, min(n, len(l.queue)))]).Titled("The top of the list")
}

func (l *List) leadingColumns() []*frame.Column {
	return []*frame.Column{l.ids, frame.Numbers("risk", l.Risks).AsShare(), frame.Texts("reasons", l.raising)}
}

// Importance ranks the inputs by their mean absolute Shapley value.
func (l *List) Importance() learn.Importance {
	return learn.Importance{Measure: "mean shift in the log odds", Inputs: l.model.Inputs(), Values: l.weights}.Ranked()
}

// ImportancePlot draws how far each input moves the listed students' risks.
func (l *List) ImportancePlot() *chart.Figure {
	const mostShown = 15
	rows := len(l.Risks)
	ranked := l.Importance()
	shown := min(mostShown, len(ranked.Inputs))
	bars := chart.Bar(ranked.Inputs[:shown], ranked.Values[:shown])
	bars.Horizontal, bars.Series[0].Counts = true, slices.Repeat([]int{rows}, shown)
	figure := chart.New("What the risks rest on", "Mean shift in the log odds, up or down", "", bars)
	if shown < len(ranked.Inputs) {
		return figure.Noted(fmt.Sprintf("The first %d of %d inputs.", shown, len(ranked.Inputs)))
	}
	return figure
}
