package tabfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/internal/slice"
)

// outline gives each column as "name kind: cell|cell".
func outline(d *frame.Frame) string {
	var lines []string
	for _, c := range d.Columns() {
		lines = append(lines, fmt.Sprintf("%s %v: %s", c.Name(), c.Kind(), strings.Join(c.Labels(), "|")))
	}
	return strings.Join(lines, "\n")
}

func wantTable(t *testing.T, name string, contents []byte, options Options, want string) *frame.Frame {
	t.Helper()
	d, err := Parse(name, contents, options)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, outline(d)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	return d
}

func wantError(t *testing.T, name string, contents []byte, options Options, phrases ...string) {
	t.Helper()
	d, err := Parse(name, contents, options)
	if err == nil {
		t.Fatalf("read as\n%.300s", outline(d))
	}
	for _, phrase := range append(phrases, name) {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

func wantNote(t *testing.T, d *frame.Frame, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(d.Notes(), "\n"), phrase) {
		t.Errorf("notes %q lack %q", d.Notes(), phrase)
	}
}

const (
	cleanRows = "007,Cádiz,6.5,1234.5,2021-03-24\n08,León,7,900,2021-04-02\n9,Cádiz,,15000,2020-12-13\n"
	clean     = "id,town,mark,fee,start\n" + cleanRows
	cleanRead = "id text: 007|08|9\ntown category: Cádiz|León|Cádiz\nmark number: 6.5|7|\nfee number: 1234.5|900|15000\nstart date: 2021-03-24|2021-04-02|2020-12-13"
)

func TestMessyFilesReadAsTheCleanOne(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, c := range map[string]struct{ text, note string }{
		"clean":            {text: clean},
		"semicolons":       {text: with(",", ";", ".", ",")},
		"tabs":             {text: with(",", "\t")},
		"bars":             {text: with(",", "|")},
		"sep line":         {text: "sep=:\r\n" + with(",", ":")},
		"CRLF":             {text: with("\n", "\r\n")},
		"CR":               {text: with("\n", "\r")},
		"no last line end": {text: strings.TrimSpace(clean)},
		"byte-order mark":  {text: "\ufeff" + with("id", `"id"`)},
		"UTF-16":           {text: testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t")))},
		"Windows-1252":     {text: testenv.Must(charmap.Windows1252.NewEncoder().String(clean))},
		"split accents":    {text: with("9,Cádiz", "9,Ca\u0301diz")},
		"spaces":           {text: with(",", " , ", "León", `"León`+"\u00a0\"")},
		"thousands":        {text: with(",", ";", "6.5", "6,5", "1234.5", "1.234,50 €", "15000", "15.000 €"), note: "is in €"},
		"quoted thousands": {text: with("1234.5", `"$1,234.50"`, "15000", `"15,000"`)},
		"day first":        {text: with("2021-03-24", "24/03/2021", "2021-04-02", "02/04/2021")},
		"month first":      {text: with("2021-03-24", "3/24/21", "2021-04-02", "4/2/21")},
		"marker":           {text: with(",,", ",#DIV/0!,"), note: `1 cell marked "#DIV/0!"`},
		"case":             {text: with("9,Cádiz", "9,cádiz."), note: "3 spellings of 2"},
		"title":            {text: "Marks, by town\n\n" + clean, note: "names are on line 3"},
		"export details":   {text: "Report,,,,\nExported:,2024-01-31,,,\n,,,,\n" + clean, note: "names are on line 4"},
		"groups of names":  {text: "Student,,Results,,\n" + clean, note: "names are on line 2"},
		"units":            {text: with("start\n", "start\n,,-,EUR,\n"), note: "line 2, which holds units"},
		"empty rows":       {text: with("08,", "\n , ,,,\n08,") + ",,,,\n", note: "3 empty rows"},
		"empty columns":    {text: "," + with("\n0", ",\n,0", "\n9", ",\n,9", "13\n", "13,\n"), note: "2 columns with no name"},
		"totals":           {text: clean + "Total,,13.5,17134.5,\n", note: "line 5, which is a row of totals"},
		"unnamed totals":   {text: clean + ",,13.5,17134.5,\n", note: "line 5, which is a row of totals"},
		"averages, source": {text: clean + "Media,,6.75,5711.5,\n\nFuente: Registro\n", note: "line 7, which is a note"},
		"gzip":             {text: string(fixture.Gzipped(clean))},
		"ZIP":              {text: string(fixture.Zipped("readme.txt", "Marks", "__MACOSX/._a.csv", "x", "DADOS/a.CSV", clean))},
	} {
		t.Run(name, func(t *testing.T) { wantNote(t, wantTable(t, "a.csv", []byte(c.text), Options{}, cleanRead), c.note) })
	}
}

func TestColumnsGetTheirKinds(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		options Options
		want    string
	}{
		"leading zeros": {text: "k,g\n007,4\n07,6\n7,8\n", want: "k text: 007|07|7\ng number: 4|6|8"},
		"long codes":    {text: "k,g\n12345678901234567,4\n12345678901234568,6\n", want: "k text: 12345678901234567|12345678901234568\ng number: 4|6"},
		"named identifiers": {text: "id_student,schid,paid,year\n\"1,000\",5,1,1993\n12.0,6,0,1993\n",
			want: "id_student text: 1000|12\nschid text: 5|6\npaid number: 1|0\nyear number: 1993|1993"},
		"dotted codes": {text: "code,g\n1.1,4\n1.10,6\n", want: "code text: 1.1|1.10\ng number: 4|6"},
		"labels like markers": {text: "region,aid,mark\nNA,None,6\nEU,Grant,NA\nNA,None,8\n,Loan,4\n",
			want: "region category: NA|EU|NA|\naid category: None|Grant|None|Loan\nmark number: 6||8|4"},
		"own markers":          {text: "a,b,c\nNP,-99,np\n5,2,x\n", options: Options{Missing: []string{"np", "-99"}}, want: "a number: |5\nb number: |2\nc category: |x"},
		"kept as text":         {text: "Año,b\n1.50,K\n1.5,1\n1.5,2\n1.5,2\n", options: Options{Text: []string{"ano", "B"}}, want: "Año category: 1.50|1.5|1.5|1.5\nb category: K|1|2|2"},
		"yes and no":           {text: "a,b\nSí,não\nsi,Sim\nSí,N\nNO,não\n", want: "a category: Sí|Sí|Sí|NO\nb category: não|Sim|não|não"},
		"periods":              {text: "a,b,c\n2021/2022,2019/II,2019.1\n2020-21,1/2020,2019.2\n", want: "a category: 2021-22|2020-21\nb category: 2019-2|2020-1\nc category: 2019-1|2019-2"},
		"bands":                {text: "a,b\n10-20,1\n20-30%,2\n0-10%,3+\n", want: "a category: 10-20|20-30%|0-10%\nb category: 1|2|3+"},
		"one column":           {text: "mark\n6,5\n7,25\n8\n", want: "mark number: 6.5|7.25|8"},
		"three decimals":       {text: "a,b\n1.234,x\n2.500,y\n", want: "a number: 1.234|2.5\nb category: x|y"},
		"mark from others":     {text: "a;b\n1.234;0,5\n900;2\n", want: "a number: 1234|900\nb number: 0.5|2"},
		"mark from option":     {text: "a;b\n1.234;1,234\n", options: Options{Decimal: "comma"}, want: "a number: 1234\nb number: 1.234"},
		"order from others":    {text: "a,b\n03/04/2021,25/12/2021\n", want: "a date: 2021-04-03\nb date: 2021-12-25"},
		"order from option":    {text: "a,b\n03/04/2021,1\n", options: Options{Dates: "month-first"}, want: "a date: 2021-03-04\nb number: 1"},
		"dates as numbers":     {text: "fecha,end date,pay\n44440,20210901,44440\n", want: "fecha date: 2021-09-01\nend date date: 2021-09-01\npay number: 44440"},
		"years as names":       {text: "region,2019,2020\nNorth,1,2\n", want: "region category: North\n2019 number: 1\n2020 number: 2"},
		"row names":            {text: "\"\",g\n1,4\n2,6\n", want: "column 1 number: 1|2\ng number: 4|6"},
		"repeated names":       {text: "a,a,b\n1,2,3\n", want: "a number: 1\na (2) number: 2\nb number: 3"},
		"grouped names":        {text: ",Maths,,Art,\nk,mid,end,mid,end\nx,1,2,3,4\ny,1,2,3,4\n", want: "k category: x|y\nMaths mid number: 1|1\nMaths end number: 2|2\nArt mid number: 3|3\nArt end number: 4|4"},
		"a level called Total": {text: "sex,n\nF,1\nTotal,3\nF,2\nTotal,5\n", want: "sex category: F|Total|F|Total\nn number: 1|3|2|5"},
		"totals kept":          {text: "sex,n\nF,1\nM,2\nTotal,3\n", options: Options{KeepTotals: true}, want: "sex category: F|M|Total\nn number: 1|2|3"},
		"a student with gaps":  {text: "name,g\nAna Gil,1\nLuis Gil,\n", want: "name text: Ana Gil|Luis Gil\ng number: 1|"},
		"stray quote":          {text: "h,g\n5'11\",1\n6'0\",2\n", want: "h category: 5'11\"|6'0\"\ng number: 1|2"},
		"quoted semicolons":    {text: "k,\"a; b\"\n1,\"c; d\"\n", want: "k number: 1\na; b category: c; d"},
		"header by option":     {text: "a,b\nc,d\n1,2\n", options: Options{Header: 2}, want: "c number: 1\nd number: 2"},
	} {
		t.Run(name, func(t *testing.T) { wantTable(t, "a.csv", []byte(c.text), c.options, c.want) })
	}
}

func TestPeriodsAndAnswersAreInOrder(t *testing.T) {
	d := testenv.Must(Parse("a.csv", []byte("term,debtor\n1/2020,Sim\n2/2019,Não\n1/2019,Sim\n"), Options{}))
	if _, levels := d.Columns()[0].Factor(); !slices.Equal(levels, []string{"2019-1", "2019-2", "2020-1"}) {
		t.Error(levels)
	}
	if yes := testenv.Must(d.Columns()[1].Level("yes")); yes != 1 {
		t.Error("yes has code", yes)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	marks := "k,mark\n" + strings.Repeat("x,5\n", 20)
	for name, c := range map[string]struct {
		text    string
		options Options
		phrases []string
	}{
		"open dates":        {text: "k,d\nx,03/04/2021\n", phrases: []string{`column "d"`, "line 2", "set dates"}},
		"mixed dates":       {text: "k,d\nx,13/04/2021\ny,04/13/2021\n", phrases: []string{"line 2", "line 3", "different orders"}},
		"wrong order":       {text: "k,d\nx,13/04/2021\n", options: Options{Dates: "mdy"}, phrases: []string{"line 2", "not a date"}},
		"no such day":       {text: "k,d\nx,2021-02-28\ny,2021-02-30\nz,2021-03-01\n", phrases: []string{"line 3", "2021-02-30"}},
		"open mark":         {text: "k;fee\nx;900\ny;1.234\n", phrases: []string{"line 3", "1.234 or 1234", "set decimal"}},
		"nearly numeric":    {text: marks + "\ny,NP\nz,7o\n", phrases: []string{`column "mark"`, `line 23 ("NP")`, `line 24 ("7o")`, "missing"}},
		"mixed units":       {text: "k,p\nx,45%\ny,0.5\n", phrases: []string{"different units"}},
		"rounded id":        {text: "id,g\n1.23457E+11,1\n", phrases: []string{"line 2", "rounded"}},
		"long row":          {text: marks + "y,6,5\nz,1\n", phrases: []string{"line 22", "this row has 3"}},
		"cut-off row":       {text: marks + "y", phrases: []string{"line 22", "this row has 1"}},
		"open quote":        {text: marks + "\"y,6\nz,1\n", phrases: []string{"line 22", "never closed"}},
		"no header":         {text: "s1,F,7\ns2,M,8\ns3,F,5\n", phrases: []string{"line 1 looks like data"}},
		"empty":             {text: "\n \n", phrases: []string{"empty"}},
		"no rows":           {text: "k,mark\n", phrases: []string{"no rows"}},
		"misspelt option":   {text: marks, options: Options{Text: []string{"marc"}}, phrases: []string{`"mark"`}},
		"old Excel":         {text: "\xd0\xcf\x11\xe0\xa1\xb1", phrases: []string{".xls", "save it as .xlsx"}},
		"SPSS":              {text: "$FL2@(#)", phrases: []string{"SPSS", "CSV"}},
		"Stata":             {text: "<stata_dta>", phrases: []string{"Stata", "CSV"}},
		"OpenDocument":      {text: string(fixture.Zipped("mimetype", "x")), phrases: []string{".ods"}},
		"several in a ZIP":  {text: string(fixture.Zipped("a.csv", clean, "b.csv", clean)), phrases: []string{`"b.csv"`, "sheet"}},
		"cut-off gzip":      {text: string(fixture.Gzipped(marks)[:30]), phrases: []string{"cut off"}},
		"cut-off ZIP":       {text: string(fixture.Zipped("a.csv", clean)[:90]), phrases: []string{"cut off"}},
		"cut-off Parquet":   {text: "PAR1\x15\x00\x15 and no footer", phrases: []string{"cut off"}},
		"too wide":          {text: strings.Repeat("a,", 30_000) + "\n", phrases: []string{"limit of 20000 columns"}},
		"too long a cell":   {text: marks + strings.Repeat("x", 2<<20) + ",1\n", phrases: []string{"line 22", "limit of 1 MB"}},
		"too packed a gzip": {text: string(fixture.Gzipped(marks + strings.Repeat("a longer cell than most,2\n", 1<<20))), phrases: []string{"200 times"}},
		"too packed":        {text: string(fixture.Zipped("a.csv", strings.Repeat("1,2\n", 3<<20))), phrases: []string{"200 times"}},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, "a.csv", []byte(c.text), c.options, c.phrases...) })
	}
}

