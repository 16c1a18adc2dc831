package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/tabfile"
)

func saved(t testing.TB, name string, contents []byte) File {
	path := filepath.Join(t.TempDir(), name)
	testenv.Must(0, os.WriteFile(path, contents, 0o600))
	return File{Path: path}
}

const examHeader = "school code;sex;age;maths;essay;answers\n"

// examRows returns random rows with gaps in every column. 12,000 fill a block.
func examRows(rows int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text []byte
	for range rows {
		cells := []string{fmt.Sprintf("%04d", random.IntN(90)), []string{"F", "M", "Não"}[random.IntN(3)], fmt.Sprint(16 + random.IntN(6)),
			fmt.Sprintf("%.1f", 500+80*random.NormFloat64()), fmt.Sprint(20 * random.IntN(50)), `"ABCDE;ABCDEABCDEABCDE"`}
		if gap := random.IntN(20); gap < 5 {
			cells[gap] = ""
		}
		text = append(append(text, strings.Join(cells, ";")...), '\n')
	}
	return string(text)
}

var (
	adult     = frame.Col("age").Between(17, 20)
	score     = frame.RowMean("maths", "essay")
	keys      = []string{"state", "school code", "sex"}
	summaries = []frame.Summary{
		frame.Count("score"), frame.Sum("maths"), frame.Mean("score"), frame.SD("score"), frame.Min("maths"), frame.Max("maths"),
		frame.Median("score"), frame.Quantile("maths", 0.975), frame.Mode("age"), frame.Mode("sex"), frame.First("maths"),
		frame.CountDistinct("essay"), frame.Share("passed", frame.Col("maths").Above(500)),
	}
)

// states leaves out the last ten schools.
func states() *frame.Frame {
	var schools, names []string
	for school := range 80 {
		schools, names = append(schools, fmt.Sprintf("%04d", school)), append(names, []string{"RN", "PE", "BA"}[school%3])
	}
	return testenv.Must(frame.New(frame.Texts("school code", schools), frame.Categories("state", names)))
}

func examQuery() Query {
	return Query{Numbers: []string{"age", "maths", "essay"}, Labels: []string{"school code", "sex"}, Steps: []Step{
		Filter("", adult), Derive("score", score), LeftJoin(states(), "school code"), Summarise(keys, summaries...),
		Join(testenv.Must(states().Rename("state", "again")), "school code"), Collect("school code", "score"),
	}}
}

func TestAScanOfAnyFilesOnAnyCoresEqualsTheFramesVerbs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	parts := []string{examRows(30_000, 1), examRows(2_000, 2), examRows(500, 3), examRows(500, 4), examRows(2_000, 5)}
	read := func(rows string) *frame.Frame {
		return testenv.Must(tabfile.Parse("a.csv", []byte(examHeader+rows), tabfile.Options{}))
	}
	var typed bytes.Buffer
	testenv.Must(0, tabfile.WriteParquet(&typed, read(parts[4])))
	archive := saved(t, "c.zip", fixture.Zipped("DADOS/exam_1.CSV", examHeader+parts[2], "other.csv", "x\n1\n", "DADOS/exam_2.CSV", examHeader+parts[3]))
	archive.Member = "EXAM_*.csv"
	files := []File{saved(t, "a.csv", []byte(examHeader+parts[0])), saved(t, "b.csv.gz", fixture.Gzipped(examHeader+parts[1])), archive, saved(t, "d.parquet", typed.Bytes())}

	all := read(strings.Join(parts, ""))
	kept := testenv.Must(testenv.Must(testenv.Must(all.Filter(adult)).Derive("score", score)).LeftJoin(states(), "school code"))
	matched := testenv.Must(testenv.Must(kept.InnerJoin(states(), "school code")).Select("school code", "score"))
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		var shares []float64
		query := examQuery()
		query.Progress = func(share float64) { shares = append(shares, share) }
		result := testenv.Must(query.Run(t.Context(), files...))
		for i, want := range []*frame.Frame{testenv.Must(kept.Aggregate(keys, summaries...)), matched} {
			if got := result.Tables[i].Records(); !slices.EqualFunc(got, want.Records(), slices.Equal) {
				t.Fatalf("table %d on %d cores: %.2000s", i, cores, cmp.Diff(want.Records(), got))
			}
		}
		if flow := testenv.Must(result.Flow.Floats("rows")); fmt.Sprint(flow) != fmt.Sprint([]int{all.Len(), kept.Len(), matched.Len()}) {
			t.Error("flow", flow)
		}
		if len(shares) < 7 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
			t.Error("progress", shares)
		}
	}
}

