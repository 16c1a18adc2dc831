package survival

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Test is a chi-square test. With nothing to compare, DF is 0 and the rest NaN.
type Test struct {
	Chi2 float64
	DF   int
	P    float64
}

func chiSquare(chi2 float64, df int) Test {
	if df == 0 {
		return Test{math.NaN(), 0, math.NaN()}
	}
	return Test{chi2, df, distuv.ChiSquared{K: float64(df)}.Survival(max(0, chi2))}
}

// LogRankTest asks whether groups leave at different rates.
type LogRankTest struct {
	Test
	Variable, Strata   string
	Levels             []string
	N                  []int
	Observed, Expected []float64
	steps              [][][]step // by stratum, then group
	note               string
}

// LogRank compares the values of c.Group, within each value of c.Strata if set.
func LogRank(d *frame.Frame, c Columns) (*LogRankTest, error) {
	if c.Group == "" {
		return nil, errors.New("the log-rank test needs a Group column to compare")
	}
	s, err := c.read(d)
	if err != nil {
		return nil, err
	}
	t := LogRankTest{Variable: s.group.name, Strata: s.strata.name, Levels: s.group.levels, steps: s.stepsByStratum(), note: s.note}
	return t.run(), nil
}

// LogRank tests whether the curves differ.
func (c *Curves) LogRank() *LogRankTest {
	t := LogRankTest{Variable: cmp.Or(c.Variable, everyone), steps: [][][]step{c.steps}, note: c.note}
	for _, curve := range c.Groups {
		t.Levels = append(t.Levels, curve.Level)
	}
	return t.run()
}

func (t LogRankTest) run() *LogRankTest {
	t.N = make([]int, len(t.Levels))
	for _, stratum := range t.steps {
		for g, steps := range stratum {
			if len(steps) > 0 {
				t.N[g] += int(steps[0].atRisk)
			}
		}
	}
	t.Test, t.Observed, t.Expected = logRank(t.steps)
	return &t
}

func logRank(strata [][][]step) (test Test, observed, expected []float64) {
	k := len(strata[0])
	observed, expected = make([]float64, k), make([]float64, k)
	variance := make([]float64, k*k)
	next, atRisk := make([]int, k), make([]float64, k)
	for _, groups := range strata {
		clear(next)
		for {
			now, n := int32(math.MaxInt32), 0.0
			for g, steps := range groups {
				if atRisk[g] = 0; next[g] < len(steps) {
					now, atRisk[g] = min(now, steps[next[g]].time), float64(steps[next[g]].atRisk)
					n += atRisk[g]
				}
			}
			if n == 0 {
				break
			}
			events := 0.0
			for g, steps := range groups {
				if atRisk[g] > 0 && steps[next[g]].time == now {
					left := float64(steps[next[g]].exits[dropout])
					observed[g] += left
					events += left
					next[g]++
				}
			}
			if events == 0 {
				continue
			}
			hazard := events / n
			weight := hazard * (n - events) / (max(1, n-1) * n)
			for g, ng := range atRisk {
				expected[g] += hazard * ng
				row, weighted := variance[g*k:][:len(atRisk)], weight*ng
				row[g] += weighted * (n - ng)
				for h := g + 1; h < len(atRisk); h++ {
					row[h] -= weighted * atRisk[h]
				}
			}
		}
	}
	gaps := make([]float64, k)
	for g := range gaps {
		gaps[g] = observed[g] - expected[g]
	}
	return chiSquare(quadratic(gaps, mat.NewSymDense(k, variance))), observed, expected
}

func (t *LogRankTest) strataNote() string {
	if t.Strata == "" {
		return ""
	}
	return fmt.Sprintf("Compared within each value of %s.", t.Strata)
}

// Caution is a sentence if some group expects under one dropout, and otherwise "".
// One early leaver in such a group can make the whole test significant.
func (t *LogRankTest) Caution() string {
	if t.DF == 0 || !slices.ContainsFunc(t.Expected, func(e float64) bool { return 0 < e && e < 1 }) {
		return ""
	}
	return fmt.Sprintf("A value of %s is too rare to expect one dropout, so its test is unreliable.", t.Variable)
}

// Table returns each group's dropouts beside those expected if all were alike.
func (t *LogRankTest) Table() *frame.Frame {
	verdict := fmt.Sprintf("χ² = %.4g, df = %d, p = %.3g.", t.Chi2, t.DF, t.P)
	if t.DF == 0 {
		verdict = nothingToTest
	}
	return frame.Table("Log-rank test by "+t.Variable, frame.Categories("level", t.Levels), frame.Ints("n", t.N),
		frame.Numbers("observed", t.Observed), frame.Numbers("expected", t.Expected),
	).Counting("n").Noted(verdict, t.Caution(), t.strataNote(), t.note)
}

// Parts shows the test as its table.
func (t *LogRankTest) Parts() []any { return []any{t.Table()} }

// Pairwise tests each pair of groups on its own rows, with Holm's correction,
// strongest evidence first.
func (t *LogRankTest) Pairwise() *frame.Frame {
	var pairs [][2]int
	for a := range t.Levels {
		for b := a + 1; b < len(t.Levels); b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	tests := make([]Test, len(pairs))
	parallel.For(len(pairs), func(i int) {
		strata := make([][][]step, len(t.steps))
		for k, groups := range t.steps {
			strata[k] = [][]step{groups[pairs[i][0]], groups[pairs[i][1]]}
		}
		tests[i], _, _ = logRank(strata)
	})
	p, smaller := make([]float64, len(pairs)), make([]float64, len(pairs))
	for i, pair := range pairs {
		p[i], smaller[i] = tests[i].P, float64(min(t.N[pair[0]], t.N[pair[1]]))
	}
	rows := frame.Rows("a", "b", "chi2", "p", "p (Holm)")
	for i, adjusted := range stats.Holm(p) {
		rows.Add(t.Levels[pairs[i][0]], t.Levels[pairs[i][1]], tests[i].Chi2, p[i], adjusted)
	}
	table := rows.Table("Pairwise log-rank tests by "+t.Variable).Behind(smaller).Noted(t.strataNote(), t.note)
	sorted, _ := table.Sort(frame.Desc("chi2")) // the column was made just above
	return sorted
}

// LogRanks returns a row for each column's [Curves.LogRank].
func (c Comparison) LogRanks() *frame.Frame {
	rows := frame.Rows("variable", "chi2", "df", "p")
	var notes []string
	for _, curves := range c {
		t := curves.LogRank()
		rows.Add(t.Variable, t.Chi2, t.DF, t.P)
		if notes = append(notes, t.note); t.DF == 0 {
			notes = append(notes, nothingToTest)
		}
		notes = append(notes, t.Caution())
	}
	return rows.Table("Log-rank tests").Noted(notes...)
}

const nothingToTest = "A test takes two groups, and dropouts while both are followed."
