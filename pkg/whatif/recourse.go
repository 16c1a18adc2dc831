package whatif

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

const (
	mostLevers = 8
	// mostAtOnce is the most columns that one student is asked to change.
	mostAtOnce = 3
	// A student's steps are made coarser until there are at most mostTried combinations.
	finestSteps, mostTried = 20, 2000
	// mostTriedInAll bounds the time of a search for every student.
	mostTriedInAll = 2000 * mostTried
	noPlan         = "no feasible change is enough"
)

// Recourse finds the smallest feasible changes that bring a student's predicted
// risk under a threshold. Size is the sum of the moves in standard deviations; a
// change of category counts as two.
type Recourse struct {
	model     *RiskModel
	levers    []lever
	threshold float64
}

// Recourse prepares a search over the changeable columns, and no others. Each is
// the furthest change allowed, such as "absences-5", "units+2" or "debtor=no", or
// a bare name for any usual value. A protected column is an error.
func (m *RiskModel) Recourse(threshold float64, changeable ...string) (*Recourse, error) {
	if !(threshold > 0 && threshold < 1) {
		return nil, fmt.Errorf("the threshold is a risk between 0 and 1, such as 0.5, and not %g", threshold)
	} else if len(changeable) == 0 || len(changeable) > mostLevers {
		return nil, fmt.Errorf("name 1 to %d changeable columns, and not %d", mostLevers, len(changeable))
	}
	r := &Recourse{model: m, threshold: threshold}
	for _, text := range changeable {
		l, err := m.newLever(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("changeable %q: %w", text, err)
		} else if slices.ContainsFunc(r.levers, func(other lever) bool { return other.column == l.column }) {
			return nil, fmt.Errorf("changeable names %q twice", l.column.Name())
		}
		r.levers = append(r.levers, l)
	}
	return r, nil
}

// Plan is the result of the search for one student.
type Plan struct {
	Row     int // of the study's Rows
	Risk    float64
	Found   bool
	NewRisk float64  // if not Found, the lowest within reach
	Changes []string // such as "absences from 9 to 6"; none if the risk is low already
	Columns []string // of Changes
	Size    float64
}

// For searches for the student in one row of the study's Rows. It tries the
// combinations of up to three moves, smallest first.
func (r *Recourse) For(row int) (Plan, error) {
	risks := r.model.study.Risks
	if row < 0 || row >= len(risks) {
		return Plan{}, fmt.Errorf("there is no row %d: the study has %d, counted from 0", row, len(risks))
	}
	plan := Plan{Row: row, Risk: risks[row], NewRisk: risks[row], Found: risks[row] < r.threshold}
	if plan.Found {
		return plan, nil
	}
	for batch := range slices.Chunk(r.candidates(row), 200) {
		tried, err := r.try(row, batch)
		if err != nil {
			return plan, err
		}
		i := slices.IndexFunc(tried, func(risk float64) bool { return risk < r.threshold })
		if i < 0 {
			plan.NewRisk = min(plan.NewRisk, slices.Min(tried))
			continue
		}
		plan.Found, plan.NewRisk, plan.Size = true, tried[i], size(batch[i])
		for _, m := range batch[i] {
			l := r.levers[m.lever]
			plan.Changes, plan.Columns = append(plan.Changes, l.describe(row, m.value)), append(plan.Columns, l.column.Name())
		}
		break
	}
	return plan, nil
}

func size(moves []move) (sum float64) {
	for _, m := range moves {
		sum += m.cost
	}
	return sum
}

func (r *Recourse) candidates(row int) [][]move {
	options := make([][]move, len(r.levers))
	for steps := finestSteps; steps > 0; steps = steps * 2 / 3 {
		ways := [mostAtOnce + 1]int{1} // by the number of moves
		for i, l := range r.levers {
			options[i] = l.moves(i, row, steps)
			for k := mostAtOnce; k > 0; k-- {
				ways[k] += ways[k-1] * len(options[i])
			}
		}
		if ways[1]+ways[2]+ways[3] <= mostTried {
			break
		}
	}
	combinations := [][]move{nil}
	for _, moves := range options {
		for _, earlier := range combinations {
			for i := 0; i < len(moves) && len(earlier) < mostAtOnce; i++ {
				combinations = append(combinations, append(slices.Clip(earlier), moves[i]))
			}
		}
	}
	combinations = slices.DeleteFunc(combinations[1:], r.crossesTie)
	slices.SortStableFunc(combinations, func(a, b []move) int { return cmp.Compare(size(a), size(b)) })
	return combinations
}

