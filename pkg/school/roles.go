// Package school makes sense of a table with a row for each pupil. [Roles.Read]
// works out, or is told, which columns are marks, absences and background, and
// who failed; [Records.Indicators] sets the results against targets.
package school

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Roles says what the columns are. Whatever is left empty is worked out from
// names (English, Portuguese or Spanish) and values.
type Roles struct {
	ID string
	// Outcome is a column of results, or a final mark. Without one, a pupil
	// fails with any mark under the pass mark.
	Outcome  string
	Fail     []string // the values of Outcome that mean failing
	PassMark float64  // 0 means 3 out of 5, 5 out of 10, 10 out of 20, or 60 out of 100
	Marks    []string
	Absences []string
	Topics   []string // for other columns, as "column=topic"
	Ignore   []string
}

type role struct {
	topic Topic
	why   string
}

// A reader gives each column of a frame its role.
type reader struct {
	Roles
	d           *frame.Frame
	roles       map[string]role
	id, outcome *frame.Column
}

const (
	told          = "as told"
	anotherResult = "another result, which would give the outcome away"
)

// Read sorts out the columns, and says how in [Records.Table]. A pupil with
// several rows keeps the last that has an outcome: counting them all would
// overstate every test, and let one pupil pass for a group of five.
func (roles Roles) Read(d *frame.Frame) (*Records, error) {
	records, err := roles.read(d)
	if err != nil || records.ID == nil {
		return records, err
	}
	rows := records.lastRows()
	if len(rows) == d.Len() {
		return records, nil
	}
	roles.ID = records.ID.Name()
	if records, err = roles.read(d.Take(rows)); err != nil {
		return nil, err
	}
	records.Repeats = fmt.Sprintf("“%s” repeats, so each pupil counts once, by their last row with an outcome; other rows left out: %d of %d.", roles.ID, d.Len()-len(rows), d.Len())
	return records, nil
}

func (s *Records) lastRows() (rows []int) {
	ids, count := s.ID.Ranks()
	last, status := slices.Repeat([]int{-1}, count), s.column(s.Status)
	for row, id := range ids {
		if id >= 0 && (last[id] < 0 || !status.Missing(row) || status.Missing(last[id])) {
			last[id] = row
		}
	}
	for row, id := range ids {
		if id < 0 || last[id] == row {
			rows = append(rows, row)
		}
	}
	return rows
}

func (roles Roles) read(d *frame.Frame) (*Records, error) {
	if d.Len() == 0 {
		return nil, errors.New("the table has no pupils")
	}
	if !(roles.PassMark >= 0) {
		return nil, fmt.Errorf("the pass mark is %v; give a positive number, or 0 to go by the marks' scale", roles.PassMark)
	}
	r := &reader{Roles: roles, d: d, roles: map[string]role{}}
	if err := r.obey(); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.findOutcome(), r.readNames()); err != nil {
		return nil, err
	}
	if len(r.Marks) == 0 {
		if err := r.findMarksByValue(); err != nil {
			return nil, err
		}
	}
	records := &Records{ID: r.id, roles: r.roles, order: d.Names(), Marks: r.named(Mark), Absences: r.named(Absences)}
	if err := records.derive(r); err != nil {
		return nil, err
	}
	return records, r.screen(records)
}

func (r *reader) named(topic Topic) []string {
	return slices.DeleteFunc(r.d.Names(), func(name string) bool { return r.roles[name].topic != topic })
}

// obey records the roles that were given.
func (r *reader) obey() (err error) {
	type order struct {
		names []string
		role
	}
	orders := []order{{r.Marks, role{Mark, told}}, {r.Absences, role{Absences, told}}, {r.Ignore, role{unused, "ignored, as told"}}}
	for _, entry := range r.Topics {
		at := strings.LastIndex(entry, "=")
		if at < 0 {
			return fmt.Errorf("topic %q should read column=topic", entry)
		}
		i, err := frame.Find("topic", topicNames(), entry[at+1:])
		if err != nil {
			return err
		}
		orders = append(orders, order{[]string{entry[:at]}, role{Topic(topicNames()[i]), told}})
	}
	if r.ID != "" {
		if r.id, err = r.d.Col(r.ID); err != nil {
			return fmt.Errorf("id: %w", err)
		}
		r.roles[r.id.Name()] = role{unused, "identifies the pupil"}
	}
	for _, o := range orders {
		columns, err := r.d.Cols(o.names...)
		if err != nil {
			return err
		}
		for _, c := range columns {
			if earlier, taken := r.roles[c.Name()]; taken && earlier.topic != o.topic {
				return fmt.Errorf("column %q is given two roles: %s and %s", c.Name(), earlier.topic, o.topic)
			}
			if o.topic == Mark || o.topic == Absences {
				if c, err = c.AsNumber(); err != nil {
					return err
				}
				if r.d, err = r.d.With(c); err != nil {
					return err
				}
			}
			r.roles[c.Name()] = o.role
		}
	}
	if r.Outcome != "" {
		if r.outcome, err = r.d.Col(r.Outcome); err != nil {
			return fmt.Errorf("outcome: %w", err)
		}
		if given, taken := r.roles[r.outcome.Name()]; taken && given.topic != Mark {
			return fmt.Errorf("column %q is the outcome, so it can have no other role", r.outcome.Name())
		}
	}
	return nil
}