func TestFaultsNameTheFileAndLine(t *testing.T) {
	good := examHeader + examRows(13_000, 1)
	packed := fixture.Gzipped(good)
	corrupt := fixture.Zipped("DADOS/exam.csv", good)
	corrupt[len(corrupt)/2] ^= 0xff
	for name, c := range map[string]struct {
		contents []byte
		phrases  []string
	}{
		"renamed.csv":  {[]byte(strings.Replace(good, "maths", "math", 1)), []string{`line 1: no column "maths"`, `"math"`}},
		"twice.csv":    {[]byte(strings.Replace(good, "answers", "age", 1)), []string{`two columns are named "age"`}},
		"short.csv":    {[]byte(good + "0001;F;17\n" + examRows(5, 1)), []string{"line 13002", "this row has 3"}},
		"long.csv":     {[]byte(good + "0001;F;17;5;6;7;8\n"), []string{"line 13002", "this row has 7"}},
		"word.csv":     {[]byte(good + "0001;F;old;5;6;A\n"), []string{`line 13002, column "age": "old" is not a number`}},
		"comma.csv":    {[]byte(good + "0001;F;17;5,5;6;A\n"), []string{"line 13002", "DecimalComma"}},
		"quote.csv":    {[]byte(good + "0001;F;17;5;6;\"ABC"), []string{"line 13002", "never closed"}},
		"cut.csv.gz":   {packed[:len(packed)-500], []string{"line 12", "cut off"}},
		"cut.zip":      {corrupt[:len(corrupt)-500], []string{"cut off"}},
		"corrupt.zip":  {corrupt, []string{"DADOS/exam.csv", "line "}},
		"several.zip":  {fixture.Zipped("a.csv", examHeader, "b.csv", examHeader), []string{`"b.csv"`, "Member"}},
		"cut.parquet":  {[]byte("PAR1\x15\x00 and no more"), []string{"cut off"}},
		"empty.csv":    {nil, []string{"empty"}},
		"workbook.zip": {fixture.Zipped("xl/workbook.xml", ""), []string{"tabfile"}},
	} {
		_, err := examQuery().Run(t.Context(), saved(t, name, c.contents))
		for _, phrase := range append(c.phrases, name) {
			if err == nil || !strings.Contains(err.Error(), phrase) {
				t.Errorf("%s: %v lacks %q", name, err, phrase)
			}
		}
	}
}

func TestMistakesAreFoundBeforeAnyRowIsRead(t *testing.T) {
	good := saved(t, "a.csv", []byte(examHeader+examRows(10, 1)))
	twice := testenv.Must(frame.Concat(states(), states()))
	for phrase, change := range map[string]func(*Query, *File){
		`b.csv: line 1: no column "idade"`: func(_ *Query, f *File) { f.Names = map[string]string{"age": "idade"} },
		`no column "agee"`:                 func(q *Query, _ *File) { q.Steps[0] = Filter("", frame.Col("agee").Present()) },
		"rows 1 and 81":                    func(q *Query, _ *File) { q.Steps[2] = Join(twice, "school code") },
		"from 0 to 1":                      func(q *Query, _ *File) { q.Steps[3] = Summarise(nil, frame.Quantile("age", 95)) },
		"needs a Summarise":                func(q *Query, _ *File) { q.Steps = nil },
	} {
		query, last := examQuery(), saved(t, "b.csv", []byte(examHeader))
		query.Progress = func(float64) { t.Error(phrase, "was found late") }
		change(&query, &last)
		if _, err := query.Run(t.Context(), good, last); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%v lacks %q", err, phrase)
		}
	}
}

func TestYearsMayNameOrLackColumnsAndSpellNumbersTheirOwnWay(t *testing.T) {
	old := saved(t, "old.csv", []byte("Cidade;NOTA\nS\xe3o Paulo;1.200,5\n\nS\xe3o Paulo;-99\nNatal;NP\n"))
	old.Names = map[string]string{"town": "cidade", "mark": "nota", "age": ""}
	query := Query{Numbers: []string{"mark", "age"}, Labels: []string{"town"}, DecimalComma: true, Missing: []string{"-99", "NP"},
		Steps: []Step{Summarise([]string{"town"}, frame.Sum("mark"), frame.Count("age"))}}
	result := testenv.Must(query.Run(t.Context(), old, saved(t, "new.csv", []byte("age;mark;town\r\n17;0,5;\"São Paulo\"\r\n"))))
	if got := fmt.Sprint(result.Table().Records()[1:], result.Flow.Notes()); got != "[[Natal 1  0] [São Paulo 3 1201 1]] [Empty lines passed over: 1.]" {
		t.Error(got)
	}
}

func TestQuantilesOfManyValuesAreCloseAndSaySo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 100_000)
	for i := range values {
		values[i] = 500 + 80*random.NormFloat64()
	}
	var text bytes.Buffer
	testenv.Must(0, tabfile.WriteCSV(&text, frame.Table("", frame.Numbers("x", values))))
	query := Query{Numbers: []string{"x"}, Steps: []Step{Summarise(nil, frame.Quantile("x", 0.025).As("low"))}}
	table := testenv.Must(query.Run(t.Context(), saved(t, "a.csv", text.Bytes()))).Table()
	got, want := testenv.Must(table.Floats("low"))[0], frame.SortedQuantile(slices.Sorted(slices.Values(values)), 0.025)
	if math.Abs(got/want-1) > 1e-4 || !strings.Contains(fmt.Sprint(table.Notes()), "rounded") {
		t.Error(got, want, table.Notes())
	}
}

func TestACancelledScanStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	query := examQuery()
	query.Progress = func(float64) { cancel() }
	file := saved(t, "a.csv", []byte(examHeader+examRows(10, 1)))
	if _, err := query.Run(ctx, file, file); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