func TestSheetNamesAFileInAnArchive(t *testing.T) {
	wantTable(t, "a.zip", fixture.Zipped("a.csv", "x\n1\n", "in/Año.csv", clean), Options{Sheet: "ano"}, cleanRead)
}

// longFile has many blocks, rows that grow shorter, and surprises in its last row.
func longFile(last string) []byte {
	text := []byte("town;mark;code;remark\n")
	for i := range 60_000 {
		text = fmt.Appendf(text, "town %d;%d;%d;%s\n", i%7, i%11, i, strings.Repeat("x", max(0, 40-i/500)))
	}
	return append(text, last...)
}

func TestColumnsAreJudgedByAllTheirValues(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text := longFile("Le\xf3n;6,5;007;\nTotal;1;2;\n" + strings.Repeat(";;;\n", 100_000))
	var outlines []string
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		d := testenv.Must(Parse("a.csv", text, Options{}))
		want := "town category: town 5|León\nmark number: 3|6.5\ncode text: 47|007\nremark category: " + strings.Repeat("x", 40) + "|"
		if got := outline(d.Take([]int{47, d.Len() - 1})); got != want || d.Len() != 60_001 {
			t.Errorf("%d rows on %d cores:\n%s", d.Len(), cores, got)
		}
		outlines = append(outlines, outline(d))
	}
	if outlines[0] != outlines[1] || outlines[0] != outline(testenv.Must(Parse("a.gz", fixture.Gzipped(string(text)), Options{}))) {
		t.Error("the table depends on the cores or the packing")
	}
	wantError(t, "a.csv", longFile("x;six;1;\n"), Options{}, `line 60002 ("six")`)
}

