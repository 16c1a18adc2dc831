package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"edmlab/pkg/frame"
	"edmlab/pkg/school"
	"edmlab/pkg/stats"
)

// Side says which end of a number, or of a yes or no, fails more often.
type Side int

const (
	Either Side = iota // in a rule, any; in a gap, a category with no order
	High               // more of it, or yes
	Low                // less of it, or no
)

// Gap compares the fail rate of a group of pupils with that of the rest. It is
// stated so that the group fails more often.
type Gap struct {
	Column          string
	Topic           school.Topic
	Group           string // such as “Mean absences” above 6
	Side            Side
	N, Others       int
	Rate, OtherRate float64
	Size            float64 // the difference within school years (Mantel and Haenszel)
	Lower, Upper    float64 // 95%, by Sato's variance
	P               float64 // Cochran, Mantel and Haenszel's, with continuity correction
	Q               float64 // P times the column's number of splits, then adjusted over the columns
	withinYears     bool
}

// smallestSide is the fewest pupils on either side of a comparison.
const smallestSide = 10

// A fourfold counts one school year: pupils and fails, in a group and outside it.
type fourfold struct{ in, inFailed, out, outFailed float64 }

// compare pools the years. It reports false if they hold no information.
func compare(years []fourfold) (g Gap, informative bool) {
	var total fourfold
	var weight, weighted, satoP, satoQ, surplus, variance float64
	for _, y := range years {
		total = fourfold{total.in + y.in, total.inFailed + y.inFailed, total.out + y.out, total.outFailed + y.outFailed}
		if y.in == 0 || y.out == 0 {
			continue
		}
		n, failed := y.in+y.out, y.inFailed+y.outFailed
		weight += y.in * y.out / n
		weighted += (y.inFailed*y.out - y.outFailed*y.in) / n
		satoP += (y.in*y.in*y.outFailed - y.out*y.out*y.inFailed + y.in*y.out*(y.out-y.in)/2) / (n * n)
		satoQ += (y.inFailed*(y.out-y.outFailed) + y.outFailed*(y.in-y.inFailed)) / (2 * n)
		surplus += y.inFailed - y.in*failed/n
		variance += y.in * y.out * failed * (n - failed) / (n * n * (n - 1))
	}
	g = Gap{N: int(total.in), Others: int(total.out), Rate: total.inFailed / total.in, OtherRate: total.outFailed / total.out, Size: weighted / weight}
	reach := stats.Z95 * math.Sqrt(max(0, g.Size*satoP+satoQ)) / weight
	g.Lower, g.Upper = max(-1, g.Size-reach), min(1, g.Size+reach)
	g.P = math.Erfc(max(0, math.Abs(surplus)-0.5) / math.Sqrt(2*variance))
	g.withinYears = len(years) > 1
	return g, variance > 0 && min(g.N, g.Others) >= smallestSide
}

// A cohort is the rows that gaps are measured on: the pupils with a status.
type cohort struct {
	*school.Records
	rows   []int
	failed []int32
	years  []int32
	count  int // of years
}

func newCohort(records *school.Records) (cohort, error) {
	status, err := records.Pupils.Col(records.Status)
	if err != nil {
		return cohort{}, err
	}
	c := cohort{Records: records}
	c.failed, _ = status.Factor()
	c.years, c.count = records.Years()
	c.rows, _ = frame.CompleteRows(status)
	return c, nil
}

// A split is one way to part the pupils on a column: the codes from first to
// last, against the rest. Its groups never depend on who failed.
type split struct {
	first, last   int
	group, others string
	side          Side
}

// rounded shortens a cut, which is one pupil's value, as far as moves at most
// one pupil in fifty across it.
func rounded(cut float64, sorted []float64) float64 {
	upTo := func(v float64) int {
		return sort.Search(len(sorted), func(i int) bool { return sorted[i] > v })
	}
	for digits := 2; digits < 17; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(cut, 'g', digits, 64), 64)
		if moved := upTo(short) - upTo(cut); 50*max(moved, -moved) <= len(sorted) {
			return short
		}
	}
	return cut
}

