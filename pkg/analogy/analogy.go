package analogy

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
)

// Analogy is the Method that retrieves a unit's most similar past period. The
// zero value repeats that period's outcome.
type Analogy struct {
	Similarity Similarity
	// Neighbours is how many cases are blended, in proportion to 1/distance; 0 means 1.
	Neighbours int
	// Specific adjusts the forecast by columns outside the comparison, each written
	// "column=weight". The column is scaled to 0–1 across the units in the target
	// period, and a unit's distance from the mean, to either side, is multiplied by
	// the weight. A unit that lacks the value is not adjusted.
	Specific []string
	// Adapt corrects for what still differs between case and target: the time
	// passed and each cause. The slopes are those of past changes in the outcome
	// on past changes in these, over all units.
	Adapt bool
}

// Name is "analogy", or "adapted analogy" with Adapt.
func (a Analogy) Name() string {
	if a.Adapt {
		return "adapted analogy"
	}
	return "analogy"
}

// Account tells how one forecast came about.
type Account struct {
	Unit, Period string
	Ranking      *Ranking // nil if there is no forecast
	Baseline     float64
	Adjustments  []Adjustment
	Forecast     float64
	Caution      string // why there is no forecast, or which causes are outside the unit's past range
}

// Adjustment is an amount added to the baseline.
type Adjustment struct {
	Reason string
	Amount float64
}

func (a Analogy) forecast(known *Panel) ([]float64, error) {
	accounts, err := a.accounts(known)
	forecasts := make([]float64, len(accounts))
	for i, account := range accounts {
		forecasts[i] = account.Forecast
	}
	return forecasts, err
}

func (a Analogy) accounts(known *Panel) (Accounts, error) {
	if a.Neighbours < 0 {
		return nil, errors.New("the number of neighbours cannot be negative")
	} else if err := a.Similarity.check(len(known.causes)); err != nil {
		return nil, err
	}
	specific, err := a.specificCauses(known)
	if err != nil {
		return nil, err
	}
	var slopes []float64
	if a.Adapt {
		slopes = known.slopes()
	}
	var accounts Accounts
	for i, row := range known.targets() {
		account := Account{Unit: known.Units[known.unit[row]], Period: known.Periods[known.period[row]], Baseline: math.NaN(), Forecast: math.NaN()}
		switch cases := known.caseRows(row); {
		case known.lacksCause(row):
			account.Caution = "no forecast: a cause is missing"
		case len(cases) == 0:
			account.Caution = "no forecast: no complete past period"
		case a.Adapt && slopes == nil:
			account.Caution = "no forecast: too few past changes to learn from"
		default:
			a.retrieve(&account, known, row, cases, slopes)
			account.Adjustments, account.Forecast = append(account.Adjustments, specific[i]...), account.Baseline
			for _, adjustment := range account.Adjustments {
				account.Forecast += adjustment.Amount
			}
			account.Caution = known.outsideRange(row)
		}
		accounts = append(accounts, account)
	}
	return accounts, nil
}

// caseRows returns the unit's earlier rows that have the outcome and every cause.
func (p *Panel) caseRows(row int) []int { return slices.DeleteFunc(p.history(row), p.lacksCause) }

// retrieve fills in an account's ranking, baseline and learned adjustments.
func (a Analogy) retrieve(account *Account, p *Panel, row int, rows []int, slopes []float64) {
	cases := &Cases{Outcomes: slice.Pick(p.outcome, rows), Causes: p.Columns.Causes, Labels: make([]string, len(rows))}
	for i, past := range rows {
		cases.Labels[i] = p.Periods[p.period[past]]
	}
	for _, cause := range p.causes {
		cases.Values = append(cases.Values, slice.Pick(cause, rows))
	}
	account.Ranking = cases.rank(a.Similarity, p.causesOf(row))
	nearest := account.Ranking.Order[:min(max(1, a.Neighbours), len(rows))]
	shares := slice.Pick(account.Ranking.Distances, nearest)
	for i, distance := range shares {
		shares[i] = 1 / max(distance, tie)
	}
	total, differences := floats.Sum(shares), make([]float64, len(p.causes)+1)
	account.Baseline = 0
	for i, c := range nearest {
		account.Baseline += shares[i] / total * cases.Outcomes[c]
		floats.AddScaled(differences, shares[i]/total, p.difference(row, rows[c]))
	}
	for j, slope := range slopes {
		reason := "time passed"
		if j > 0 {
			reason = "change in " + p.Columns.Causes[j-1]
		}
		account.Adjustments = append(account.Adjustments, Adjustment{reason, slope * differences[j]})
	}
}

