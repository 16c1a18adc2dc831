package analogy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Accounts holds an Account for each unit of one period.
type Accounts []Account

// Explain forecasts a period ("" is the last) and tells how.
func (a Analogy) Explain(p *Panel, period string) (Accounts, error) {
	t, err := p.target(period)
	if err != nil {
		return nil, err
	}
	return a.accounts(p.knownAt(t))
}

// Of returns the account of a unit, or with "" of the first that has a forecast.
func (accounts Accounts) Of(unit string) (Account, error) {
	if unit == "" {
		if i := slices.IndexFunc(accounts, func(a Account) bool { return a.Ranking != nil }); i >= 0 {
			return accounts[i], nil
		}
		return Account{}, errors.New("no unit has both its causes in the target period and a complete earlier period; name fewer causes, or another target")
	}
	units := make([]string, len(accounts))
	for i, a := range accounts {
		units[i] = a.Unit
	}
	i, err := frame.Find("unit", units, unit)
	if err != nil {
		return Account{}, err
	} else if accounts[i].Ranking == nil {
		return Account{}, fmt.Errorf("%s has %s", units[i], accounts[i].Caution)
	}
	return accounts[i], nil
}

// Table has the columns unit, nearest, distance, baseline, each adjustment, forecast and caution.
func (accounts Accounts) Table() *frame.Frame {
	var reasons []string
	for _, a := range accounts {
		for _, adjustment := range a.Adjustments {
			if !slices.Contains(reasons, adjustment.Reason) {
				reasons = append(reasons, adjustment.Reason)
			}
		}
	}
	rows := frame.Rows(slices.Concat([]string{"unit", "nearest", "distance", "baseline"}, reasons, []string{"forecast", "caution"})...)
	for _, a := range accounts {
		cells, amounts := []any{a.Unit, nil, math.NaN(), a.Baseline}, make([]float64, len(reasons))
		if r := a.Ranking; r != nil {
			cells[1], cells[2] = r.Cases.Labels[r.Order[0]], r.Distances[r.Order[0]]
		}
		for _, adjustment := range a.Adjustments {
			amounts[slices.Index(reasons, adjustment.Reason)] += adjustment.Amount
		}
		for _, amount := range amounts {
			cells = append(cells, amount+0*a.Forecast) // missing where the forecast is
		}
		rows.Add(append(cells, a.Forecast, a.Caution)...)
	}
	return singles(rows.Table("How each forecast by analogy came about"))
}

// Plot draws the way from the nearest case, through each adjustment, to the forecast.
func (a Account) Plot() *chart.Figure {
	if a.Ranking == nil {
		return chart.Failed(errors.New(a.Caution))
	}
	box := func(colour chart.Colour, format string, args ...any) chart.Node {
		return chart.Node{Label: fmt.Sprintf(format, args...), Colour: colour.Tint(0.3), Count: 1}
	}
	flow := chart.Graph{Nodes: []chart.Node{
		box(chart.Blue, "forecast for %s: %.4g\nunit: %s\n%s", a.Period, a.Forecast, a.Unit, a.Caution),
		box(chart.Green, "most like %s\nbaseline %.4g", a.Ranking.Cases.Labels[a.Ranking.Order[0]], a.Baseline),
	}, Sideways: true}
	for _, adjustment := range a.Adjustments {
		flow.Nodes = append(flow.Nodes, box(chart.Orange, "%s\n%+.3g", adjustment.Reason, adjustment.Amount))
	}
	for from := 1; from < len(flow.Nodes); from++ {
		flow.Edges = append(flow.Edges, chart.Edge{From: from, Count: 1})
	}
	return chart.New("From the nearest case to the forecast", "", "", flow)
}
