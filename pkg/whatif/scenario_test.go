package whatif

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
)

var awkward = fixture.Parse("pre-test,pre,R&D,maths and art,Beca,band,where from,paid\n10,1,5,2,Sí,0-10%,a & b,1\n20,2,6,4,No,55<=,c,0\n")

func TestNamesAndValuesMayHoldSigns(t *testing.T) {
	for text, want := range map[string]string{
		"pre-test-2":                         "pre-test 8 []",
		"pre-2":                              "pre 8 []",
		" PRE-TEST = −1.5 ":                  "pre-test -1.5 []",
		"R&D+10% & maths and art*0.07":       "R&D 11 maths and art 0.7 []",
		"pre+=1; pre-test>=12 and R&D<=3":    "pre 11 pre-test 12 R&D 3 []",
		"beca=yes where band=55<=":           "Beca 1 [1]",
		"band=0-10% WHERE pre>1 & R&D<=6":    "band 0 [1]",
		"paid=no where where from=a & b":     "paid 0 [0]",
		"pre+1 & where from=c":               "pre 11 where from 1 []",
		"pre+1 where band=0-10%|55<=":        "pre 11 [0 1]",
		"pre+1 where beca!=no and paid==yes": "pre 11 [0]",
	} {
		s, err := parse(strings.TrimSpace(text), awkward)
		got := ""
		for _, c := range s.changes {
			got += fmt.Sprint(c.column.Name(), " ", c.apply(10), " ")
		}
		var rows []int
		if len(s.where) > 0 {
			rows, _ = frame.All(s.where...).Rows(awkward)
		}
		if got += fmt.Sprint(rows); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestUnreadableScenariosSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"": "write column+1", "5": "decimal point", "pre": "write column+1", "pre+": "write column+1", "pre+0,5": "decimal point",
		"pre=NaN": "is not one", "pre*1e999": "is not one", "pre=yes": "is not one", "pre=5%": "is not one",
		"post-test+1": `no column "post-test"`, "pre+1 & grant=a-b": `no column "grant"`,
		"beca=maybe": `its values are "No", "Sí"`, "beca+1": "holds categories", "pre+1 & PRE=2": "twice",
		"pre+1 where campus=x": `no column "campus"`, "pre+1 where beca=maybe": "has no value", "pre+1 where beca>1": "does not hold numbers",
		strings.Repeat("pre+1&", 200): "longer than",
	} {
		if _, err := parseAll([]string{text}, awkward); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyTextIsReadOrRefused(t *testing.T) {
	pieces := append(awkward.Names(), "+", "-", "=", "*", ">=", "%", " where ", "&", " and ", "1", "0.5", "Sí", "|", "\xff")
	rapid.Check(t, func(t *rapid.T) {
		s, err := parse(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 9).Draw(t, "pieces"), ""), awkward)
		if err == nil && (len(s.changes) == 0 || math.IsNaN(s.changes[0].apply(1))) {
			t.Fatalf("read as %+v", s)
		}
	})
}

func TestEValueIsTheSameForARatioAndItsInverse(t *testing.T) {
	// A risk ratio of 3.9 gives 3.9 + √(3.9 × 2.9).
	for _, ratio := range []float64{3.9, 1 / 3.9} {
		if got := eValue(ratio); math.Abs(got-7.263034) > 1e-6 {
			t.Errorf("%v gives %v", ratio, got)
		}
	}
}