func TestReadNamesAFolderOrAMissingFile(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(dir, Options{}); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Error(err)
	}
	if _, err := Read(filepath.Join(dir, "a.csv"), Options{}); !os.IsNotExist(err) {
		t.Error(err)
	}
}

// The sizes and sums are R's: dim(d) and sum(d[[column]], na.rm = TRUE) after
// read.csv. Its number columns are ours plus the identifiers.
func TestPublicDataSets(t *testing.T) {
	for _, c := range []struct {
		path                   string
		rows, columns, numbers int
		column                 string
		sum                    float64
	}{
		{"enem-por-escola-rn/escolas_rn_enem.csv", 3049, 27, 19, "NU_MEDIA_MT", 864781.62},
		{"michigan-schools/school93_98.csv", 10668, 19, 16, "lrexpp", 80229.2177563},
		{"oulad/assessments.csv", 206, 6, 2, "date", 28276},
		{"oulad/courses.csv", 22, 3, 1, "module_presentation_length", 5622},
		{"oulad/studentInfo.csv", 32593, 12, 2, "studied_credits", 2599575},
		{"oulad/studentRegistration.csv", 32593, 5, 2, "date_unregistration", 501159},
		{"timedepfrail-dropout/data_dropout.csv", 4448, 4, 2, "time_to_event", 25048.5},
		{"uci-320-student-performance/student-mat.csv", 395, 33, 16, "G1", 4309},
		{"uci-320-student-performance/student-por.csv", 649, 33, 16, "G2", 7509},
		{"uci-697-dropout/data.csv", 4424, 37, 36, "GDP", 8.71},
	} {
		d := testenv.Must(Read(testenv.Data(t, c.path), Options{}))
		numbers := len(slices.DeleteFunc(slices.Clone(d.Columns()), func(c *frame.Column) bool { return c.Kind() != frame.Number }))
		sum := testenv.Must(d.Aggregate(nil, frame.Sum(c.column))).Columns()[1].Floats()[0]
		if d.Len() != c.rows || len(d.Columns()) != c.columns || numbers != c.numbers || fmt.Sprintf("%.9g", sum) != fmt.Sprintf("%.9g", c.sum) || len(d.Notes()) > 0 {
			t.Errorf("%s: %d by %d, %d of numbers, sum %v, notes %q", c.path, d.Len(), len(d.Columns()), numbers, sum, d.Notes())
		}
	}
}

func FuzzDelimited(f *testing.F) {
	f.Add([]byte(clean + "Total,,13.5,17134.5,\n"))
	f.Add([]byte("sep=;\r\nTitle;;\r\nid;a;b\r\n;-;(kg)\r\n1.0;1.234,5 €;03/04/21\r\n2;NP;2019-1\r\nFuente: x\r\n"))
	f.Add([]byte("fecha\tterm\tok\n44440\t2019.1\tsí\n44441\t2019.2\tNO\n"))
	f.Fuzz(func(t *testing.T, text []byte) { checkAnyFile(t, "a.csv", text) })
}

// checkAnyFile checks that whatever is read is a sound frame.
func checkAnyFile(t *testing.T, name string, contents []byte) {
	d, err := Parse(name, contents, Options{})
	if err != nil {
		return
	}
	for _, c := range d.Columns() {
		if _, levels := c.Factor(); c.Kind() == frame.Category && (len(slice.Codes(levels)) < len(levels) || slices.Contains(levels, "")) {
			t.Fatalf("column %q has levels %q", c.Name(), levels)
		}
	}
	if err := WriteCSV(new(bytes.Buffer), d); err != nil {
		t.Fatal(err)
	}
}
