// Package verdict tests a study's qualitative findings, such as "marks fall as
// absences rise", on other data. Each function states its criterion, and finds
// that the claim holds here, does not, or cannot be tested here. "Does not" may
// only mean that the data are too few, so the evidence gives the size.
package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/stability"
	"edmlab/pkg/stats"
)

// Result is how a claim fared.
type Result string

// The results.
const (
	Holds      Result = "holds here"
	DoesNot    Result = "does not hold here"
	Untestable Result = "cannot be tested here"
)

// Verdict is a claim, its result and the evidence.
type Verdict struct {
	Claim    string
	Result   Result
	Evidence string
	People   int // the fewest behind the evidence, if it describes any
}

const rate = 0.05 // of false discoveries, or of false alarms for a single test

func judged(claim string, holds bool, people int, format string, args ...any) Verdict {
	return Verdict{claim, map[bool]Result{true: Holds, false: DoesNot}[holds], fmt.Sprintf(format, args...), people}
}

func untestable(claim string) Verdict {
	return Verdict{Claim: claim, Result: Untestable, Evidence: "The data lack the columns, or the pupils, that it needs."}
}

// Expectation is what a claim says of a block of correlations.
type Expectation int

const (
	Positive Expectation = iota // most pairs are clearly above zero
	Negative                    // most pairs are clearly below zero
	Present                     // either of those
	Weak                        // the middle pair lies between −0.3 and 0.3
)

// Correlated tests a claim about the correlations of columns a with columns b.
// A pair is clear when its q is under 0.05.
func Correlated(claim string, matrix *stats.Correlations, a, b []string, expect Expectation) Verdict {
	block, err := matrix.Between(a, b)
	if err != nil {
		return Verdict{Claim: claim, Result: Untestable, Evidence: err.Error()}
	}
	middle, ok := block.Middle()
	if !ok || math.IsNaN(middle.Lower) {
		return untestable(claim)
	}
	positive, negative := block.Clear(rate)
	up, down := 2*positive > len(block.Pairs), 2*negative > len(block.Pairs)
	holds := map[Expectation]bool{Positive: up, Negative: down, Present: up || down, Weak: math.Abs(middle.R) < 0.3}[expect]
	size := fmt.Sprintf("r = %.2f (95%% interval %.2f to %.2f)", twoPlaces(middle.R), twoPlaces(middle.Lower), twoPlaces(middle.Upper))
	if len(block.Pairs) == 1 {
		return judged(claim, holds, middle.N, "%s with %s: %s, q = %.2g.", middle.A, middle.B, size, middle.Q)
	}
	return judged(claim, holds, middle.N, "Of %d pairs, %d are clearly positive and %d clearly negative; the middle one has %s.", len(block.Pairs), positive, negative, size)
}

// twoPlaces rounds so that nothing is written as -0.00.
func twoPlaces(v float64) float64 { return math.Round(100*v)/100 + 0 }

// OneDirection holds if all loadings on the first component share a sign.
// components may be nil.
func OneDirection(claim string, components *stats.Components) Verdict {
	if components == nil || len(components.Names) < 2 {
		return untestable(claim)
	}
	low, high := slices.Min(components.Loadings[0]), slices.Max(components.Loadings[0])
	return judged(claim, low > 0, components.N, "Loadings run from %.2f to %.2f; the component holds %.0f%% of the variance.", low, high, 100*components.Shares()[0])
}

