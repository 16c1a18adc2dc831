package analogy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/stats"
)

// coverage is the share of outcomes that a forecast's interval should hold.
const coverage = 0.9

// Backtest holds the settings of a rolling-origin test: each period up to the
// target is forecast from the periods before it.
type Backtest struct {
	Methods []Method
	Target  string // "" means the last period
	Periods int    // how many of the latest periods to forecast; 0 means 6
}

// Trial is the result of a Backtest.
type Trial struct {
	Target string
	// Scores ranks the methods by mean absolute error, best first, on the
	// unit-periods that all of them forecast. It is empty if none can be checked.
	Scores []Score
	Notes  []string

	panel     *Panel // cut off at the target, with its outcomes
	methods   []Method
	periods   []int
	forecasts [][]float64 // by method, then row of the panel; NaN where none was made
	margins   [][]float64 // by method, then period: half the width of its interval
	scored    []int       // rows
}

// Score is one method's record.
type Score struct {
	Method string
	stats.Errors
	// Coverage is the percentage of outcomes inside the 90% interval that errors
	// in earlier periods gave, or NaN if there were too few of those.
	Coverage float64

	method int
}

// target is find for a period that has a past.
func (p *Panel) target(period string) (int, error) {
	t, err := p.find(period)
	if err == nil && t == 0 {
		return 0, fmt.Errorf("%s %s has no period before it; a forecast needs at least two periods, and a backtest three", p.Columns.Period, p.Periods[0])
	}
	return t, err
}

// predict returns each method's forecasts for the rows of period t.
func (p *Panel) predict(t int, methods []Method) ([][]float64, error) {
	if len(methods) == 0 || slices.Contains(methods, nil) {
		return nil, errors.New("name the methods to forecast with")
	}
	known, forecasts := p.knownAt(t), make([][]float64, len(methods))
	return forecasts, parallel.Try(len(methods), func(m int) (err error) {
		if forecasts[m], err = methods[m].forecast(known); err != nil {
			return fmt.Errorf("%s for %s: %w", methods[m].Name(), p.Periods[t], err)
		}
		return nil
	})
}

// Run forecasts and scores. The target may lack its outcomes.
func (b Backtest) Run(p *Panel) (*Trial, error) {
	target, err := p.target(b.Target)
	if err != nil {
		return nil, err
	} else if b.Periods < 0 {
		return nil, errors.New("the number of periods to test cannot be negative")
	}
	t := &Trial{Target: p.Periods[target], panel: p.knownAt(target), methods: b.Methods}
	t.panel.outcome = p.outcome[:len(t.panel.unit)]
	t.periods = slice.Span(max(1, target+1-cmp.Or(b.Periods, 6)), target+1)
	for range b.Methods {
		t.forecasts, t.margins = append(t.forecasts, slice.NaNs(len(t.panel.unit))), append(t.margins, slice.NaNs(target+1))
	}
	for _, period := range t.periods {
		forecasts, err := p.predict(period, b.Methods)
		if err != nil {
			return nil, err
		}
		for m := range b.Methods {
			t.margins[m][period] = margin(t.misses(m, slice.Span(p.start[t.periods[0]], p.start[period])))
			copy(t.forecasts[m][p.start[period]:], forecasts[m])
		}
	}
	return t, t.score()
}

// misses returns a method's absolute errors in these rows; NaN where it has none.
func (t *Trial) misses(method int, rows []int) []float64 {
	misses := make([]float64, len(rows))
	for i, row := range rows {
		misses[i] = math.Abs(t.forecasts[method][row] - t.panel.outcome[row])
	}
	return misses
}

// margin is the split-conformal quantile of past absolute errors, which needs nine of them.
func margin(misses []float64) float64 {
	misses = slices.DeleteFunc(misses, math.IsNaN)
	rank := int(math.Ceil(coverage*float64(len(misses)+1) - 1e-9))
	if rank > len(misses) {
		return math.NaN()
	}
	slices.Sort(misses)
	return misses[rank-1]
}

