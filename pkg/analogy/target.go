package analogy

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Target returns the rows of a period ("" is the last), and those of every period
// up to it. Their causes are as the methods see them, which with Per is as rates.
func (p *Panel) Target(period string) (rows, known *frame.Frame, err error) {
	t, err := p.find(period)
	if err != nil {
		return nil, nil, err
	}
	all := p.source
	for j, name := range p.Columns.Causes {
		if all, err = all.With(frame.Numbers(name, p.causes[j])); err != nil {
			return nil, nil, err
		}
	}
	return all.Take(slice.Span(p.start[t], p.start[t+1])), all.Head(p.start[t+1]), nil
}

// ForecastFrom forecasts each of a period's rows from the causes in rows, which are
// those of [Panel.Target] with any changes. NaN is no forecast. caution counts the
// units whose causes lie beyond their past ones, or is "".
func (p *Panel) ForecastFrom(period string, rows *frame.Frame, method Method) (forecasts []float64, caution string, err error) {
	t, err := p.find(period)
	if err != nil {
		return nil, "", err
	} else if units := p.start[t+1] - p.start[t]; rows.Len() != units {
		return nil, "", fmt.Errorf("%s has %d units, but there are causes for %d", p.Periods[t], units, rows.Len())
	}
	changed := *p
	changed.causes = nil
	for j, name := range p.Columns.Causes {
		values, err := rows.Floats(name)
		if err != nil {
			return nil, "", err
		}
		changed.causes = append(changed.causes, slices.Concat(p.causes[j][:p.start[t]], values))
	}
	each, err := changed.predict(t, []Method{method})
	if err != nil {
		return nil, "", err
	}
	return each[0], changed.knownAt(t).rangeNote(), nil
}