// difference returns the time between two rows and then the change in each cause.
func (p *Panel) difference(row, earlier int) []float64 {
	differences := []float64{p.times[p.period[row]] - p.times[p.period[earlier]]}
	for _, cause := range p.causes {
		differences = append(differences, cause[row]-cause[earlier])
	}
	return differences
}

// slopes regresses changes in the outcome on each difference. It returns nil if
// there are fewer than two changes for each slope.
func (p *Panel) slopes() []float64 {
	x, y := make([][]float64, len(p.causes)+1), []float64{}
	for row, outcome := range p.outcome {
		if before := p.before(row, p.outcome); before >= 0 && !math.IsNaN(outcome) && !p.lacksCause(row) && !p.lacksCause(before) {
			y = append(y, outcome-p.outcome[before])
			for j, v := range p.difference(row, before) {
				x[j] = append(x[j], v)
			}
		}
	}
	if len(y) < 2*len(x) {
		return nil
	}
	fit, slopes := lsq.Solve(x, y, nil), make([]float64, len(x))
	for k, j := range fit.Kept {
		slopes[j] = fit.Beta[k]
	}
	return slopes
}

// specificCauses returns the adjustments of each row of the last period.
func (a Analogy) specificCauses(p *Panel) ([][]Adjustment, error) {
	rows := p.targets()
	adjustments := make([][]Adjustment, len(rows))
	for _, text := range a.Specific {
		at := strings.LastIndex(text, "=")
		weight, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(text[at+1:], "−", "-")), 64)
		if at < 1 || err != nil || math.IsNaN(weight) || math.IsInf(weight, 0) {
			return nil, fmt.Errorf(`cannot read the specific cause %q: write "column=weight", such as "prices=-3"`, text)
		}
		name, values, err := p.specificValues(strings.TrimSpace(text[:at]))
		if err != nil {
			return nil, err
		}
		present := slices.DeleteFunc(slice.UpTo(len(rows)), func(i int) bool { return math.IsNaN(values[rows[i]]) })
		if len(present) == 0 {
			continue
		}
		scaled := slice.Pick(values, slice.Pick(rows, present))
		MinMax.rescale(scaled)
		centre := stat.Mean(scaled, nil)
		for k, i := range present {
			adjustments[i] = append(adjustments[i], Adjustment{"specific " + name, weight * math.Abs(scaled[k]-centre)})
		}
	}
	return adjustments, nil
}

func (p *Panel) specificValues(typed string) (name string, values []float64, err error) {
	c, err := p.source.Col(typed)
	if err != nil {
		return "", nil, err
	} else if c.Name() == p.Columns.Outcome {
		return "", nil, fmt.Errorf("%s is the outcome, so it cannot adjust its own forecast", c.Name())
	} else if j := slices.Index(p.Columns.Causes, c.Name()); j >= 0 {
		return c.Name(), p.causes[j], nil
	}
	values, err = design.Numbers(p.source, c.Name())
	return c.Name(), values, err
}

// outsideRange names the causes of a row that lie beyond all the unit's cases.
func (p *Panel) outsideRange(row int) string {
	cases := p.caseRows(row)
	var outside []string
	for j := 0; j < len(p.causes) && len(cases) > 0; j++ {
		if past, v := slice.Pick(p.causes[j], cases), p.causes[j][row]; v < floats.Min(past) || v > floats.Max(past) {
			outside = append(outside, p.Columns.Causes[j])
		}
	}
	if len(outside) == 0 {
		return ""
	}
	return "outside the past range: " + strings.Join(outside, ", ")
}

func (p *Panel) rangeNote() string {
	rows := p.targets()
	all := len(rows)
	if rows = slices.DeleteFunc(rows, func(row int) bool { return p.outsideRange(row) == "" }); len(rows) == 0 {
		return ""
	}
	return fmt.Sprintf("In %d of %d units a cause lies outside the unit's past range, where no past case is a close match.", len(rows), all)
}