// namedAsResult reports whether a name speaks of the pupil's passing or failing this year.
func namedAsResult(name string) bool {
	return says(resultWords, name) && !says(pastWords+"|"+parentWords, name)
}

// holdsResults reports whether a column says who passed, by its values or as a yes or no.
func holdsResults(c *frame.Column) bool {
	if c.Distinct() > 6 || says(pastWords, c.Name()) {
		return false
	}
	_, levels := c.Factor()
	has := func(pattern string) bool {
		return slices.ContainsFunc(levels, func(level string) bool { return says(pattern, level) })
	}
	return has(failWords) && has(passWords) || namedAsResult(c.Name()) && !slices.ContainsFunc(levels, func(level string) bool {
		_, yesOrNo := frame.Truth(level)
		return !yesOrNo
	}) && len(levels) > 0
}

// findOutcome looks, if need be, for the column of passes and fails.
func (r *reader) findOutcome() error {
	var all, final []string
	for _, c := range r.d.Columns() {
		if _, taken := r.roles[c.Name()]; r.outcome == nil && !taken && holdsResults(c) {
			if all = append(all, c.Name()); says(finalWords, c.Name()) {
				final = append(final, c.Name())
			}
		}
	}
	switch {
	case len(final) == 1:
		r.outcome, _ = r.d.Col(final[0])
	case len(all) == 1:
		r.outcome, _ = r.d.Col(all[0])
	case len(all) > 1:
		return fmt.Errorf("several columns say who passed (%s); name one of them as the outcome", strings.Join(all, ", "))
	}
	switch {
	case r.outcome == nil:
	case r.outcome.Kind() == frame.Number && len(r.Fail) == 0 && r.outcome.Distinct() > 2:
		r.roles[r.outcome.Name()] = role{Mark, "the outcome"}
	default:
		r.roles[r.outcome.Name()] = role{unused, "the outcome"}
	}
	return nil
}

