package whatif

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
	"edmlab/pkg/dashboard"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

const (
	// mostSettings of the dials are worked out, each on up to mostExplored rows.
	mostSettings, mostExplored = 100, 10_000
	mostDials                  = 4
)

// A dial is a control with the change behind each option. Its Start changes nothing.
type dial struct {
	dashboard.Control
	changes  []change
	refusals []string // of each change by itself
}

// Explore puts a model's predictions behind a slider or menu for each of the first
// few columns that the scenarios change, and a menu of groups to split them by. A
// slider moves in steps of the scenario's own size. A scenario may also be a
// column's bare name. Subgroups are not kept: the controls change every row.
func Explore(model Model, scenarios []string, groups ...string) (*dashboard.Explorer, error) {
	about, err := model.about()
	if err != nil {
		return nil, err
	} else if about.kind != Prediction {
		return nil, errors.New("an explorer shows predictions; use Ask for causal answers")
	}
	e := exploration{model: model, about: about, bounds: limits{}, rows: sample(slice.UpTo(about.rows.Len()), mostExplored)}
	if err := e.addDials(scenarios); err != nil {
		return nil, err
	}
	controls, by := slice.Map(e.dials, func(d dial) dashboard.Control { return d.Control }), dashboard.Control{Label: "Split by"}
	for _, name := range groups[:min(len(groups), dashboard.MostViews/mostSettings)] {
		levels, err := groupsOf(about, name, e.rows)
		if err != nil {
			return nil, err
		}
		if len(levels) > 1 {
			e.groups, by.Options = append(e.groups, levels), append(by.Options, levels[0].column)
		}
	}
	if len(e.groups) > 1 {
		controls = append(controls, by)
	}
	// The views of one setting of the dials share its predictions.
	var settings sync.Map
	return dashboard.New("What if? Predictions of "+about.measure, controls, func(chosen []int) (dashboard.View, error) {
		dials, split := chosen[:len(e.dials)], 0
		if len(chosen) > len(dials) {
			split = chosen[len(dials)]
		}
		once, _ := settings.LoadOrStore(fmt.Sprint(dials), sync.OnceValues(func() ([]dashboard.View, error) { return e.views(dials) }))
		views, err := once.(func() ([]dashboard.View, error))()
		if err != nil {
			return dashboard.View{}, err
		}
		return views[min(split, len(views)-1)], nil
	})
}

type exploration struct {
	model  Model
	about  subject
	bounds limits
	rows   []int
	dials  []dial
	groups [][]group
}

func (e *exploration) addDials(scenarios []string) error {
	settings := 1
	for _, text := range scenarios {
		changes := []change{{column: columnOf(e.about.rows, text)}}
		if changes[0].column == nil {
			parsed, err := parseAll([]string{text}, e.about.rows)
			if err != nil {
				return err
			}
			changes = parsed[0].changes
		} else {
			changes[0].amount = math.NaN()
		}
		for _, c := range changes {
			name := c.column.Name()
			if e.bounds[name] != nil || !e.about.changes(name) || len(e.dials) == mostDials {
				continue
			}
			e.bounds[name] = newLimit(e.about, name)
			if d := newDial(c, e.bounds[name]); len(d.Options) > 1 && settings*len(d.Options) <= mostSettings {
				e.dials, settings = append(e.dials, d), settings*len(d.Options)
			}
		}
	}
	if len(e.dials) == 0 {
		return errors.New("an explorer needs a change to a column that the model uses")
	}
	return parallel.Try(len(e.dials), func(i int) error { return e.vet(&e.dials[i]) })
}

// vet gives each option the full check of its support, which would be too slow to
// repeat for every combination.
func (e *exploration) vet(d *dial) error {
	d.refusals = make([]string, len(d.changes))
	for option, c := range d.changes {
		if option != d.Start {
			a, err := answer(e.model, e.about, scenario{changes: []change{c}}, e.bounds, e.rows, checked)
			if err != nil {
				return err
			}
			d.refusals[option] = a.Refusal
		}
	}
	return nil
}

func newDial(c change, l *limit) dial {
	d := dial{Control: dashboard.Control{Label: c.column.Name()}}
	offer := func(label string, op operation, amount float64) {
		d.Options, d.changes = append(d.Options, label), append(d.changes, change{c.column, op, amount})
	}
	if c.column.Kind() != frame.Number || l.distinct <= 2 {
		offer("as it is", set, 0)
		values := l.common(4)
		if c.op == set && l.count(c.amount) >= fewestAlike && !slices.Contains(values, c.amount) {
			values[len(values)-1] = c.amount
		}
		for _, v := range values {
			offer(withValues(c.column, []float64{v}).Label(0)+" for everyone", set, v)
		}
		return d
	}
	op, step, unit := add, math.Abs(c.amount), ""
	switch c.op {
	case multiply:
		op, step, unit = addPercent, math.Round(1e6*math.Abs(c.amount-1))/1e4, "%"
	case addPercent:
		op, unit = addPercent, "%"
	}
	// A step as long as the whole range would leave the slider with no number to show.
	if low, high := l.usual(); c.op == set || c.op >= atLeast || step == 0 || op == add && step >= high-low {
		op, step, unit = add, l.step(), ""
	}
	d.Slider, d.Start = true, 2
	for _, steps := range []float64{-2, -1, 0, 1, 2} {
		offer(fmt.Sprintf("%+g%s", tidy(steps*step), unit), op, tidy(steps*step))
	}
	d.Options[d.Start] = "as it is"
	return d
}