// cutsIn cuts a short scale, such as answers from 1 to 5, at every step, and
// other numbers near their quartiles.
func cutsIn(sorted []float64) (cuts []float64) {
	if steps := slices.Compact(slices.Clone(sorted)); len(steps) <= 10 {
		return steps[:max(0, len(steps)-1)]
	}
	for quarter := 1; quarter <= 3; quarter++ {
		cut := sorted[(len(sorted)-1)*quarter/4]
		if first, _ := slices.BinarySearch(sorted, cut); cut == sorted[len(sorted)-1] {
			cut = sorted[first-1] // nobody is above the highest value
		}
		cuts = append(cuts, rounded(cut, sorted))
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

func cutsOf(c *frame.Column, rows []int) (codes []int32, splits []split) {
	cuts := cutsIn(c.Take(rows).Sorted())
	codes = make([]int32, c.Len())
	for i, v := range c.Floats() {
		band, _ := slices.BinarySearch(cuts, v)
		if codes[i] = int32(band); math.IsNaN(v) {
			codes[i] = -1
		}
	}
	for i, cut := range cuts {
		shown := frame.FormatNumber(cut)
		splits = append(splits, split{i + 1, len(cuts), "“" + c.Name() + "” above " + shown, "“" + c.Name() + "” up to " + shown, High})
	}
	return codes, splits
}

// splitsOf sets each level of a category against the rest, or cuts a number.
func splitsOf(c *frame.Column, rows []int, topic school.Topic) (codes []int32, splits []split) {
	yesOrNo := !slices.ContainsFunc(c.Floats(), func(v float64) bool { return v != 0 && v != 1 && !math.IsNaN(v) })
	if c.Kind() == frame.Number && !yesOrNo && !topic.Nominal() {
		return cutsOf(c, rows)
	}
	codes, levels := c.Factor()
	for code, level := range levels {
		splits = append(splits, split{code, code, "“" + c.Name() + "” = " + level, "“" + c.Name() + "” other than " + level, Either})
	}
	if len(levels) != 2 {
		return codes, splits
	}
	splits[1].others = splits[0].group
	if yes, known := frame.Truth(levels[1]); known && !topic.Nominal() {
		splits[1].side = map[bool]Side{true: High, false: Low}[yes]
	}
	return codes, splits[1:]
}

func (c cohort) gapsOn(column *frame.Column) (gaps []Gap) {
	topic := c.Topic(column.Name())
	codes, splits := splitsOf(column, c.rows, topic)
	if len(splits) == 0 {
		return nil
	}
	years, count := c.years, c.count
	if topic == school.Year {
		years, count = make([]int32, len(years)), 1
	}
	levels := splits[len(splits)-1].last + 1
	pupils, fails := make([]float64, (levels+1)*count), make([]float64, (levels+1)*count) // the last level is the total
	for _, row := range c.rows {
		if codes[row] >= 0 {
			for _, level := range [2]int{int(codes[row]), levels} {
				pupils[level*count+int(years[row])]++
				fails[level*count+int(years[row])] += float64(c.failed[row])
			}
		}
	}
	tables := make([]fourfold, count)
	for _, s := range splits {
		for y := range tables {
			var in, failed float64
			for level := s.first; level <= s.last; level++ {
				in, failed = in+pupils[level*count+y], failed+fails[level*count+y]
			}
			tables[y] = fourfold{in, failed, pupils[levels*count+y] - in, fails[levels*count+y] - failed}
		}
		g, informative := compare(tables)
		if !informative {
			continue
		}
		g.Column, g.Topic, g.Group, g.Side = column.Name(), topic, s.group, s.side
		if g.Size < 0 {
			g.Group, g.Side = s.others, map[Side]Side{High: Low, Low: High}[s.side]
			g.N, g.Others, g.Rate, g.OtherRate = g.Others, g.N, g.OtherRate, g.Rate
			g.Size, g.Lower, g.Upper = -g.Size, -g.Upper, -g.Lower
		}
		gaps = append(gaps, g)
	}
	return gaps
}

// gaps tests absences and background, never marks, which decide the outcome.
// It returns the clearest gap of each column, clearest first.
func (c cohort) gaps() (clearest []Gap, tests int, err error) {
	columns, err := c.Pupils.Cols(slices.Concat(c.About(school.MeanAbsences), c.Background)...)
	if err != nil {
		return nil, 0, err
	}
	byEvidence := func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.Q, b.Q), cmp.Compare(a.P, b.P), cmp.Compare(b.Size, a.Size))
	}
	var p []float64
	for _, column := range columns {
		if gaps := c.gapsOn(column); len(gaps) > 0 {
			best := slices.MinFunc(gaps, byEvidence)
			clearest, tests = append(clearest, best), tests+len(gaps)
			p = append(p, min(1, best.P*float64(len(gaps))))
		}
	}
	for i, q := range stats.BenjaminiHochberg(p) {
		clearest[i].Q = q
	}
	slices.SortStableFunc(clearest, byEvidence)
	return clearest, tests, nil
}

func (g Gap) evidence() string {
	gap := "The gap"
	if g.withinYears {
		gap = "Within school years the gap"
	}
	return fmt.Sprintf("Failing goes with %s: %.0f%% of these %d pupils fail, against %.0f%% of the other %d. %s is %.0f points (95%% interval %.0f to %.0f).",
		g.Group, 100*g.Rate, g.N, 100*g.OtherRate, g.Others, gap, 100*g.Size, 100*g.Lower, 100*g.Upper)
}
