package tabfile

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/delegate"
	"edmlab/pkg/internal/parquetio"
)

// students draws a frame with every kind of column, awkward text and gaps.
func students(t *rapid.T) *frame.Frame {
	rows := rapid.IntRange(1, 25).Draw(t, "rows")
	draw := func(name string, value *rapid.Generator[float64]) []float64 {
		values := rapid.SliceOfN(rapid.OneOf(value, value, rapid.Just(nan)), rows, rows).Draw(t, name)
		values[0] = value.Draw(t, "first")
		return values
	}
	text := func(name, pattern string) []string {
		return rapid.SliceOfN(rapid.StringMatching(pattern), rows, rows).Draw(t, name)
	}
	thousandths := rapid.Map(rapid.IntRange(-2_000_000, 2_000_000), func(n int) float64 { return float64(n) / 1000 })
	seconds := rapid.Map(rapid.IntRange(-1e9, 3e9), func(n int) float64 { return float64(n) / 86400 })
	return testenv.Must(frame.New(
		frame.Texts("id", text("id", `0[0-9]{1,20}`)),
		frame.Numbers("mark; \"final\"", draw("mark", thousandths)),
		frame.Numbers("any", draw("any", rapid.Map(rapid.Float64Range(-1e300, 1e300), toFifteenDigits))),
		frame.Categories("año", text("group", `[=@<"é]q([,;|\t\n'"&_\\ ]{1,3}z)?`)),
		frame.Days("start", draw("start", rapid.OneOf(seconds, rapid.Map(seconds, math.Floor)))),
	))
}

func writeARFF(w io.Writer, d *frame.Frame) error {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace
	for _, c := range d.Columns() {
		fmt.Fprintf(w, "@attribute '%s' %s\n", escape(c.Name()), [...]string{"real", "string", "string", "date"}[c.Kind()])
	}
	fmt.Fprintln(w, "@data")
	for _, record := range d.Records()[1:] {
		for j, cell := range record {
			if record[j] = "'" + escape(cell) + "'"; cell == "" {
				record[j] = "?"
			}
		}
		fmt.Fprintln(w, strings.Join(record, ","))
	}
	return nil
}

func TestEveryFormatRoundTrips(t *testing.T) {
	for name, write := range map[string]func(io.Writer, *frame.Frame) error{
		"a.csv":     WriteCSV,
		"a.parquet": WriteParquet,
		"a.arff":    writeARFF,
		"a.xlsx": func(w io.Writer, d *frame.Frame) error {
			return WriteXLSX(w, Sheet{Table: d.Titled("Marks").Noted("Two terms.")})
		},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			d := students(t)
			var file bytes.Buffer
			testenv.Must(0, write(&file, d))
			back, err := Parse(name, file.Bytes(), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(d.Records(), back.Records()); diff != "" {
				t.Fatal(diff)
			}
		}))
	}
}

func TestCSVKeepsEveryDigit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64(), 1, 20).Draw(t, "values")
		var file bytes.Buffer
		testenv.Must(0, WriteCSV(&file, frame.Table("", frame.Numbers("a", values), frame.Numbers("b", values))))
		if back := testenv.Must(Parse("a.csv", file.Bytes(), Options{})).Columns()[0].Floats(); !slices.Equal(back, values) {
			t.Fatal(back)
		}
	})
}

func TestParquetKeepsKindsOrderAndNotes(t *testing.T) {
	const rows = 600_000 // several batches and row groups
	codes, schools := make([]int32, rows), make([]float64, rows)
	for i := range codes {
		codes[i], schools[i] = int32(i%3-1), float64(i)
	}
	d := frame.Table("Panel", frame.Numbers("school id", schools), frame.Coded("level", codes, []string{"low", "high", "unused"})).Noted("A note.")
	path := filepath.Join(t.TempDir(), "panel.parquet")
	testenv.Must(0, Write(path, d))
	back := testenv.Must(Read(path, Options{}))
	gotCodes, levels := back.Columns()[1].Factor()
	if !slices.Equal(back.Columns()[0].Floats(), schools) || !slices.Equal(gotCodes, codes) || fmt.Sprint(levels, back.Title(), back.Notes()) != "[low high unused]Panel[A note.]" {
		t.Error(levels, back.Title(), back.Notes())
	}
}

func hostile() *frame.Frame {
	return frame.Table("R&D <script> 100%",
		frame.Texts("=name", []string{"=1+1", "@SUM(A1)", `[a]\input{x}_$#`, "-5"}),
		frame.Numbers("p", []float64{-0.5, 1.25e-9, nan, 2}).BlankAs("not reached"),
	).Noted("χ² ≥ 0")
}

