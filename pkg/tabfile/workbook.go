package tabfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// maxWorkbookSize bounds the unpacked XML of a workbook.
const maxWorkbookSize = 2 << 30

// workbook is what the sheets of an XLSX file share. They are streamed here
// because excelize's row iterator gives no cell's type or style, which tell
// 1.234 typed as text from the number, and it passes over broken XML in silence.
type workbook struct {
	archive *zip.Reader
	sheets  []sheetEntry
	strings []string
	formats []numberFormat // by style
	epoch   float64
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func readWorkbook(file io.ReaderAt, size int64, s settings) (*frame.Frame, error) {
	w, err := openWorkbook(file, size)
	if err != nil {
		return nil, err
	}
	chosen, note, err := w.choose(s.Sheet)
	if err != nil {
		return nil, err
	}
	if chosen.uncomputed > 0 {
		return nil, fmt.Errorf("sheet %q has %s with no stored result: open the workbook in a spreadsheet and save it again", chosen.name, plural(chosen.uncomputed, "formula"))
	}
	text := chosen.text()
	source := cells.Source{Size: int64(len(text)), Likely: int64(len(text)), Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }}
	d, err := readDelimited(source, cells.Dialect{Separator: ',', Sheet: true, HeaderLine: s.Header}, s)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", chosen.name, err)
	}
	return d.Noted(note).Noted(chosen.notes()...), nil
}

// choose returns the named sheet, or else the only visible one with a table.
func (w *workbook) choose(name string) (chosen *sheet, note string, err error) {
	names := make([]string, len(w.sheets))
	for i, entry := range w.sheets {
		names[i] = entry.Name
	}
	if name != "" {
		at, err := frame.Find("sheet", names, name)
		if err != nil {
			return nil, "", err
		}
		chosen, err = w.read(w.sheets[at], allRows)
		return chosen, "", err
	}
	entry, err := w.likeliestSheet()
	if err != nil {
		return nil, "", err
	}
	if others := slices.DeleteFunc(names, func(name string) bool { return name == entry.Name }); len(others) > 0 {
		note = fmt.Sprintf("Read sheet %q; the workbook also has %s.", entry.Name, listed(others))
	}
	chosen, err = w.read(entry, allRows)
	return chosen, note, err
}

// likeliestSheet passes over sheets that are hidden, empty, or small beside the
// largest, as notes and code lists are.
func (w *workbook) likeliestSheet() (sheetEntry, error) {
	const glance = 200
	if len(w.sheets) == 1 {
		return w.sheets[0], nil
	}
	sizes := make([]int, len(w.sheets))
	for i, entry := range w.sheets {
		if entry.State == "" || entry.State == "visible" {
			start, err := w.read(entry, glance)
			if err != nil {
				return entry, err
			}
			sizes[i] = start.tableCells()
		}
	}
	largest := slices.Max(sizes)
	var rivals []string
	for i, size := range sizes {
		if size > 0 && 10*size > largest {
			rivals = append(rivals, w.sheets[i].Name)
		}
	}
	if len(rivals) > 1 {
		return sheetEntry{}, fmt.Errorf("the workbook has tables on several sheets (%s): name one with sheet", listed(rivals))
	}
	return w.sheets[slices.Index(sizes, largest)], nil
}

func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := cells.OpenArchive(file, size)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	var unpacked uint64
	for _, f := range archive.File {
		if unpacked += min(f.UncompressedSize64, maxWorkbookSize+1); unpacked > maxWorkbookSize {
			return nil, errors.New("the workbook unpacks to more than the limit of 2 GB: save the sheet as CSV")
		}
	}
	w := &workbook{archive: archive, epoch: epoch1900}
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := cmp.Or(w.decode("xl/workbook.xml", &book), w.decode("xl/_rels/workbook.xml.rels", &links)); err != nil {
		return nil, err
	}
	if book.Properties.Date1904 {
		w.epoch = epoch1904
	}
	worksheets := map[string]string{}
	for _, link := range links.Links {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			worksheets[link.ID] = part
		case "sharedStrings":
			err = w.readStrings(part)
		case "styles":
			err = w.readStyles(part)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, entry := range book.Sheets {
		if entry.part = worksheets[entry.ID]; entry.part != "" {
			w.sheets = append(w.sheets, entry)
		}
	}
	if len(w.sheets) == 0 {
		return nil, errors.New("the workbook has no worksheet")
	}
	return w, nil
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook is damaged (%w): open it in a spreadsheet and save it again", cause)
}

// parse hands a part of the workbook to read.
func (w *workbook) parse(part string, read func(*xml.Decoder) error) error {
	at := slices.IndexFunc(w.archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, part) })
	if at < 0 {
		return damagedWorkbook(fmt.Errorf("it lacks %s", part))
	}
	r, err := cells.OpenMember(w.archive.File[at])
	if err != nil {
		return err
	}
	defer r.Close()
	err = read(xml.NewDecoder(r))
	if _, broken := errors.AsType[*xml.SyntaxError](err); broken || errors.Is(err, io.EOF) {
		return damagedWorkbook(err)
	}
	return err
}

func (w *workbook) decode(part string, into any) error {
	return w.parse(part, func(d *xml.Decoder) error { return d.Decode(into) })
}

func (w *workbook) readStrings(part string) error {
	return w.parse(part, func(d *xml.Decoder) error {
		return eachElement(d, "sst", func(element xml.StartElement) error {
			if element.Name.Local != "si" {
				return nil
			}
			text, _, err := contents(d)
			w.strings = append(w.strings, text)
			return err
		})
	})
}

// numberFormat is what a cell's format changes about its meaning.
type numberFormat struct {
	date, clock, percent bool
	zeros                int // the width to which a code is padded
}

func (w *workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.decode(part, &styles)
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = customFormat(f.Code)
	}
	w.formats = make([]numberFormat, len(styles.Cells))
	for i, style := range styles.Cells {
		id := style.ID
		var isCustom bool
		if w.formats[i], isCustom = custom[id]; !isCustom {
			w.formats[i] = numberFormat{
				date:    id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id >= 50 && id <= 58,
				clock:   id >= 18 && id <= 21 || id >= 45 && id <= 47,
				percent: id == 9 || id == 10,
			}
		}
	}
	return err
}

func customFormat(code string) numberFormat {
	var bare strings.Builder // the first section, without its literals and colours
	for i := 0; i < len(code) && code[i] != ';'; i++ {
		switch code[i] {
		case '"':
			i += 1 + strings.IndexByte(code[i+1:], '"')
		case '[':
			i += 1 + strings.IndexByte(code[i+1:], ']')
		case '\\', '_', '*':
			i++
		default:
			bare.WriteByte(code[i] | 0x20)
		}
	}
	text := bare.String()
	f := numberFormat{percent: strings.Contains(text, "%"), clock: strings.Contains(text, ":")}
	if f.date = strings.ContainsAny(text, "yd") && text != "standard" || strings.Contains(text, "mmm"); strings.Trim(text, "0") == "" {
		f.zeros = min(len(text), 30)
	}
	return f
}
