package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/stats"
)

// How the baseline is named in a ranking.
const (
	noBalancer   = "none"
	baselineName = "majority baseline"
)

// An Entry is one combination of a grid.
type Entry struct {
	Balancer, Classifier string
	Pipeline             learn.Pipeline // the whole combination, unfitted
	*Validation                         // nil if it failed in any fold
	Problem              string         // the first failure
}

// Name is such as "SMOTE + forest".
func (e Entry) Name() string {
	if e.Balancer == noBalancer {
		return e.Classifier
	}
	return e.Balancer + " + " + e.Classifier
}

// Ranking is the result of a [Grid]. The best entry's score is the highest of
// many, and so optimistic: refit its Pipeline and score it on rows that the grid
// never saw.
type Ranking struct {
	Entries  []Entry // those that worked, best first; never empty
	Failed   []Entry
	Baseline Entry
	By       Metric

	balancers, classifiers []string // in the grid's order
}

// Gather ranks the results of all the units, given in any order. Results of
// other work are passed over. It is an error if every combination failed.
func (w *Work) Gather(results []UnitResult) (*Ranking, error) {
	byKey := map[string]UnitResult{}
	for _, result := range results {
		byKey[result.Key] = result
	}
	baseline, err := baselineOf(w.d, w.target, w.plan)
	if err != nil {
		return nil, err
	}
	r := &Ranking{By: w.grid.By, balancers: w.grid.balancerNames(), classifiers: w.grid.classifierNames(),
		Baseline: Entry{Balancer: noBalancer, Classifier: baselineName, Pipeline: learn.Pipeline{Learner: learn.Majority{}}, Validation: baseline}}
	entries := make([]Entry, len(r.balancers)*len(r.classifiers))
	err = parallel.Try(len(entries), func(i int) (err error) {
		entries[i], err = w.entry(i, byKey, baseline.Mean)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Validation == nil {
			r.Failed = append(r.Failed, entry)
		} else {
			r.Entries = append(r.Entries, entry)
		}
	}
	if len(r.Entries) == 0 {
		return nil, fmt.Errorf("every combination failed; %s: %s", r.Failed[0].Name(), r.Failed[0].Problem)
	}
	slices.SortStableFunc(r.Entries, r.compare)
	return r, nil
}

// entry gathers the units of the combination whose first unit is Units[first].
func (w *Work) entry(first int, results map[string]UnitResult, baseline Metrics) (Entry, error) {
	b, c := w.Units[first].Balancer, w.Units[first].Classifier
	entry := Entry{Balancer: w.grid.Balancers[b].Name, Classifier: w.grid.Classifiers[c].Name, Pipeline: w.grid.pipeline(b, c)}
	var folds []*Scored
	for f, fold := range w.plan.Folds {
		result, ok := results[w.Units[first+f*len(w.Units)/len(w.plan.Folds)].Key]
		if result.Problem != "" {
			entry.Problem = cmp.Or(entry.Problem, fmt.Sprintf("fold %d: %s", f+1, result.Problem))
			continue
		}
		if !ok || len(result.Prob) != len(w.y.Schema.Classes) || slices.ContainsFunc(result.Prob, func(p []float64) bool { return len(p) != len(fold.Test) }) {
			return Entry{}, fmt.Errorf("fold %d of %s has no complete result: do that unit again", f+1, entry.Name())
		}
		folds = append(folds, &Scored{Rows: fold.Test, Classes: w.y.Schema.Classes, Actual: slice.Pick(w.y.Class, fold.Test), Prob: result.Prob})
	}
	if entry.Problem == "" {
		entry.Validation = newValidation(w.plan, folds, baseline)
	}
	return entry, nil
}

func (r *Ranking) compare(a, b Entry) int {
	return cmp.Compare(r.By.sign()*r.By.Of(b.Mean), r.By.sign()*r.By.Of(a.Mean))
}

// Best is the first of Entries.
func (r *Ranking) Best() Entry { return r.Entries[0] }

// Find returns the named combination, or says why it failed.
func (r *Ranking) Find(balancer, classifier string) (Entry, error) {
	for _, entry := range slices.Concat(r.Entries, r.Failed) {
		if frame.Fold(entry.Balancer) != frame.Fold(balancer) || frame.Fold(entry.Classifier) != frame.Fold(classifier) {
			continue
		}
		if entry.Validation == nil {
			return Entry{}, fmt.Errorf("%s failed in %s", entry.Name(), entry.Problem)
		}
		return entry, nil
	}
	return Entry{}, fmt.Errorf("there is no %q with %q: the balancers are %q and the classifiers %q", balancer, classifier, r.balancers, r.classifiers)
}

// PValues has, for each of Entries, the corrected resampled t-test against the
// best, adjusted by Holm's method. The best's own is NaN, as are all with one fold.
func (r *Ranking) PValues() []float64 {
	p := slice.NaNs(len(r.Entries))
	for i := 1; i < len(p); i++ {
		if contrast, err := r.Best().CorrectedT(r.Entries[i].Validation, r.By); err == nil {
			p[i] = contrast.P
		}
	}
	return stats.Holm(p)
}

// Table lists the combinations and the baseline, best first, with their mean
// scores over the folds. Its notes name those that failed.
func (r *Ranking) Table() *frame.Frame { return r.Top(len(r.Entries)) }

// Top is Table for the best n combinations and the baseline.
func (r *Ranking) Top(n int) *frame.Frame {
	n = max(0, min(n, len(r.Entries)))
	entries, p := append(r.Entries[:n:n], r.Baseline), append(r.PValues()[:n], math.NaN())
	order := slice.UpTo(len(entries))
	slices.SortStableFunc(order, func(a, b int) int { return r.compare(entries[a], entries[b]) })
	entries, p = slice.Pick(entries, order), slice.Pick(p, order)
	classes := r.Baseline.OutOfFold.Classes
	columns := slices.Concat(
		[]*frame.Column{
			frame.Texts("balancer", slice.Map(entries, func(e Entry) string { return e.Balancer })),
			frame.Texts("classifier", slice.Map(entries, func(e Entry) string { return e.Classifier })),
		},
		metricColumns(classes, slice.Map(entries, func(e Entry) Metrics { return e.Mean })),
		[]*frame.Column{frame.Numbers("sd", slice.Map(entries, func(e Entry) float64 { return r.By.Of(e.SD) })), frame.Numbers("p", p)})
	return frame.Table(fmt.Sprintf("Ranking by %s: %s", r.By, r.Baseline.Plan.Name), columns...).
		Noted(baselineNote(classes), r.Baseline.undefinedNote(r.By),
			fmt.Sprintf("sd is the spread of %s over the folds. p compares it with the first row's by the corrected resampled t-test, after Holm's adjustment.", r.By)).
		Noted(r.failures()...)
}

// Brief is Table for one balancer's worth of candidates, under the heading kind,
// with fewer columns and only the notes that tell of trouble.
func (r *Ranking) Brief(title, kind string) *frame.Frame {
	table := r.Table()
	columns := slices.DeleteFunc(slices.Clone(table.Columns()), func(c *frame.Column) bool {
		return !slices.Contains([]string{"classifier", string(r.By), string(ByAccuracy), string(ByF1), "sd", "p"}, c.Name())
	})
	columns[0] = columns[0].Named(kind)
	return frame.Table(title+": "+r.Baseline.Plan.Name, columns...).Noted(r.Baseline.undefinedNote(r.By)).Noted(r.failures()...)
}

// Wide has the ranking metric with a row for each balancer and a column for each
// classifier, missing where the combination failed.
func (r *Ranking) Wide() *frame.Frame {
	columns := []*frame.Column{frame.Texts("balancer", r.balancers)}
	for _, classifier := range r.classifiers {
		columns = append(columns, frame.Numbers(classifier, slice.Map(r.balancers, func(balancer string) float64 { return r.score(balancer, classifier) })))
	}
	return frame.Table(fmt.Sprintf("Held-out %s", r.By), columns...)
}

func (r *Ranking) score(balancer, classifier string) float64 {
	entry, err := r.Find(balancer, classifier)
	if err != nil {
		return math.NaN()
	}
	return r.By.Of(entry.Mean)
}

// failures has a sentence for each different problem.
func (r *Ranking) failures() []string {
	var problems []string
	names := map[string]string{}
	for _, entry := range r.Failed {
		if names[entry.Problem] == "" {
			problems, names[entry.Problem] = append(problems, entry.Problem), entry.Name()
		} else {
			names[entry.Problem] += ", " + entry.Name()
		}
	}
	return slice.Map(problems, func(problem string) string {
		return fmt.Sprintf("Not ranked: %s. Failed in %s.", names[problem], problem)
	})
}

// Display shows Table.
func (r *Ranking) Display(minGroup int) (map[string]string, error) {
	return r.Table().Display(minGroup)
}

// Plot is a heat map of the ranking metric, balancers by classifiers.
func (r *Ranking) Plot() *chart.Figure {
	heat := chart.Heat{Rows: r.balancers, Columns: r.classifiers, Shading: chart.Shading{Label: string(r.By)}}
	for _, balancer := range r.balancers {
		values := slice.Map(r.classifiers, func(classifier string) float64 { return r.score(balancer, classifier) })
		texts := slice.Map(values, func(value float64) string {
			if math.IsNaN(value) {
				return "failed"
			}
			return fmt.Sprintf("%.3f", value)
		})
		heat.Values, heat.Text = append(heat.Values, values), append(heat.Text, texts)
	}
	return chart.New(fmt.Sprintf("Held-out %s of each balancer and classifier", r.By), "Classifier", "Balancer", heat).
		Noted(fmt.Sprintf("Means over %s. The %s scores %.3f.", r.Baseline.Plan.Name, baselineName, r.By.Of(r.Baseline.Mean)))
}
