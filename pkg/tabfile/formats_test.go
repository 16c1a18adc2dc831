package tabfile

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/internal/fixture"
)

func TestParquetFromPyarrow(t *testing.T) {
	wantTable(t, "a.parquet", testenv.Must(os.ReadFile("testdata/foreign.parquet")), Options{}, `id_student text: 7|8|9
long text: 12345678901234567|5|
town category: Cádiz|Cádiz|
mark number: 6.5||7
fee number: -12.5|900.25|
debtor category: true|false|
start date: 2021-09-01||1969-12-31
seen date: 2021-09-01 06:30:00||`)
}

func TestWorkbookIsReadAsItLooks(t *testing.T) {
	book := testenv.Must(os.ReadFile("testdata/foreign.xlsx"))
	const want = `key text: 007|012|013
mid number: 6.125|6.5|
final number: |9|
start date: 2025-09-02||
share number: 7|45.5|
debtor category: TRUE|FALSE|`
	wantNote(t, wantTable(t, "a.xlsx", book, Options{}, want), `Read sheet "Año 2021"`)
	wantTable(t, "a.zip", fixture.Zipped("a.xlsx", string(book)), Options{Sheet: "ano2021"}, want)
	wantError(t, "a.xlsx", book, Options{Sheet: "2022"}, `"Año 2021"`)
}

// bookOf returns a workbook of one sheet, in which style 1 is a date.
func bookOf(rows string) []byte {
	return fixture.Zipped(
		"xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<R><Relationship Id="a" Type="x/worksheet" Target="s.xml"/><Relationship Type="x/styles" Target="/xl/f.xml"/>`+
			`<Relationship Type="x/sharedStrings" Target="t.xml"/></R>`,
		"xl/f.xml", `<s><cellXfs><xf/><xf numFmtId="14"/></cellXfs></s>`,
		"xl/t.xml", `<sst><si><r><t>da</t></r><r><t>y</t></r><rPh><t>x</t></rPh></si></sst>`,
		"xl/s.xml", "<worksheet><sheetData>"+rows)
}

const (
	headerXML = `<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_b</t></is></c></row>`
	endXML    = `</sheetData></worksheet>`
)

func TestWorkbookCells(t *testing.T) {
	wantTable(t, "a.xlsx", bookOf(headerXML+`<row><c s="1"><v>44440</v></c><c><f>1+1</f><v>2</v></c></row>`+endXML), Options{}, "day date: 2021-09-01\na\nb number: 2")
	for rows, phrase := range map[string]string{
		`<row><c><v>1</v></c></row>`:                                         "damaged",
		`<row><c><f>1+1</f><v/></c></row>` + endXML:                          "1 formula with no stored result",
		`<row r="9"><c t="str"><v>1.234</v></c></row>` + endXML:              `row 9 ("1.234")`,
		strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 1000) + endXML: "past the limit",
	} {
		wantError(t, "a.xlsx", bookOf(headerXML+rows), Options{}, phrase)
	}
}

func TestWorkbookWithTwoTablesAsksWhich(t *testing.T) {
	d := testenv.Must(Parse("a.csv", []byte(clean), Options{}))
	var book bytes.Buffer
	testenv.Must(0, WriteXLSX(&book, Sheet{"2020", d}, Sheet{"2021", d}))
	wantError(t, "a.xlsx", book.Bytes(), Options{}, `"2020", "2021"`, "sheet")
	wantTable(t, "a.xlsx", book.Bytes(), Options{Sheet: "2021"}, cleanRead)
}

func FuzzWorksheet(f *testing.F) {
	f.Add(headerXML + `<row r="4" hidden="1"><c r="A4" s="1"><v>44440.5</v></c><c t="b"><v>1</v></c></row>` + endXML)
	f.Fuzz(func(t *testing.T, rows string) {
		customFormat(rows)
		checkAnyFile(t, "a.xlsx", bookOf(rows))
	})
}

const arff = `% Marks
@RELATION marks
@attribute 'final mark' NUMERIC
@attribute level{low, 'so, so', high}
@attribute remark string
@attribute start date "MM/dd/yyyy"
@data
6.5, high, 'it\'s', 03/04/2021 % late
?,'so, so','?',?
{2 x, 3 "12/01/2020"}
`

func TestARFF(t *testing.T) {
	d := wantTable(t, "a.arff", []byte(arff), Options{},
		"final mark number: 6.5||0\nlevel category: high|so, so|low\nremark category: it's|?|x\nstart date: 2021-03-04||2020-12-01")
	if low := testenv.Must(d.Columns()[1].Level("low")); low != 0 {
		t.Error("the declared order is lost")
	}
	wantError(t, "a.arff", []byte(arff+"1,top,x,?\n"), Options{}, "line 11", `"top"`, `"level"`)
	wantError(t, "a.arff", []byte(arff+"1,low\n"), Options{}, "line 11", "has 2 values")
}

func FuzzARFF(f *testing.F) {
	f.Add([]byte(arff))
	f.Fuzz(func(t *testing.T, text []byte) { checkAnyFile(t, "a.arff", text) })
}
