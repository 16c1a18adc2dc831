//go:build !leancell

package tabfile_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

func TestLongTextGetsRoomAndLongTablesAFilter(t *testing.T) {
	texts := append([]string{strings.Repeat("word ", 40)}, slices.Repeat([]string{"short"}, 29)...)
	var saved bytes.Buffer
	if err := tabfile.WriteXLSX(&saved, tabfile.Sheet{Name: "list", Table: frame.Table("", frame.Texts("reasons", texts))}); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&saved)
	if err != nil {
		t.Fatal(err)
	}
	long, _ := book.GetRowHeight("list", 2)
	short, _ := book.GetRowHeight("list", 3)
	id, _ := book.GetCellStyle("list", "A2")
	if style, err := book.GetStyle(id); err != nil || !style.Alignment.WrapText || long != 45 || short != 15 {
		t.Errorf("heights %v and %v, style %+v, %v", long, short, style, err)
	}
	if names := book.GetDefinedName(); len(names) != 1 || !strings.HasSuffix(names[0].RefersTo, "$A$1:$A$31") {
		t.Errorf("the filter covers %+v", names)
	}
}

func TestASharesCellIsAFractionShownAsAPercentage(t *testing.T) {
	sent, err := frame.Table("", frame.Numbers("risk", []float64{0.0004, 0.9371}).AsShare()).Take([]int{1, 0}).MarshalBinary()
	var list frame.Frame
	var saved bytes.Buffer
	if err := errors.Join(err, list.UnmarshalBinary(sent), tabfile.WriteXLSX(&saved, tabfile.Sheet{Name: "list", Table: &list})); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&saved)
	if err != nil {
		t.Fatal(err)
	}
	shown, _ := book.GetCols("list")
	stored, _ := book.GetCellValue("list", "A2", excelize.Options{RawCellValue: true})
	if !slices.Equal(shown[0], []string{"risk", "94%", "0%"}) || stored != "0.9371" || list.Records()[1][0] != "0.9371" {
		t.Errorf("shown %v, stored %s, as text %v", shown, stored, list.Records())
	}
}