func TestSpreadsheetCSVDefusesFormulas(t *testing.T) {
	var file strings.Builder
	testenv.Must(0, WriteSpreadsheetCSV(&file, hostile()))
	if diff := cmp.Diff("'=name,p\n'=1+1,-0.5\n'@SUM(A1),1.25e-09\n[a]\\input{x}_$#,not reached\n-5,2\n", file.String()); diff != "" {
		t.Error(diff)
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	var file strings.Builder
	testenv.Must(0, WriteLaTeX(&file, hostile()))
	for _, want := range []string{
		`\caption{R\&D \textless{}script\textgreater{} 100\%}`, `{lr}`, `=1+1 & $-$0.5`, `$1.3\times10^{-9}$`,
		`{[}a{]}\textbackslash{}input\{x\}\_\$\# & not reached \\`, `$\chi$² $\geq$ 0`,
	} {
		if !strings.Contains(file.String(), want) {
			t.Errorf("no %s in\n%s", want, &file)
		}
	}
}

func TestWorkbookIsFormattedAndHoldsNoFormula(t *testing.T) {
	var file, again bytes.Buffer
	sheets := []Sheet{{Table: hostile()}, {"a/b:" + strings.Repeat("c", 40), hostile()}, {"A B " + strings.Repeat("C", 40), hostile()}}
	testenv.Must(0, WriteXLSX(&file, sheets...))
	if testenv.Must(0, WriteXLSX(&again, sheets...)); !bytes.Equal(file.Bytes(), again.Bytes()) {
		t.Error("the same tables gave different bytes")
	}
	book := testenv.Must(excelize.OpenReader(&file))
	defer book.Close()
	names := book.GetSheetList()
	if want := []string{"R&D <script> 100%", "a b " + strings.Repeat("c", 27), "A B " + strings.Repeat("C", 23) + " (2)"}; !slices.Equal(names, want) {
		t.Fatalf("sheets %q", names)
	}
	want := [][]string{{"R&D <script> 100%"}, nil, {"=name", "p"}, {"=1+1", "-0.5000"}, {"@SUM(A1)", "1.25E-09"},
		{`[a]\input{x}_$#`, "not reached"}, {"-5", "2.0000"}, nil, {"Note: χ² ≥ 0"}}
	if diff := cmp.Diff(want, testenv.Must(book.GetRows(names[0]))); diff != "" {
		t.Error(diff)
	}
	for row := 1; row <= len(want); row++ {
		if formula := testenv.Must(book.GetCellFormula(names[0], "A"+strconv.Itoa(row))); formula != "" {
			t.Errorf("row %d has the formula %s", row, formula)
		}
	}
	if panes := testenv.Must(book.GetPanes(names[0])); !panes.Freeze || panes.YSplit != 3 || testenv.Must(book.GetColWidth(names[0], "A")) != 18 {
		t.Errorf("panes %+v, width %v", panes, testenv.Must(book.GetColWidth(names[0], "A")))
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xlsx")
	testenv.Must(0, os.WriteFile(path, []byte("old"), 0o600))
	err := Write(path, frame.Table("", frame.Texts("essay", []string{strings.Repeat("x", 40_000)})))
	if err == nil || string(testenv.Must(os.ReadFile(path))) != "old" || len(testenv.Must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error(err)
	}
}

func TestServeDoesACellsJobs(t *testing.T) {
	d := testenv.Must(Parse("a.csv", []byte(clean), Options{}))
	serve := func(job string, value any) []byte {
		var in, out bytes.Buffer
		testenv.Must(0, gob.NewEncoder(&in).Encode(value))
		testenv.Must(0, Serve(job, nil, &in, &out))
		return out.Bytes()
	}
	wantTable(t, "a.xlsx", serve(delegate.WriteXLSX, []Sheet{{Table: d}}), Options{}, cleanRead)
	var batches bytes.Buffer
	testenv.Must(0, Serve(delegate.ReadParquet, []string{"TOWN"}, bytes.NewReader(serve(delegate.WriteParquet, d)), &batches))
	var batch parquetio.Batch
	if testenv.Must(0, gob.NewDecoder(&batches).Decode(&batch)); outline(batch.Table) != "town category: Cádiz|León|Cádiz" {
		t.Error(outline(batch.Table))
	}
}

func TestDamagedParquetIsAnErrorOrATable(t *testing.T) {
	var file bytes.Buffer
	testenv.Must(0, WriteParquet(&file, testenv.Must(Parse("a.csv", []byte(clean), Options{}))))
	for at := range file.Len() {
		damaged := bytes.Clone(file.Bytes())
		damaged[at] ^= 0x15
		checkAnyFile(t, "a.parquet", damaged)
	}
}
