package panel

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
)

// Periods returns the labels of the periods that have rows, earliest first, and
// each row's place among them. See [frame.Column.Periods] for the labels read.
func (p Data) Periods() (labels []string, places []int, err error) {
	column, err := p.Rows.Col(p.Period)
	if err != nil {
		return nil, nil, err
	}
	times, err := column.Periods()
	if err != nil {
		return nil, nil, err
	}
	codes, count := frame.Ints("", times).Ranks()
	labels, places = make([]string, count), make([]int, len(codes))
	for i, code := range codes {
		if places[i] = int(code); labels[code] == "" {
			labels[code] = column.Label(i)
		}
	}
	return labels, places, nil
}

// Window splits the rows from the period start to the last into those of the units
// seen in every one of these periods, and the rest. Either may be empty.
func (p Data) Window(start string) (kept, lost []int, err error) {
	labels, places, err := p.Periods()
	if err != nil {
		return nil, nil, err
	}
	first, err := frame.Find(p.Period, labels, start)
	if err != nil {
		return nil, nil, err
	}
	units, err := p.Rows.GroupBy(p.Unit)
	if err != nil {
		return nil, nil, err
	}
	seen := make([]int, units.Len())
	for i, unit := range units.IDs() {
		if places[i] >= first {
			seen[unit]++
		}
	}
	for i, unit := range units.IDs() {
		if places[i] >= first && seen[unit] == len(labels)-first {
			kept = append(kept, i)
		} else if places[i] >= first {
			lost = append(lost, i)
		}
	}
	return kept, lost, nil
}

// Balanced returns the rows that [Data.Window] keeps. Keeping none is an error.
func (p Data) Balanced(start string) (Data, error) {
	kept, lost, err := p.Window(start)
	if err != nil {
		return p, err
	}
	if len(kept) == 0 {
		return p, fmt.Errorf("no %s has a row in every %s from %s on: start the window later", p.Unit, p.Period, start)
	}
	p.Rows = p.Rows.Take(kept).Noted(fmt.Sprintf("The balanced window from %s keeps %d of the %d rows of its periods.", start, len(kept), len(kept)+len(lost)))
	return p, nil
}

// Attrition compares the rows that the window from start keeps with those that it
// loses, by their means and the gap between them in standard deviations.
func (p Data) Attrition(start string) (*frame.Frame, error) {
	kept, lost, err := p.Window(start)
	if err != nil {
		return nil, err
	}
	table := frame.Rows("variable", "mean, kept", "mean, lost", "gap in sd", "rows kept", "rows lost")
	units, _ := p.Rows.Col(p.Unit) // Window has found it
	var fewest []float64
	for _, name := range p.Variables() {
		values, err := p.Rows.Floats(name)
		if err != nil {
			return nil, err
		}
		column := frame.Numbers(name, values)
		a, b := column.Take(kept).Sorted(), column.Take(lost).Sorted()
		meanKept, meanLost := stat.Mean(a, nil), stat.Mean(b, nil)
		table.Add(name, meanKept, meanLost, (meanKept-meanLost)/cmp.Or(stat.StdDev(slices.Concat(a, b), nil), math.NaN()), len(a), len(b))
		behind := func(rows []int) int {
			count := units.Take(slices.DeleteFunc(slices.Clone(rows), column.Missing)).Distinct()
			return count
		}
		unitsKept, unitsLost := behind(kept), behind(lost)
		fewest = append(fewest, float64(cmp.Or(min(unitsKept, unitsLost), unitsKept+unitsLost)))
	}
	return table.Table("Kept and lost by the window from " + start).Behind(fewest), nil
}
