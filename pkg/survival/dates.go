package survival

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"edmlab/pkg/frame"
)

// fromDates follows each student from Start to End. Dates give days; columns of
// numbers, such as years, give their difference.
func (l Layout) fromDates(d *frame.Frame) (*followUp, error) {
	if l.End == "" {
		return nil, errors.New("start needs end: the column of the date on which each student left, empty for those still enrolled")
	}
	pair, err := d.Cols(l.Start, l.End)
	if err != nil {
		return nil, err
	}
	start, end := pair[0], pair[1]
	for _, c := range pair {
		if c.MissingCount() < c.Len() && (c.Floats() == nil || c.Kind() != start.Kind()) {
			return nil, fmt.Errorf("columns %q and %q must both hold dates, or both years, but %q holds %s values", start.Name(), end.Name(), c.Name(), c.Kind())
		}
	}
	both := frame.Stack(start, end)
	until, err := l.lastDay(both)
	if err != nil {
		return nil, err
	}
	exits, reasons := slices.Repeat([]exit{dropout}, d.Len()), slices.Repeat([]string{end.Name() + " is filled in"}, d.Len())
	if l.Status != "" {
		if exits, reasons, err = l.statuses(d); err != nil {
			return nil, err
		}
	}
	f := newFollowUp(d, map[frame.Kind]string{frame.Date: "days", frame.Number: "duration"}[both.Kind()])
	for i := range d.Len() {
		from, to := both.Floats()[i], both.Floats()[d.Len()+i]
		switch {
		case to < from:
			return nil, fmt.Errorf("column %q, row %d: it is earlier than %q; correct one of them", end.Name(), i+1, start.Name())
		case math.IsNaN(from):
			f.leaveOut(i, start.Name()+" is missing")
		case from > until:
			f.leaveOut(i, "entered after observation ended")
		case math.IsNaN(to) && l.Status != "" && exits[i] != censored:
			f.leaveOut(i, reasons[i]+" but "+end.Name()+" is missing")
		case math.IsNaN(to) || to > until:
			f.set(i, until-from, censored, pastTheEnd)
		case reasons[i] == "":
			f.leaveOut(i, l.Status+" is missing")
		default:
			f.set(i, to-from, exits[i], reasons[i])
		}
	}
	if l.Until == "" {
		f.notes = append(f.notes, fmt.Sprintf("Observation is taken to end at the latest time in the file, %s; set until if it went on longer.", both.Take([]int{slices.Index(both.Floats(), until)}).Label(0)))
	}
	return f, nil
}

func (l Layout) lastDay(times *frame.Column) (float64, error) {
	sorted := times.Sorted()
	switch {
	case len(sorted) == 0:
		return 0, fmt.Errorf("column %q is empty", times.Name())
	case l.Until == "":
		return sorted[len(sorted)-1], nil
	case times.Kind() == frame.Number:
		until, err := frame.Texts("until", []string{l.Until}).AsNumber()
		if err != nil {
			return 0, fmt.Errorf("until is %q, but %q holds numbers", l.Until, times.Name())
		}
		return until.Floats()[0], nil
	}
	until, err := time.Parse(time.DateOnly, l.Until)
	if err != nil {
		return 0, fmt.Errorf("until is %q: write the date as 2024-07-31", l.Until)
	}
	return frame.Day(until), nil
}
