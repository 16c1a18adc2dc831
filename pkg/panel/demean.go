package panel

import (
	"errors"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
)

// Demean returns d with each of the columns replaced by what is left of it once
// every effect is taken out at the same time: its residual on dummies for all
// their levels. Rows that lack one of these values are left out, with a note.
func Demean(d *frame.Frame, columns []string, effects ...string) (*frame.Frame, error) {
	if len(effects) == 0 {
		return nil, errors.New("name at least one effect to take out, such as the school")
	}
	d, note, err := d.Complete(slices.Concat(columns, effects)...)
	if err != nil {
		return nil, err
	}
	if d.Len() == 0 {
		return nil, errors.New("there are no complete rows to demean. " + note)
	}
	groups, err := groupsOf(d, effects...)
	if err != nil {
		return nil, err
	}
	chosen, err := d.Cols(columns...)
	if err != nil {
		return nil, err
	}
	values := make([][]float64, len(columns))
	for j, name := range columns {
		if values[j], err = design.Numbers(d, name); err != nil {
			return nil, err
		}
	}
	if values, _, err = newAbsorber(groups).residuals(values); err != nil {
		return nil, err
	}
	for j, c := range chosen {
		chosen[j] = frame.Numbers(c.Name(), values[j])
	}
	return d.With(chosen...)
}

// groupsOf reads columns that have no missing value.
func groupsOf(d *frame.Frame, names ...string) ([]lsq.Groups, error) {
	columns, err := d.Cols(names...)
	groups := make([]lsq.Groups, len(columns))
	for k, c := range columns {
		groups[k].Codes, groups[k].Count = c.Compact().Ranks()
	}
	return groups, err
}

// Cross returns d with a column of the combinations of the named ones, and its
// name, such as "state × year": an effect for [Model.Effects] or [Demean].
func Cross(d *frame.Frame, names ...string) (crossed *frame.Frame, name string, err error) {
	groups, err := d.GroupBy(names...)
	if err != nil {
		return nil, "", err
	}
	keys := groups.Keys()
	labels := make([]string, groups.Len())
	for g, parts := range frame.Table("", keys...).Records()[1:] {
		if !slices.Contains(parts, "") {
			labels[g] = strings.Join(parts, " × ")
		}
	}
	rows := make([]int, d.Len())
	for i, id := range groups.IDs() {
		rows[i] = int(id)
	}
	name = strings.Join(frame.Table("", keys...).Names(), " × ")
	crossed, err = d.With(frame.Categories(name, labels).Take(rows))
	return crossed, name, err
}

// Variation splits the spread of each column into the part between units and the
// part within them. Fixed effects learn only from the second.
func Variation(d *frame.Frame, unit string, columns ...string) (*frame.Frame, error) {
	table := frame.Rows("variable", "n", "units", "sd", "sd between", "sd within", "share within")
	for _, name := range columns {
		pair, err := d.Select(unit, name)
		if err == nil {
			pair, _, err = pair.Complete()
		}
		if err != nil {
			return nil, err
		}
		name = pair.Names()[1]
		if pair.Len() < 2 {
			table.Add(name, pair.Len())
			continue
		}
		x, err := design.Numbers(pair, name)
		if err != nil {
			return nil, err
		}
		units, _ := groupsOf(pair, unit) // Select has found the column
		within, _, err := newAbsorber(units).residuals([][]float64{x})
		if err != nil {
			return nil, err
		}
		total, inside, df := spread(x), spread(within[0]), float64(len(x)-1)
		table.Add(name, len(x), units[0].Count, math.Sqrt(total/df), math.Sqrt(max(0, total-inside)/df), math.Sqrt(inside/df), inside/total)
	}
	return table.Table("Variation between and within units").Counting("n").Noted("Each variable on the rows that have it. The squares of the two parts add up to that of sd."), nil
}