// Nudge makes up a scenario for a demonstration: the first small change, to a number
// with many values, that the data support. It returns none if there is no such change.
func Nudge(model Model) ([]string, error) {
	about, err := model.about()
	if err != nil {
		return nil, err
	}
	for _, name := range about.inputs {
		column, l := columnOf(about.rows, name), newLimit(about, name)
		if column.Kind() != frame.Number || l.distinct <= mostLevels {
			continue
		}
		signs := map[operation]string{add: "+", atMost: "<="}
		for _, c := range []change{{column, add, l.step()}, {column, atMost, l.snap(l.sorted[len(l.sorted)/2])}} {
			a, err := answer(model, about, scenario{changes: []change{c}}, limits{name: l}, slice.UpTo(about.rows.Len()), checked)
			if err != nil {
				return nil, err
			} else if a.Refusal == "" {
				return []string{name + signs[c.op] + frame.FormatNumber(c.amount)}, nil
			}
		}
	}
	return nil, nil
}

// step is a round number near a third of a standard deviation, or the gap between
// the usual values if that is more, as with credits that come in thirties.
func (l *limit) step() float64 {
	third := stat.StdDev(l.sorted, nil) / 3
	unit := math.Pow10(int(math.Floor(math.Log10(third))))
	step := max(tidy(unit*math.Round(third/unit)), indicator(l.whole))
	usual, covered, gap := l.common(5), 0, math.Inf(1)
	for i, v := range usual {
		if covered += l.count(v); i > 0 {
			gap = min(gap, tidy(v-usual[i-1]))
		}
	}
	if len(usual) > 2 && 4*covered > 3*len(l.sorted) {
		return max(step, gap)
	}
	return step
}

// views has a view for each way of splitting, or one for all.
func (e *exploration) views(chosen []int) ([]dashboard.View, error) {
	var s scenario
	refused := ""
	for i, d := range e.dials {
		if chosen[i] != d.Start {
			s.changes, refused = append(s.changes, d.changes[chosen[i]]), cmp.Or(refused, d.refusals[chosen[i]])
		}
	}
	a, err := answer(e.model, e.about, s, e.bounds, e.rows, quick)
	if refused = cmp.Or(refused, a.Refusal); err != nil || refused != "" {
		return []dashboard.View{{Headline: "No number, because " + refused + "."}}, err
	}
	overall := dashboard.View{Headline: "As things are, " + e.about.measure + " is " + e.about.show(a.Before) + ".", People: cmp.Or(a.Changed, a.Rows)}
	if math.IsNaN(a.Before) {
		overall.Headline = "Nothing is changed."
	}
	if a.Changed > 0 {
		a.Rows = e.about.rows.Len() // a sample's shares are counted out over everyone
		result := a.result()
		overall.Headline = strings.ToUpper(result[:1]) + result[1:] + "."
		overall.Note = strings.Join(a.Notes, " ") + " "
	}
	overall.Note += "These are predictions, not effects. A tick marks each value as it is."
	if len(e.rows) < e.about.rows.Len() {
		overall.Note += fmt.Sprintf(" They rest on a random %d of the %d rows.", len(e.rows), e.about.rows.Len())
	}
	overall.Bars = []dashboard.Bar{e.bar("All", a.Impact, overall.People)}
	views := slices.Repeat([]dashboard.View{overall}, max(1, len(e.groups)))
	for i, groups := range e.groups {
		for _, g := range groups {
			estimate, err := a.comparison.over(g.rows)
			if err != nil {
				return nil, err
			}
			_, people := g.people(a.moved)
			views[i].Bars = append(slices.Clip(views[i].Bars), e.bar(g.String(), estimate, people))
		}
	}
	return views, nil
}

func (e *exploration) bar(label string, estimate Impact, people int) dashboard.Bar {
	if math.IsNaN(estimate.Before) {
		return dashboard.Bar{Label: label, Value: estimate.Effect, Text: fmt.Sprintf("%+.3g", estimate.Effect), Marks: []float64{0}, People: people}
	}
	after := estimate.Before + estimate.Effect
	text := e.about.show(after)
	if before := e.about.show(estimate.Before); before != text {
		text = before + " → " + text
	}
	return dashboard.Bar{Label: label, Value: after, Text: text, Marks: []float64{estimate.Before}, People: people}
}
