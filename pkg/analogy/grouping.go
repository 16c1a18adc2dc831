package analogy

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// side says where a unit lies against the mean. A published table may list a
// unit on both sides; zero is unknown.
type side uint8

const (
	below side = 1 << iota
	above
	both = below | above
)

func (s side) String() string { return []string{"", "below", "above", "both"}[s] }

// Grouping classes units as above or below the mean, on the outcome and on each
// cause. A higher outcome is taken to be better.
type Grouping struct {
	Units   []string
	Columns Columns

	outcome []side
	causes  [][]side
	helps   []bool // whether more of each cause is favourable
}

// Grouping compares each unit's mean over the periods with the mean of those
// means. A unit exactly on the mean counts as below.
func (p *Panel) Grouping() *Grouping {
	var columns [][]side
	for _, values := range append([][]float64{p.outcome}, p.causes...) {
		means, _ := meansBy(values, p.unit, len(p.Units))
		centre, sides := meanOf(means).value(), make([]side, len(means))
		for u, v := range means {
			if v-centre > tie*math.Abs(centre) {
				sides[u] = above
			} else if !math.IsNaN(v) {
				sides[u] = below
			}
		}
		columns = append(columns, sides)
	}
	return newGrouping(p.Units, p.Columns, columns)
}

// ReadGrouping reads a published grouping, whose cells are "above", "below" or
// "both". A row may list several units between semicolons.
func ReadGrouping(d *frame.Frame, roles Columns) (*Grouping, error) {
	read, err := d.Cols(append([]string{roles.Unit, roles.Outcome}, roles.Causes...)...)
	if err != nil {
		return nil, err
	}
	var units []string
	columns := make([][]side, len(read)-1)
	for row := range d.Len() {
		for unit := range strings.SplitSeq(read[0].Label(row), ";") {
			units = append(units, strings.TrimSpace(unit))
			for j, c := range read[1:] {
				s := slices.IndexFunc([]side{0, below, above, both}, func(s side) bool { return s.String() == frame.Fold(c.Label(row)) })
				if s < 0 {
					return nil, fmt.Errorf("%s is %q in row %d; write above, below or both", c.Name(), c.Label(row), row+1)
				}
				columns[j] = append(columns[j], side(s))
			}
		}
	}
	return newGrouping(units, roles, columns), nil
}

func newGrouping(units []string, roles Columns, columns [][]side) *Grouping {
	g := &Grouping{Units: units, Columns: roles, outcome: columns[0], causes: columns[1:]}
	for j, sides := range g.causes {
		if len(roles.Harmful) > 0 {
			g.helps = append(g.helps, len(frame.Match(roles.Harmful, roles.Causes[j])) == 0)
			continue
		}
		var table [4][4]int
		for u, s := range sides {
			table[s][g.outcome[u]]++
		}
		g.helps = append(g.helps, table[above][above]*table[below][below] >= table[above][below]*table[below][above])
	}
	return g
}

// against reports whether a unit does well despite an unfavourable cause or, if
// not good, badly despite a favourable one.
func (g *Grouping) against(cause, unit int, good bool) bool {
	outcome, s := below, above
	if good {
		outcome = above
	}
	if good == g.helps[cause] {
		s = below
	}
	return g.outcome[unit]&outcome != 0 && g.causes[cause][unit]&s != 0
}

func (g *Grouping) atypical(cause int) (good, bad []int) {
	for u := range g.Units {
		if g.against(cause, u, true) {
			good = append(good, u)
		} else if g.against(cause, u, false) {
			bad = append(bad, u)
		}
	}
	return good, bad
}

// Atypical returns the units whose outcome goes against a cause: good ones are
// above the mean although the cause is unfavourable, and bad ones the reverse.
// Without Columns.Harmful, the favourable side is where a high outcome is likelier.
func (g *Grouping) Atypical(cause string) (good, bad []string, err error) {
	j, err := frame.Find("cause", g.Columns.Causes, cause)
	if err != nil {
		return nil, nil, err
	}
	better, worse := g.atypical(j)
	return slice.Pick(g.Units, better), slice.Pick(g.Units, worse), nil
}

// Table has a row for each unit with its sides, and the causes that it goes against.
func (g *Grouping) Table() *frame.Frame {
	rows := frame.Rows(slices.Concat([]string{"unit", g.Columns.Outcome}, g.Columns.Causes, []string{"good despite", "bad despite"})...)
	for u, unit := range g.Units {
		cells, despite := []any{unit, g.outcome[u].String()}, map[bool][]string{}
		for j, name := range g.Columns.Causes {
			cells = append(cells, g.causes[j][u].String())
			for _, good := range []bool{true, false} {
				if g.against(j, u, good) {
					despite[good] = append(despite[good], name)
				}
			}
		}
		rows.Add(append(cells, strings.Join(despite[true], ", "), strings.Join(despite[false], ", "))...)
	}
	return singles(rows.Table("Units above and below the mean"))
}

// Differences returns the units of g that other lacks or places differently. The
// two must list the same causes in the same order; "both" agrees with either side.
func (g *Grouping) Differences(other *Grouping) (units []string, err error) {
	if !slices.Equal(g.Columns.Causes, other.Columns.Causes) {
		return nil, fmt.Errorf("one grouping has the causes %v and the other %v", g.Columns.Causes, other.Columns.Causes)
	}
	places := map[string]int{}
	for v, unit := range other.Units {
		places[frame.Fold(unit)] = v
	}
	for u, unit := range g.Units {
		v, agrees := places[frame.Fold(unit)]
		agrees = agrees && g.outcome[u]&other.outcome[v] != 0
		for j := range g.causes {
			agrees = agrees && g.causes[j][u]&other.causes[j][v] != 0
		}
		if !agrees {
			units = append(units, unit)
		}
	}
	return units, nil
}
