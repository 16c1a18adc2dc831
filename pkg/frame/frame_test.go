package frame_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
)

// table reads rows separated by " / ".
func table(text string) *frame.Frame {
	var records [][]string
	for row := range strings.SplitSeq(text, " / ") {
		records = append(records, strings.Split(row, ","))
	}
	return testenv.Must(frame.FromRecords(records))
}

func flat(d *frame.Frame) string {
	var rows []string
	for _, record := range d.Records() {
		rows = append(rows, strings.Join(record, ","))
	}
	return strings.Join(rows, " / ")
}

func TestVerbs(t *testing.T) {
	marks := table("course,Año,mark,aid / law,1,6,Sí / art,2,,No / law,2,9,No / ,1,4, / art,1,7,Sí")
	left, right := table("id,g / s1,7 / ,8 / s3,9"), table("id,k / s1,1 / ,2 / ,3")
	mark, by := frame.Col("mark"), []string{"course"}
	derived := func(e frame.Expr) *frame.Frame { return testenv.Must(testenv.Must(marks.Derive("x", e)).Select("x")) }
	kept := func(c frame.Condition) *frame.Frame {
		return testenv.Must(testenv.Must(marks.Filter(c)).Select("mark"))
	}
	for name, test := range map[string]struct {
		got  *frame.Frame
		want string
	}{
		"folded name":      {testenv.Must(marks.Select(" ANO")).Head(1), "Año / 1"},
		"missing fails":    {kept(mark.Above(5)), "mark / 6 / 9 / 7"},
		"and its negation": {kept(frame.Not(mark.Above(5))), "mark / 4"},
		"any":              {kept(frame.Any(mark.Equals(4), frame.Col("course").Is("ART"))), "mark /  / 4 / 7"},
		"yes is sí":        {kept(frame.Col("aid").Is("yes")), "mark / 6 / 7"},
		"absent value":     {kept(frame.Col("course").In("music", "law")), "mark / 6 / 9"},
		"divide by zero":   {derived(mark.Over(frame.Col("año").Minus(frame.Num(1)))), "x /  /  / 9 /  / "},
		"if":               {derived(frame.If(mark.AtLeast(7), frame.Word("pass"), frame.Word("fail"))), "x / fail /  / pass / fail / pass"},
		"or":               {derived(mark.Or(frame.Num(0))), "x / 6 / 0 / 9 / 4 / 7"},
		"lookup":           {derived(frame.Col("course").Lookup(map[string]float64{"law": 5})), "x / 5 /  / 5 /  / "},
		"recode":           {derived(frame.Col("course").Recode(map[string]string{"law": "art"})), "x / art / art / art /  / art"},
		"row mean":         {derived(frame.RowMean("mark", "año")), "x / 3.5 /  / 5.5 / 2.5 / 4"},
		"sort":             {testenv.Must(testenv.Must(marks.Sort(frame.Desc("año"), frame.Desc("mark"))).Select("mark")), "mark / 9 /  / 7 / 6 / 4"},
		"distinct":         {testenv.Must(testenv.Must(marks.Distinct("course")).Select("mark")), "mark / 6 /  / 4"},
		"aggregate": {
			testenv.Must(marks.Aggregate(by, frame.Mean("mark"), frame.Count("mark"), frame.Quantile("mark", 0.25), frame.Mode("aid"), frame.Share("high", mark.Above(6)))),
			"course,n,mark_mean,mark_count,mark_q25,aid_mode,high / art,2,7,1,7,No,1 / law,2,7.5,2,6.75,No,0.5 / ,1,4,1,4,,0",
		},
		"leading zeros": {testenv.Must(table("id,g / 007,4 / 07,6 / 7,8").Aggregate([]string{"id"}, frame.Mean("g"))), "id,n,g_mean / 007,1,4 / 07,1,6 / 7,1,8"},
		"inner join":    {testenv.Must(left.InnerJoin(right, "id")), "id,g,k / s1,7,1"},
		"left join":     {testenv.Must(left.LeftJoin(right, "id")), "id,g,k / s1,7,1 / ,8, / s3,9,"},
		"outer join":    {testenv.Must(left.OuterJoin(table("id,g / s4,1"), "id")), "id,g,g (2) / s1,7, / ,8, / s3,9, / s4,,1"},
		"mixed keys":    {testenv.Must(table("id / 7 / 8").InnerJoin(table("id,k / 8,1 / x,2"), "id")), "id,k / 8,1"},
		"pivot":         {testenv.Must(marks.Pivot(by, "año", "mark")), "course,1,2 / art,7, / law,6,9 / ,4,"},
		"melt":          {testenv.Must(table("id,a,b / 1,2,3").Melt("key", "value", "a", "b")), "id,key,value / 1,a,2 / 1,b,3"},
		"concat":        {testenv.Must(frame.Concat(table("a,b / 1,x"), table("B,a / w,"))), "a,b / 1,x / ,w"},
	} {
		if got := flat(test.got); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	d := table("mark,Mark,course / 1,2,law / 2,x,law")
	second := func(_ *frame.Frame, err error) error { return err }
	for want, err := range map[string]error{
		`no column "corse"; the nearest names are "course"`: second(d.Select("corse")),
		`"MARK" fits more than one column`:                  second(d.Select("MARK")),
		`column "Mark", row 2: "x" is not a number`:         second(d.Filter(frame.Col("Mark").Above(1))),
		`has no value "art"; its values are "law"`:          second(d.Filter(frame.Col("course").Is("art"))),
		`rows 1 and 2 have the same "course"`:               second(d.Pivot(nil, "course", "mark")),
		`two columns are named "mark"`:                      second(d.Rename("course", "mark")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLostRowsAreNoted(t *testing.T) {
	d := table("id,g / a,1 / b, / c,3")
	_, note, err := d.Complete()
	if err != nil || !strings.Contains(note, "1 of 3 rows (g: 1)") {
		t.Errorf("note %q, error %v", note, err)
	}
	if notes := testenv.Must(d.InnerJoin(table("id / a"), "id")).Notes(); len(notes) != 1 || !strings.Contains(notes[0], "2 of 3 rows") {
		t.Errorf("notes %q", notes)
	}
}

func TestDisplayKeepsTextAsText(t *testing.T) {
	page := testenv.Must(table("<b>,x / <script>,1").Titled("<i>").Noted("<u>").Display(0))["text/html"]
	for _, tag := range []string{"<b>", "<script>", "<i>", "<u>"} {
		if strings.Contains(page, tag) {
			t.Errorf("%s is live in %s", tag, page)
		}
	}
}

func TestForwardedDisplayHidesRecordsAndSmallGroups(t *testing.T) {
	d := table("g,t,x / big,1,1 / big,1,1 / big,1,1 / big,1,1 / big,1,1 / lone,1,77")
	groups := testenv.Must(d.Aggregate([]string{"g", "t"}, frame.Mean("x")))
	var decoded frame.Frame
	if err := decoded.UnmarshalBinary(testenv.Must(groups.MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	for name, shown := range map[string]*frame.Frame{
		"aggregate": groups,
		"without n": testenv.Must(testenv.Must(groups.Drop("n")).Sort(frame.Desc("g"))),
		"pivoted":   testenv.Must(groups.Pivot([]string{"g"}, "t", "x_mean")),
		"stacked":   testenv.Must(frame.Concat(groups, groups)),
		"decoded":   &decoded,
	} {
		if text := testenv.Must(shown.Display(5))["text/plain"]; strings.Contains(text, "lone") || !strings.Contains(text, "big") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
	if text := testenv.Must(d.Display(5))["text/plain"]; strings.Contains(text, "big") {
		t.Errorf("records were shown:\n%s", text)
	}
}

func TestPretty(t *testing.T) {
	for _, test := range []struct {
		values []float64
		want   []string
	}{
		{[]float64{2019, 3}, []string{"2019", "3"}},
		{[]float64{0.5, 1.25, math.NaN()}, []string{"0.50", "1.25", "never"}},
		{[]float64{0.123456, 0.7, 1.4697e-8}, []string{"0.1235", "0.7000", "1.5e-08"}},
		{[]float64{872.788732, 28.7387899}, []string{"872.8", "28.7"}},
	} {
		if got := frame.Numbers("x", test.values).BlankAs("never").Pretty(); !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestLevelsSortAsPeopleDo(t *testing.T) {
	want := []string{"Álgebra", "art", "term 2", "Term 10"}
	if _, got := frame.Categories("c", []string{"Term 10", "art", "term 2", "Álgebra"}).Factor(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMatrix(t *testing.T) {
	if got := testenv.Must(table("a,b / 1,2 / 3,4").Matrix()); !mat.Equal(got.T(), mat.NewDense(2, 2, []float64{1, 3, 2, 4})) {
		t.Errorf("got %v", mat.Formatted(got))
	}
}

func numbers(n int) *rapid.Generator[[]float64] {
	few := rapid.SampledFrom([]float64{math.NaN(), math.Copysign(0, -1), 0, 1, 2, -3})
	return rapid.OneOf(rapid.SliceOfN(few, n, n), rapid.SliceOfN(rapid.OneOf(few, rapid.Float64()), n, n))
}

func TestSortAgreesWithComparisonSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 80).Draw(t, "n")
		a, b := numbers(n).Draw(t, "a"), numbers(n).Draw(t, "b")
		rows := make([]int, n)
		for i := range rows {
			rows[i] = i
		}
		d := testenv.Must(frame.New(frame.Numbers("a", a), frame.Numbers("b", b), frame.Ints("row", rows)))
		// cmp.Compare puts NaN first, so the reversed order puts it last.
		slices.SortStableFunc(rows, func(i, j int) int { return cmp.Or(cmp.Compare(-a[j], -a[i]), cmp.Compare(b[j], b[i])) })
		got := testenv.Must(testenv.Must(d.Sort(frame.Asc("a"), frame.Desc("b"))).Floats("row"))
		if diff := gocmp.Diff(frame.Ints("", rows).Floats(), got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestJoinAgreesWithAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := numbers(rapid.IntRange(0, 20).Draw(t, "n")).Draw(t, "a"), numbers(rapid.IntRange(0, 20).Draw(t, "m")).Draw(t, "b")
		want := 0
		for _, x := range a {
			for _, y := range b {
				if x == y {
					want++
				}
			}
		}
		if got := testenv.Must(testenv.Must(frame.New(frame.Numbers("k", a))).InnerJoin(testenv.Must(frame.New(frame.Numbers("k", b))), "k")).Len(); got != want {
			t.Fatalf("%d rows, want %d", got, want)
		}
	})
}