// crossesTie reports whether two moves, each feasible alone, pass each other.
func (r *Recourse) crossesTie(moves []move) bool {
	for _, a := range moves {
		for _, b := range moves {
			if a.value > b.value && slices.Contains(r.levers[a.lever].limit.high.columns, r.levers[b.lever].column.Name()) {
				return true
			}
		}
	}
	return false
}

func (r *Recourse) try(row int, candidates [][]move) ([]float64, error) {
	values := slice.Map(r.levers, func(l lever) []float64 { return slices.Repeat(l.values[row:row+1], len(candidates)) })
	for i, moves := range candidates {
		for _, m := range moves {
			values[m.lever][i] = m.value
		}
	}
	columns := make([]*frame.Column, len(r.levers))
	for i, l := range r.levers {
		columns[i] = withValues(l.column, values[i])
	}
	return r.model.riskWith(slices.Repeat([]int{row}, len(candidates)), columns...)
}

// Plans holds the plans of the students at or over the threshold: first those
// for whom one was found, and within that from the highest risk down.
type Plans struct {
	Each []Plan
	Over int // students at or over the threshold

	recourse *Recourse
}

// All searches for every student at or over the threshold. If that would take over
// four million predictions, it takes the highest risks: never fewer than 2,000.
func (r *Recourse) All() (*Plans, error) {
	risks := r.model.study.Risks
	rows := slices.DeleteFunc(slice.UpTo(len(risks)), func(row int) bool { return risks[row] < r.threshold })
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(risks[b], risks[a]) })
	tried := 1
	for _, row := range sample(rows, 50) {
		tried = max(tried, len(r.candidates(row)))
	}
	p := &Plans{Each: make([]Plan, min(mostTriedInAll/tried, len(rows))), Over: len(rows), recourse: r}
	err := parallel.Try(len(p.Each), func(i int) (err error) {
		p.Each[i], err = r.For(rows[i])
		return err
	})
	slices.SortStableFunc(p.Each, func(a, b Plan) int { return count(b.Found) - count(a.Found) })
	return p, err
}

// List has the columns id, risk, new risk, changes and row, which tells apart the
// rows of one student. It lists individuals.
func (p *Plans) List() (*frame.Frame, error) {
	rows := slice.Map(p.Each, func(plan Plan) int { return plan.Row })
	list, err := frame.New(
		p.recourse.model.study.IDs().Take(rows).Named("id"),
		frame.Numbers("risk", slice.Map(p.Each, func(plan Plan) float64 { return plan.Risk })).AsShare(),
		frame.Numbers("new risk", slice.Map(p.Each, func(plan Plan) float64 { return plan.NewRisk })).AsShare(),
		frame.Texts("changes", slice.Map(p.Each, func(plan Plan) string { return cmp.Or(strings.Join(plan.Changes, "; "), noPlan) })),
		p.recourse.model.study.RowNumbers().Take(rows))
	if err != nil {
		return nil, err
	}
	return list.Titled(p.title()).Noted(p.notes()...).Noted("Where no change is enough, the new risk is the lowest within reach."), nil
}

// Summary counts the students by the columns that they would have to change.
func (p *Plans) Summary() *frame.Frame {
	byColumns := map[string][]int{}
	names := slice.Map(p.Each, func(plan Plan) string { return cmp.Or(strings.Join(plan.Columns, " + "), noPlan) })
	for i, name := range names {
		byColumns[name] = append(byColumns[name], i)
	}
	names = distinct(names)
	slices.SortStableFunc(names, func(a, b string) int { return len(byColumns[b]) - len(byColumns[a]) })
	before, after := slice.Map(p.Each, func(plan Plan) float64 { return plan.Risk }), slice.Map(p.Each, func(plan Plan) float64 { return plan.NewRisk })
	rows := frame.Rows("columns to change", "students", "mean risk", "mean new risk")
	for _, name := range names {
		rows.Add(name, len(byColumns[name]), meanOver(before, byColumns[name]), meanOver(after, byColumns[name]))
	}
	return rows.Table(p.title()).Counting("students").Noted(p.notes()...)
}

func (p *Plans) title() string {
	return fmt.Sprintf("The smallest changes that bring a risk under %g%%", math.Round(1000*p.recourse.threshold)/10)
}

func (p *Plans) notes() []string {
	notes := []string{"These changes lower the prediction. They need not lower the student's real chance."}
	if p.Over > len(p.Each) {
		notes = append(notes, fmt.Sprintf("For the %d highest risks, of %d at or over the threshold.", len(p.Each), p.Over))
	}
	return notes
}