func (t *Trial) score() error {
	p := t.panel
	checkable := slices.DeleteFunc(slice.Span(p.start[t.periods[0]], len(p.unit)), func(row int) bool { return math.IsNaN(p.outcome[row]) })
	t.scored = slices.Clone(checkable)
	var ranked []int
	for m, method := range t.methods {
		shared := slices.DeleteFunc(slices.Clone(t.scored), func(row int) bool { return math.IsNaN(t.forecasts[m][row]) })
		if len(shared) == 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("%s is not ranked: there are too few complete periods to check it.", method.Name()))
			continue
		}
		t.scored, ranked = shared, append(ranked, m)
	}
	if len(ranked) == 0 {
		t.scored = nil
		return nil
	}
	t.Notes = append(t.Notes, fmt.Sprintf("Scored on the %d of %d known outcomes from %s on that every ranked method could forecast.", len(t.scored), len(checkable), p.Periods[t.periods[0]]))
	for _, m := range ranked {
		errs, err := stats.ForecastErrors(slice.Pick(p.outcome, t.scored), slice.Pick(t.forecasts[m], t.scored))
		if err != nil {
			return err
		}
		var covered mean
		for i, miss := range t.misses(m, t.scored) {
			if margin := t.margins[m][p.period[t.scored[i]]]; !math.IsNaN(margin) {
				covered.add(percentIf(miss <= margin))
			}
		}
		t.Scores = append(t.Scores, Score{Method: t.methods[m].Name(), Errors: errs, Coverage: covered.value(), method: m})
	}
	slices.SortStableFunc(t.Scores, func(a, b Score) int { return cmp.Compare(a.MAE, b.MAE) })
	return nil
}

// maeBy returns a method's mean absolute error in each group of the scored rows.
func (t *Trial) maeBy(method int, group []int32, groups int) []mean {
	means := make([]mean, groups)
	for i, miss := range t.misses(method, t.scored) {
		means[group[t.scored[i]]].add(miss)
	}
	return means
}

// wins counts the groups in which method a had a smaller error than b, and all groups scored.
func (t *Trial) wins(a, b int, group []int32, groups int) (wins, of int) {
	rival := t.maeBy(b, group, groups)
	for g, own := range t.maeBy(a, group, groups) {
		if own.n > 0 {
			if of++; own.value() < rival[g].value()-tie {
				wins++
			}
		}
	}
	return wins, of
}

// Verdict says in a sentence whether the named method beat the best naive one.
func (t *Trial) Verdict(method string) string {
	own := slices.IndexFunc(t.Scores, func(s Score) bool { return s.Method == method })
	naive := slices.IndexFunc(t.Scores, func(s Score) bool { _, is := t.methods[s.method].(Naive); return is })
	if own < 0 || naive < 0 {
		return fmt.Sprintf("There are too few complete periods to tell whether the %s beats the naive forecasts.", method)
	}
	a, b, verb := t.Scores[own], t.Scores[naive], "did not beat"
	if a.MAE < b.MAE-tie {
		verb = "beat"
	}
	periodWins, periods := t.wins(a.method, b.method, t.panel.period, len(t.panel.Periods))
	unitWins, units := t.wins(a.method, b.method, t.panel.unit, len(t.panel.Units))
	unitLosses, _ := t.wins(b.method, a.method, t.panel.unit, len(t.panel.Units))
	ties := ""
	if equal := units - unitWins - unitLosses; equal > 0 {
		ties = fmt.Sprintf(", with %d tied", equal)
	}
	return fmt.Sprintf("The %s %s the naive forecasts: its mean absolute error was %.4g, against %.4g for the best of them (%s). Periods in which it did better: %d of %d; units: %d of %d%s.",
		method, verb, a.MAE, b.MAE, b.Method, periodWins, periods, unitWins, units, ties)
}
