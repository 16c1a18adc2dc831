package school

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/stats"
)

// Targets are what a school aims for. Zero sets no target.
type Targets struct {
	PassRate    float64 // at least; from 0 to 1
	MeanMark    float64 // at least
	AbsenceRate float64 // at most; from 0 to 1
	// Lessons is how many lessons each count of absences is out of. Without it
	// there is no absence rate.
	Lessons float64
}

// Indicator sums up one group of pupils. What cannot be known is NaN.
type Indicator struct {
	By, Group              string
	N                      int     // pupils behind the least complete of its figures
	PassRate, Lower, Upper float64 // with Wilson's 95% interval
	MeanMark               float64
	Absences, AbsenceRate  float64 // the mean count, and its share of the lessons
	Missed                 []string

	exposes int // the fewest pupils whose figures could be worked out if this row were shown
}

// Indicators holds the whole school first, then its subjects and groups.
type Indicators struct {
	Targets Targets
	Rows    []Indicator
}

// Indicators measures the school by year, by class and by subject. Where there
// are years, the last class column is taken within each. A subject is passed
// with the pass mark.
func (s *Records) Indicators(t Targets) (*Indicators, error) {
	if !(min(t.PassRate, t.AbsenceRate, t.MeanMark, t.Lessons) >= 0 && max(t.PassRate, t.AbsenceRate) <= 1) {
		return nil, fmt.Errorf("targets cannot be negative, and rates run from 0 to 1 (write 90%% as 0.9); the pass rate is %v and the absence rate %v", t.PassRate, t.AbsenceRate)
	}
	first := func(names []string) []float64 {
		if len(names) == 0 {
			return nil
		}
		return s.column(names[0]).Floats()
	}
	passes := make([]float64, s.Pupils.Len())
	failed, _ := s.column(s.Status).Factor()
	for i, code := range failed {
		passes[i] = [...]float64{math.NaN(), 1, 0}[code+1]
	}
	result := &Indicators{Targets: t}
	measure := func(by, group string, rows []int) Indicator {
		return t.measure(by, group, rows, passes, first(s.About(MeanMark)), first(s.About(MeanAbsences)))
	}
	everyone := slice.UpTo(s.Pupils.Len())
	school := measure("all", "All pupils", everyone)
	result.Rows = append(result.Rows, school)
	years, classes := s.About(Year), s.About(Class)
	var nested string
	if len(years) > 0 && len(classes) > 0 {
		nested, classes = classes[len(classes)-1], classes[:len(classes)-1]
	}
	for i, by := range slices.Concat(years, classes) {
		groups, members := s.divide(school, everyone, by, measure)
		result.Rows = append(result.Rows, groups...)
		if i > 0 || nested == "" {
			continue
		}
		for g, year := range groups {
			within, _ := s.divide(year, members[g], nested, measure)
			for _, class := range within {
				class.Group = year.Group + ", " + class.Group
				result.Rows = append(result.Rows, class)
			}
		}
	}
	for k, subject := range s.Subjects {
		marks := s.column(subject).Floats()
		for i, v := range marks {
			if passes[i] = math.NaN(); s.PassMark > 0 && !math.IsNaN(v) {
				passes[i] = map[bool]float64{true: 1}[v >= s.PassMark]
			}
		}
		result.Rows = slices.Insert(result.Rows, 1+k, t.measure("subject", subject, everyone, passes, marks, first(s.absencesIn(subject))))
	}
	return result, nil
}

// divide measures the parts of a group. A hidden part could be had by taking the
// others from the whole, so each part exposes those smaller than itself.
func (s *Records) divide(whole Indicator, rows []int, by string, measure func(by, group string, rows []int) Indicator) (parts []Indicator, members [][]int) {
	groups, _ := frame.Table("", s.column(by).Take(rows)).GroupBy(by)
	var order []int
	for g := range groups.Len() {
		var own []int
		for _, i := range groups.Rows(g) {
			own = append(own, rows[i])
		}
		parts = append(parts, measure(by, cmp.Or(groups.Keys()[0].Label(g), "(missing)"), own))
		members, order = append(members, own), append(order, g)
	}
	slices.SortStableFunc(order, func(a, b int) int { return parts[a].N - parts[b].N })
	smaller := 0
	for _, g := range order {
		parts[g].exposes = min(parts[g].N, whole.exposes, cmp.Or(smaller, parts[g].N))
		smaller += parts[g].N
	}
	return parts, members
}

// absencesIn finds a subject's absences by the words that their names share.
func (s *Records) absencesIn(subject string) []string {
	own := frame.Words(subject)
	return slices.DeleteFunc(slices.Clone(s.Absences), func(name string) bool {
		if a, m := frame.Fold(name), frame.Fold(subject); strings.HasPrefix(a, "f") && "n"+a[1:] == m {
			return false
		}
		stem := slices.DeleteFunc(frame.Words(name), func(word string) bool { return says(absenceWords+`|^(in|em|en|de)$`, word) })
		return len(stem) == 0 || slices.ContainsFunc(stem, func(word string) bool { return !slices.Contains(own, word) })
	})
}

