package panel

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"edmlab/pkg/frame"
)

// Gathering turns a table into one row for each unit and period.
type Gathering struct {
	// By says how the rows of one unit and period are joined: "mean" takes the means
	// of numbers and the shares of labels, and "median" their medians and modes.
	// "" means "mean" if most units and periods have five rows or more, and otherwise
	// that a repeat is an error.
	By string
	// Least is the fewest rows that a unit and period must have to be kept.
	Least int
}

// Gathered is a panel, and an account of the rows behind it.
type Gathered struct {
	Data
	Funnel Funnel
	By     string // how rows were joined, or "" if they were not
}

// Gather settles p's roles and joins its rows.
func (g Gathering) Gather(p Data) (Gathered, error) {
	if !slices.Contains([]string{"", "mean", "median"}, frame.Fold(g.By)) {
		return Gathered{}, fmt.Errorf("rows are aggregated by mean or by median, not by %q", g.By)
	}
	p, err := p.Settled()
	if err != nil {
		return Gathered{}, err
	}
	keys, _ := p.Rows.Cols(p.Unit, p.Period) // they are settled
	placed, note := frame.CompleteRows(keys...)
	if len(placed) == 0 {
		return Gathered{}, errors.New("no row has both a unit and a period. " + note)
	}
	out := Gathered{Data: p, By: frame.Fold(g.By)}
	out.Funnel.Add(Stage{"rows of the table", fmt.Sprintf("%s and %s are given", p.Unit, p.Period), p.Rows.Len(), len(placed)})
	if len(placed) < p.Rows.Len() {
		out.Rows = p.Rows.Take(placed).Noted(note)
	}
	groups, _ := groupsOf(out.Rows, p.Unit, p.Period)
	if groups[1].Count < 2 {
		return Gathered{}, fmt.Errorf("column %q has only one value, and a panel needs at least two periods", p.Period)
	}
	if groups[0].Count < 2 {
		return Gathered{}, fmt.Errorf("column %q has only one value, and a panel needs at least two units: add others, or set unit to a finer column, such as the class or the student", p.Unit)
	}
	const fewestStudents = 5
	if sizes := sizesOf(groups[0].Cross(groups[1])); out.By == "" && slices.Max(sizes) >= fewestStudents {
		if slices.Sort(sizes); sizes[len(sizes)/2] >= fewestStudents {
			out.By = "mean"
		}
	}
	if out.By == "" {
		if err := checkRepeats(groups[0], groups[1], p.Unit, p.Period, placed); err != nil {
			return Gathered{}, fmt.Errorf("%w by mean or median", err)
		}
		return out, nil
	}
	return out, out.join(g.Least)
}

func (g *Gathered) join(least int) (err error) {
	if g.By == "mean" {
		if g.Data, err = g.Numeric(); err != nil {
			return err
		}
	}
	names := append([]string{g.Unit, g.Period}, g.Variables()...)
	if g.Group != "" {
		names = append(names, g.Group)
	}
	// Columns go by number meanwhile, since the user's may include the count's name.
	columns, _ := g.Rows.Cols(names...)
	var summaries []frame.Summary
	for j, c := range columns {
		number, summarise := strconv.Itoa(j), frame.Median
		if c.Kind() != frame.Number {
			summarise = frame.Mode
		} else if g.By == "mean" {
			summarise = frame.Mean
		}
		columns[j], summaries = c.Named(number), append(summaries, summarise(number).As(number))
	}
	cells, err := frame.Table("", columns...).Aggregate([]string{"0", "1"}, summaries[2:]...)
	if err != nil {
		return err
	}
	if cells, err = g.Funnel.Keep(cells, g.Unit+" × "+g.Period, fmt.Sprintf("%d or more rows", max(1, least)), frame.Col("n").AtLeast(float64(least))); err != nil {
		return err
	}
	if cells.Len() == 0 {
		return fmt.Errorf("no %s has %d rows in one %s: ask for fewer", g.Unit, least, g.Period)
	}
	for j, name := range names {
		c, _ := cells.Col(strconv.Itoa(j)) // numbered above
		columns[j] = c.Named(name)
	}
	joined, err := frame.New(columns...)
	if err == nil {
		g.Rows = joined.Noted(g.Rows.Notes()...).Noted(fmt.Sprintf("The %d rows were aggregated by %s to one for each %s and %s.", g.Rows.Len(), g.By, g.Unit, g.Period))
	}
	return err
}