// MoreScattered holds if the rows of d whose group column equals level lie
// farther from their own centre, on the first two components, than the other
// rows do from theirs (Welch's test of the distances). components may be nil.
func MoreScattered(claim string, components *stats.Components, d *frame.Frame, group, level string) Verdict {
	if components == nil {
		return untestable(claim)
	}
	scores, err := components.Scores(d, 2)
	groups, missing := d.Col(group)
	if err := cmp.Or(err, missing); err != nil {
		return Verdict{Claim: claim, Result: Untestable, Evidence: err.Error()}
	}
	complete, _ := frame.CompleteRows(groups, scores.Columns()[0])
	var mean, variance, n [2]float64 // of the distances; variance is that of their mean
	for side := range 2 {
		rows := slices.DeleteFunc(slices.Clone(complete), func(row int) bool { return (groups.Label(row) == level) == (side == 1) })
		if len(rows) < 5 {
			return untestable(claim)
		}
		distances := make([]float64, len(rows))
		for _, c := range scores.Take(rows).Columns() {
			centre := stat.Mean(c.Floats(), nil)
			for i, v := range c.Floats() {
				distances[i] = math.Hypot(distances[i], v-centre)
			}
		}
		n[side] = float64(len(rows))
		mean[side], variance[side] = stat.MeanVariance(distances, nil)
		variance[side] /= n[side]
	}
	both := variance[0] + variance[1]
	if both == 0 {
		return untestable(claim)
	}
	df := both * both / (variance[0]*variance[0]/(n[0]-1) + variance[1]*variance[1]/(n[1]-1))
	p := 2 * distuv.StudentsT{Sigma: math.Sqrt(both), Nu: df}.CDF(-math.Abs(mean[0]-mean[1]))
	return judged(claim, mean[0] > mean[1] && p < rate, int(min(n[0], n[1])),
		"Mean distance from the group's centre: %.2f for %s, %.2f for the rest (p = %.2g).", mean[0], level, mean[1], p)
}

// RootIs holds if the tree's first split is on one of the columns. It cannot be
// tested where shuffled labels give that root over half as often as real ones do.
// check may be nil.
func RootIs(claim string, check *stability.Result, columns []string) Verdict {
	if check == nil || len(columns) == 0 {
		return untestable(claim)
	}
	for _, in := range check.Inputs {
		if in.Name == check.Root {
			v := judged(claim, slices.Contains(columns, in.Name), 0,
				"The root is %s, as it is in %.0f%% of bootstrap samples and %.0f%% of shuffles.", in.Name, 100*in.Root, 100*in.RootByChance)
			if v.Result == Holds && 2*in.RootByChance > in.Root {
				v.Result, v.Evidence = Untestable, v.Evidence+" Chance gives it too often for it to mean much."
			}
			return v
		}
	}
	return judged(claim, false, 0, "The tree has no split.")
}

// Lead holds if the first three of ranked include a column from each set.
func Lead(claim string, ranked []string, sets ...[]string) Verdict {
	leading, holds := ranked[:min(3, len(ranked))], true
	for _, set := range sets {
		if len(set) == 0 || len(ranked) == 0 {
			return untestable(claim)
		}
		holds = holds && slices.ContainsFunc(set, func(name string) bool { return slices.Contains(leading, name) })
	}
	return judged(claim, holds, 0, "The leading inputs are: %s.", strings.Join(leading, ", "))
}

// Associated holds if any of the associations has q under 0.05.
func Associated(claim string, strengths stats.Strengths) Verdict {
	strengths = slices.DeleteFunc(slices.Clone(strengths), func(s stats.Strength) bool { return math.IsNaN(s.Q) })
	if len(strengths) == 0 {
		return untestable(claim)
	}
	s := slices.MinFunc(strengths, func(a, b stats.Strength) int { return cmp.Compare(a.P, b.P) })
	return judged(claim, s.Q < rate, s.N, "The clearest column is %s: %s = %.2f, q = %.2g.", s.Column, s.Measure, s.Value, s.Q)
}

// List is several verdicts.
type List []Verdict

// Count returns how many have the result.
func (l List) Count(result Result) int {
	return len(slices.DeleteFunc(slices.Clone(l), func(v Verdict) bool { return v.Result != result }))
}

// Table has a row for each verdict.
func (l List) Table() *frame.Frame {
	rows := frame.Rows("finding", "verdict", "evidence")
	var people []float64
	for _, v := range l {
		rows.Add(v.Claim, string(v.Result), v.Evidence)
		people = append(people, float64(v.People))
	}
	return rows.Table("The findings, tested on these data").Behind(people)
}
