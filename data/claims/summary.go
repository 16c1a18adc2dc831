package claims

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Results is a set of checked claims.
type Results []Result

// Group is the results that share one cause, or wait for the same data.
type Group struct {
	Heading string
	Results Results
}

// Count is the number of results with one verdict.
type Count struct {
	Verdict Verdict
	N       int
}

// String puts the count in words, such as "3 within rounding".
func (c Count) String() string {
	words := map[Verdict][2]string{
		Reproduced: {"reproduced", "reproduced"},
		Rounding:   {"within rounding", "within rounding"},
		Erratum:    {"differs", "differ"},
		NeedsData:  {"needs unpublished data", "need unpublished data"},
	}[c.Verdict]
	if c.N == 1 {
		return "1 " + words[0]
	}
	return fmt.Sprintf("%d %s", c.N, words[1])
}

// With returns the results that have this verdict.
func (rs Results) With(verdict Verdict) Results {
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return r.Verdict != verdict })
}

// Counts returns how many results have each verdict that occurs.
func (rs Results) Counts() []Count {
	var counts []Count
	for _, verdict := range []Verdict{Reproduced, Rounding, Erratum, NeedsData} {
		if n := len(rs.With(verdict)); n > 0 {
			counts = append(counts, Count{verdict, n})
		}
	}
	return counts
}

// Summary returns the counts as one line.
func (rs Results) Summary() string {
	var parts []string
	for _, count := range rs.Counts() {
		parts = append(parts, count.String())
	}
	return strings.Join(parts, ", ")
}

// Agreeing returns the results that are reproduced or within rounding as one
// group, headed by the places in the paper that they come from.
func (rs Results) Agreeing() []Group {
	const mostPlaces = 12
	agreeing := slices.Concat(rs.With(Reproduced), rs.With(Rounding))
	var places []string
	topic := regexp.MustCompile(`, \p{Ll}.*`) // "Section 3, trend" is in Section 3
	number := regexp.MustCompile(`^[0-9]`)
	place := func(r Result) string {
		return number.ReplaceAllString(topic.ReplaceAllString(r.Where, ""), "Section $0")
	}
	for _, group := range agreeing.group(place) {
		if group.Heading != "" {
			places = append(places, group.Heading)
		}
	}
	if len(places) > mostPlaces {
		places = append(places[:mostPlaces], "and more")
	}
	return agreeing.group(func(Result) string { return cmp.Or(strings.Join(places, "; "), "Values in the paper") })
}

// Errata groups the errata by cause. One with no cause stands alone, headed by its own text.
func (rs Results) Errata() []Group {
	return rs.With(Erratum).group(func(r Result) string { return cmp.Or(r.Cause, r.Text) })
}

// Waiting groups the claims that cannot be checked by the data that they need.
func (rs Results) Waiting() []Group {
	return rs.With(NeedsData).group(func(r Result) string { return r.Needs })
}

func (rs Results) group(heading func(Result) string) []Group {
	var groups []Group
	for _, r := range rs {
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Heading == heading(r) })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Heading: heading(r)})
		}
		groups[i].Results = append(groups[i].Results, r)
	}
	return groups
}