func (t Targets) measure(by, group string, rows []int, passes, marks, absences []float64) Indicator {
	row := Indicator{By: by, Group: group, N: len(rows)}
	mean := func(values []float64) (mean, count float64) {
		for _, i := range rows {
			if values != nil && !math.IsNaN(values[i]) {
				mean, count = mean+values[i], count+1
			}
		}
		if count > 0 {
			row.N = min(row.N, int(count))
		}
		return mean / count, count
	}
	rate, n := mean(passes)
	row.PassRate = rate
	row.Lower, row.Upper = stats.Wilson(rate, n)
	row.MeanMark, _ = mean(marks)
	row.Absences, _ = mean(absences)
	row.exposes = row.N
	row.AbsenceRate = row.Absences / cmp.Or(t.Lessons, math.NaN())
	if row.Upper < t.PassRate {
		row.Missed = append(row.Missed, "pass rate")
	} else if row.PassRate < t.PassRate {
		row.Missed = append(row.Missed, "pass rate?")
	}
	if t.MeanMark > 0 && row.MeanMark < t.MeanMark {
		row.Missed = append(row.Missed, "mean mark")
	}
	if t.AbsenceRate > 0 && row.AbsenceRate > t.AbsenceRate {
		row.Missed = append(row.Missed, "absence rate")
	}
	return row
}

func (t Targets) String() string {
	var parts []string
	if t.PassRate > 0 {
		parts = append(parts, fmt.Sprintf("a pass rate of at least %.3g%%", 100*t.PassRate))
	}
	if t.MeanMark > 0 {
		parts = append(parts, fmt.Sprintf("a mean mark of at least %v", t.MeanMark))
	}
	if t.AbsenceRate > 0 && t.Lessons > 0 {
		parts = append(parts, fmt.Sprintf("an absence rate of at most %.3g%%", 100*t.AbsenceRate))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Table has a row for each group.
func (in *Indicators) Table() *frame.Frame {
	rows := frame.Rows("by", "group", "n", "pass rate", "lower", "upper", "mean mark", "absences", "absence rate", "targets missed")
	var people []float64
	for _, r := range in.Rows {
		people = append(people, float64(r.exposes))
		rows.Add(r.By, r.Group, r.N, r.PassRate, r.Lower, r.Upper, r.MeanMark, r.Absences, r.AbsenceRate, cmp.Or(strings.Join(r.Missed, ", "), "none"))
	}
	table := rows.Table("Indicators").Behind(people).Showing(40).Noted("Targets: " + in.Targets.String() + ". The pass rate has Wilson's 95% interval; a question mark means that the interval reaches the target.")
	if math.IsNaN(in.Rows[0].Absences) {
		table, _ = table.Drop("absences", "absence rate")
	} else if in.Targets.Lessons == 0 {
		table, _ = table.Drop("absence rate")
		return table.Noted("An absence rate needs the number of lessons.")
	}
	return table
}

// Plot draws the pass rates against the target, keeping of each kind of
// group the twenty that are most clearly low.
func (in *Indicators) Plot() *chart.Figure {
	figure := chart.New("Pass rates, with 95% intervals", "Pass rate", "")
	var rates chart.Intervals
	const most = 20
	order := slice.UpTo(len(in.Rows))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(in.Rows[a].Upper, in.Rows[b].Upper) })
	ofKind, rank := map[string]int{}, make([]int, len(in.Rows))
	for _, i := range order {
		rank[i] = ofKind[in.Rows[i].By]
		ofKind[in.Rows[i].By]++
	}
	for i, r := range in.Rows {
		if rank[i] >= most {
			figure.Note = "Of each kind of group, the twenty most clearly low are drawn; among very many, some are low by chance."
			continue
		}
		label := r.Group
		if r.By != "all" && r.By != "subject" {
			label = r.By + ": " + label
		}
		rates.Labels, rates.Counts = append(rates.Labels, label), append(rates.Counts, r.exposes)
		rates.Values, rates.Lower, rates.Upper = append(rates.Values, r.PassRate), append(rates.Lower, r.Lower), append(rates.Upper, r.Upper)
	}
	figure.X.Percent, figure.Marks = true, []chart.Mark{rates}
	if in.Targets.PassRate > 0 {
		return figure.With(chart.VLine{X: in.Targets.PassRate, Label: "Target", Colour: chart.Red})
	}
	return figure
}

// Parts shows the plot and the table.
func (in *Indicators) Parts() []any { return []any{in.Plot(), in.Table()} }