func (r *reader) readNames() (err error) {
	for _, c := range r.d.Columns() {
		if _, taken := r.roles[c.Name()]; !taken {
			r.roles[c.Name()] = r.byName(c)
		}
		// Job 7 is not more than job 3. Two codes can stay a number, and be correlated.
		// Nor is a qualification above 25 a count of years.
		topic := r.roles[c.Name()].topic
		coded := topic.Nominal() || topic == ParentEducation && slices.ContainsFunc(c.Floats(), func(v float64) bool { return v > 25 })
		if coded && c.Kind() == frame.Number && c.Distinct() > 2 {
			if r.d, err = r.d.With(c.AsCategory()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) byName(c *frame.Column) role {
	topic, name := topicOf(c.Name()), frame.Fold(c.Name())
	// Brazilian records pair a subject's mark (nota) and absences (faltas): NMA, FMA.
	paired := len(name) > 2 && len(name) < 6 && r.d.Has("n"+name[1:]) && r.d.Has("f"+name[1:])
	switch {
	case paired && name[0] == 'n':
		topic = Mark
	case paired && name[0] == 'f', name == "ftt", name == "fpe":
		topic = Absences
	}
	total := func(name string) bool { return says(`\b(total|tot|percent\w*|pct|rate|ftt|fpe)\b`, name) }
	switch {
	case c.Kind() == frame.Date || topic == unused:
		return role{unused, "a name, date, address or comment, which could single a pupil out"}
	case namedAsResult(c.Name()) || holdsResults(c):
		return role{unused, anotherResult}
	case topic == Mark && len(r.Marks) > 0, topic == Absences && len(r.Absences) > 0:
		return role{unused, "named like " + string(topic) + ", but not among those given"}
	case (topic == Mark || topic == Absences) && c.Kind() != frame.Number:
		return role{unused, "named like " + string(topic) + ", but not numbers"}
	case c.Distinct() < 2 && topic != Other:
		return role{unused, string(eval.Constant)}
	case topic == Absences && total(c.Name()) && slices.ContainsFunc(r.d.Names(), func(other string) bool {
		return !total(other) && (topicOf(other) == Absences || len(name) == 3 && len(other) == 3 && frame.Fold(other)[0] == 'f')
	}):
		return role{unused, "a total of the other absences"}
	case topic == Other:
		return role{Other, "no known name"}
	}
	return role{topic, "by its name"}
}

// scaleOf returns the top of the usual scale that holds a column, or 0.
func scaleOf(c *frame.Column) float64 {
	low, high := math.Inf(1), 0.0
	for _, v := range c.Floats() {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	for _, top := range []float64{5, 10, 20, 100} {
		if low >= 0 && high <= top {
			return top
		}
	}
	return 0
}

// findMarksByValue takes for marks the unknown columns that lie in the upper
// part of a marking scale and rise with another such column.
func (r *reader) findMarksByValue() error {
	var candidates []string
	scales := map[string]float64{}
	for _, c := range r.d.Columns() {
		role := r.roles[c.Name()]
		if c.Kind() != frame.Number || role.topic != Mark && (role.topic != Other || role.why == told) {
			continue
		}
		if top := scaleOf(c); top > 0 && c.Distinct() > 6 && frame.SortedQuantile(c.Sorted(), 0.5) >= 0.4*top {
			candidates, scales[c.Name()] = append(candidates, c.Name()), top
		}
	}
	if !slices.ContainsFunc(candidates, func(name string) bool { return r.roles[name].topic == Other }) {
		return nil
	}
	matrix, err := stats.Correlate(r.d, stats.Pearson, candidates...)
	if err != nil {
		return err
	}
	for _, pair := range matrix.Pairs {
		for _, name := range []string{pair.A, pair.B} {
			if pair.R >= 0.4 && pair.Q < 0.01 && scales[pair.A] == scales[pair.B] && r.roles[name].topic == Other {
				r.roles[name] = role{Mark, "by its values"}
			}
		}
	}
	return nil
}

// screen sets aside the background columns that identify pupils, never vary or
// give the outcome away, and lists what is left.
func (r *reader) screen(records *Records) error {
	background := func() []string {
		return slices.DeleteFunc(r.d.Names(), func(name string) bool { return slices.Contains([]Topic{Mark, Absences, unused}, r.roles[name].topic) })
	}
	// The screen needs two classes and one column that passes, whatever the school is like.
	const filler = "\x00filler"
	halves := make([]int32, r.d.Len())
	for i := range halves {
		halves[i] = int32(i % 2)
	}
	// Shuffled, since a column that cycles, such as a seat number, would seem to follow them.
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(halves), func(i, j int) { halves[i], halves[j] = halves[j], halves[i] })
	d, err := records.Pupils.With(frame.Coded(filler, halves, []string{"0", "1"}))
	if err != nil {
		return err
	}
	if records.Passed > 0 && records.Failed > 0 {
		d, _, err = d.Complete(records.Status)
	} else {
		d, err = d.With(frame.Coded(records.Status, halves, []string{Pass, Fail}))
	}
	if err != nil {
		return err
	}
	if d, err = d.Select(append(background(), filler, records.Status)...); err != nil {
		return err
	}
	screening, err := eval.Screen{Keep: []string{filler}}.Run(d, records.Status)
	if err != nil {
		return err
	}
	for _, f := range screening.Findings {
		// A column of known meaning is neither an identifier nor a giveaway.
		if role := r.roles[f.Column]; !f.Kept && role.why != told && (role.topic == Other || f.Flaw == eval.Constant) {
			r.roles[f.Column] = setAside(f.Flaw)
			if c, _ := r.d.Col(f.Column); f.Flaw == eval.Identifier && r.id == nil && namesPupils(c, f.Column == screening.Group, records.ID == nil) {
				records.ID = c
			}
		}
	}
	records.Background = background()
	for _, c := range r.d.Columns() {
		role := r.roles[c.Name()]
		if c.Kind() == frame.Number && c.MissingCount() < c.Len() && (role.topic != unused || slices.Contains([]string{anotherResult, string(eval.Giveaway), string(eval.Constant)}, role.why)) {
			records.Numbers = append(records.Numbers, c.Name())
		}
	}
	return nil
}

// namesPupils reports whether an identifier should be taken for the pupils'. One
// that repeats must be a person's, by the screen, and one of names must repeat
// more than namesakes would.
func namesPupils(c *frame.Column, personRepeats, first bool) bool {
	present := c.Len() - c.MissingCount()
	switch {
	case says(`\b(teacher|profes|tutor|famil|household|class|school|district|course|group)|`+parentWords, c.Name()):
		return false
	case c.Distinct() == present:
		return first
	}
	return personRepeats && (!says(`\b(name|nombre|nome)\b`, c.Name()) || 10*c.Distinct() < 9*present)
}

func setAside(flaw eval.Flaw) role { return role{unused, string(flaw)} }
