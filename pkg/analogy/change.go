package analogy

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
)

// Change returns the panel with other causes in one period ("" is the last).
// Each change is like "spending+10%", "class size-2" or "repeaters=0.5".
func (p *Panel) Change(period string, changes ...string) (*Panel, error) {
	t, err := p.find(period)
	if err != nil {
		return nil, err
	}
	changed := *p
	changed.causes = slices.Clone(p.causes)
	for _, text := range changes {
		c, err := parseChange(text)
		if err != nil {
			return nil, err
		}
		j, err := frame.Find("cause", p.Columns.Causes, c.name)
		if err != nil {
			return nil, err
		}
		changed.causes[j] = slices.Clone(changed.causes[j])
		for row := p.start[t]; row < p.start[t+1]; row++ {
			changed.causes[j][row] = c.apply(changed.causes[j][row])
		}
	}
	return &changed, nil
}

type change struct {
	name         string
	amount       float64
	set, percent bool
}

func parseChange(text string) (change, error) {
	parts := regexp.MustCompile(`^(.+?)\s*(=\s*[-+]?|[-+])\s*(\d+\.?\d*|\.\d+)\s*(%?)$`).FindStringSubmatch(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")))
	if parts == nil || parts[2][0] == '=' && parts[4] != "" {
		return change{}, fmt.Errorf(`cannot read %q: write "column+10%%", "column-2" or "column=0.5", with a decimal point`, text)
	}
	amount, err := strconv.ParseFloat(parts[3], 64)
	if strings.HasSuffix(parts[2], "-") {
		amount = -amount
	}
	return change{name: parts[1], amount: amount, set: parts[2][0] == '=', percent: parts[4] != ""}, err
}

func (c change) apply(v float64) float64 {
	switch {
	case c.set:
		return c.amount
	case c.percent:
		return v + math.Abs(v)*c.amount/100
	}
	return v + c.amount
}

// WhatIf shows how far each method's forecasts for a period move when its causes
// are changed as in [Panel.Change]. It compares predictions, which need not be
// what would happen if somebody made the change.
func (p *Panel) WhatIf(period string, changes []string, methods ...Method) (*frame.Frame, error) {
	changed, err := p.Change(period, changes...)
	if err != nil {
		return nil, err
	}
	t, _ := p.find(period) // Change has found it
	before, err := p.predict(t, methods)
	if err != nil {
		return nil, err
	}
	after, err := changed.predict(t, methods)
	if err != nil {
		return nil, err
	}
	rows := frame.Rows("method", "mean before", "mean after", "difference", "% of units moved", "n")
	for m, method := range methods {
		var old, now, moved mean
		for i, v := range before[m] {
			if gap := after[m][i] - v; !math.IsNaN(gap) {
				old.add(v)
				now.add(after[m][i])
				moved.add(percentIf(math.Abs(gap) > 1e-9))
			}
		}
		rows.Add(method.Name(), old.value(), now.value(), now.value()-old.value(), moved.value(), old.n)
	}
	table := rows.Table(fmt.Sprintf("Forecasts for %s with %s", p.Periods[t], strings.Join(changes, ", ")))
	return table.Counting("n").Noted(changed.knownAt(t).rangeNote()), nil
}

// mean is a running mean that passes over missing values.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(v float64) {
	if !math.IsNaN(v) {
		m.sum, m.n = m.sum+v, m.n+1
	}
}

func (m mean) value() float64 { return m.sum / float64(m.n) }

func meanOf(values []float64) (m mean) {
	for _, v := range values {
		m.add(v)
	}
	return m
}

func percentIf(condition bool) float64 {
	if condition {
		return 100
	}
	return 0
}
