package claims_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/data/claims"
	"edmlab/data/papers"
)

func Example() {
	list, _ := claims.Parse("id,claim,printed,tolerance\nmine.accuracy,Test accuracy,0.7949,0.0001\n")
	for _, computed := range []float64{0.79492, 0.79498, 0.81} {
		result, _ := list[0].Check(computed)
		fmt.Println(result.Rounded(), result.Verdict)
	}
	// Output:
	// 0.79492 reproduced
	// 0.79498 rounding
	// 0.81 erratum
}

// The reference holds an independent recomputation of every claim, with its verdict.
func TestVerdictsMatchTheReference(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var all claims.List
	for _, paper := range papers.Names() {
		list, err := claims.Shipped(paper)
		if err != nil {
			t.Fatal(paper, err)
		}
		if _, ok := papers.Describe(paper); !ok || len(list.Under(paper+".")) != len(list) {
			t.Errorf("%s needs an about.json, and its name at the start of each id", paper)
		}
		all = append(all, list...)
	}
	for _, row := range rows[1:] {
		claim, err := all.Find(row[0])
		if err != nil {
			t.Fatal(err)
		}
		got := claim.Unchecked()
		if claim.Needs == "" {
			var value any = row[1]
			if x, err := strconv.ParseFloat(row[1], 64); err == nil {
				value = x
			}
			if got, err = claim.Check(value); err != nil {
				t.Fatal(err)
			}
		}
		if string(got.Verdict) != row[2] {
			t.Errorf("%s: printed %s, computed %s: %s, want %s", claim.ID, claim.Printed, row[1], got.Verdict, row[2])
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		printed string
		value   any
		want    claims.Verdict
	}{
		{"0.50", 0.506, claims.Erratum},
		{"0.5", 0.506, claims.Reproduced},
		{"−2.1", -2.14, claims.Reproduced},
		{"57.1 %", 57.12, claims.Reproduced},
		{"< 0.001", 2e-7, claims.Reproduced},
		{"<0.001", 0.001, claims.Erratum},
		{"1.5E-8", 1.47e-8, claims.Reproduced},
		{"1.5e-12", 3e-12, claims.Erratum},
		{"7", uint8(7), claims.Reproduced},
		{"TRUE", true, claims.Reproduced},
		{"2020–2021", "2020-2021", claims.Reproduced},
		{"a; b", []string{"A", "B"}, claims.Reproduced},
	} {
		got, err := claims.Claim{Printed: c.printed}.Check(c.value)
		if err != nil || got.Verdict != c.want {
			t.Errorf("%q against %v: %s, %v; want %s", c.printed, c.value, got.Verdict, err, c.want)
		}
	}
	for printed, value := range map[string]any{"1": math.NaN(), "0,5": 0.5, "2": nil, "3": []int{3}} {
		if _, err := (claims.Claim{Printed: printed}).Check(value); err == nil {
			t.Errorf("%q against %v gave a verdict", printed, value)
		}
	}
}

func TestAValueReproducesItsOwnRounding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, places := rapid.Float64Range(-1e3, 1e3).Draw(t, "x"), rapid.IntRange(0, 4).Draw(t, "places")
		claim := claims.Claim{Printed: strconv.FormatFloat(x, 'f', places, 64)}
		near, _ := claim.Check(x)
		far, _ := claim.Check(x + 1.1*math.Pow10(-places))
		if near.Verdict != claims.Reproduced || far.Verdict != claims.Erratum {
			t.Fatalf("%s: %s and %s", claim.Printed, near.Verdict, far.Verdict)
		}
	})
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       `no "id" column`,
		"id;claim;printed\n":                     "with commas",
		"id,claim,printed\na,x, y,1\n":           "line 2: wrong number of fields: the header has 3",
		"id,claim,printed\na,x,1\na,y,2\n":       "rows 1 and 2",
		"id,claim,printed,tolerance\na,x,1,-1\n": "row 1: the tolerance",
	} {
		if _, err := claims.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestErrataShareTheirCause(t *testing.T) {
	results := claims.Results{
		{Claim: claims.Claim{Cause: "swapped"}, Verdict: claims.Erratum},
		{Claim: claims.Claim{Text: "alone"}, Verdict: claims.Erratum},
		{Claim: claims.Claim{Cause: "swapped"}, Verdict: claims.Erratum},
		{Claim: claims.Claim{Cause: "swapped"}, Verdict: claims.Reproduced},
	}
	groups := results.Errata()
	if len(groups) != 2 || len(groups[0].Results) != 2 || groups[1].Heading != "alone" || results.Summary() != "1 reproduced, 3 differ" {
		t.Errorf("%v; %s", groups, results.Summary())
	}
}
