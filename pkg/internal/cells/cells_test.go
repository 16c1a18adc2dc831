package cells

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// rowsOf returns each row's line and cells.
func rowsOf(text []byte, blockSize, workers int) ([]string, error) {
	r, err := NewReader(bytes.NewReader(text), Dialect{Separator: ',', HeaderLine: 1})
	if err != nil {
		return nil, err
	}
	// The header's read-ahead would otherwise make one block of a small file.
	r.source, r.pending, r.atEnd = bytes.NewReader(r.pending), nil, false
	var rows []string
	err = r.Each(Visitor{
		Workers: workers, BlockSize: blockSize,
		Visit: func(int, *Block) error { return nil },
		After: func(_ int, b *Block) error {
			for row := range b.Rows {
				rows = append(rows, fmt.Sprintf("%d %d %q", b.FirstRow+row, b.Line(row), b.Row(row)))
			}
			return nil
		},
	})
	return rows, err
}

func TestRowsAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[a-c1é]([a",;\n ]{0,70}[a"])?`)
		records := rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 1, 30).Draw(t, "records")
		var text bytes.Buffer
		out := csv.NewWriter(&text)
		out.UseCRLF = rapid.Bool().Draw(t, "crlf")
		if err := out.WriteAll(append([][]string{{"a", "b", "c"}}, records...)); err != nil {
			t.Fatal(err)
		}
		var want []string
		line := 2
		for row, record := range records {
			want = append(want, fmt.Sprintf("%d %d %q", row, line, record))
			line += 1 + strings.Count(strings.Join(record, ""), "\n")
		}
		got, err := rowsOf(text.Bytes(), rapid.IntRange(1, 400).Draw(t, "block"), 3)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

// checkAnyText holds the fast paths to the plain ones, whatever the bytes.
func checkAnyText(t interface{ Fatal(...any) }, body []byte, blockSize int) {
	line := padded(append(slices.Clone(body), '\n'))
	fast, plain := make([]uint32, len(line)+stride), make([]uint32, len(line))
	fastCount, fastLines, fastRegular := index(line, ',', 7, fast)
	count, lines, regular := indexPlain(line, ',', 7, plain)
	if fastLines != lines || fastRegular != regular || !slices.Equal(fast[:fastCount], plain[:count]) {
		t.Fatal("the two indexers differ")
	}
	text := append([]byte("a,b\n"), body...)
	whole := &Block{width: 2, chunk: append(make([]byte, margin), body...)}
	fault := whole.splitCarefully(Dialect{Separator: ','})
	got, err := rowsOf(text, blockSize, 2)
	if len(whole.Short) > mostShortRows {
		return
	}
	if (fault != nil) != (err != nil) || fault != nil && err.Error() != fmt.Sprintf("line %d: %s", 2+fault.offset, fault.fault) {
		t.Fatal("in blocks:", err, "whole:", fault)
	}
	var want []string
	for row := range whole.Rows {
		want = append(want, fmt.Sprintf("%d %d %q", row, 2+whole.Line(row), whole.Row(row)))
	}
	if diff := cmp.Diff(want, got); fault == nil && diff != "" {
		t.Fatal(diff)
	}
}

func TestBlocksOfAnySizeGiveTheSameRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.StringMatching(`( ?"?[ab"\n]{0,3}"?,"?[ab" ]{0,3}"?(\n|\r\n|\r)){0,25}`).Draw(t, "body")
		checkAnyText(t, []byte(body), rapid.IntRange(1, 100).Draw(t, "block"))
	})
}

func FuzzBlocks(f *testing.F) {
	f.Add([]byte("1,\"x\ny\"\r\n5'11\", \"a,b\"\r\"\",\"\"\n"), uint8(5))
	f.Add(bytes.Repeat([]byte("\"a\"\"b\",12\r\n"), 12), uint8(200))
	f.Fuzz(func(t *testing.T, body []byte, blockSize uint8) { checkAnyText(t, body, 1+int(blockSize)) })
}

// checkNumbers holds both quick ways to read a number to the general one.
func checkNumbers(t interface{ Fatalf(string, ...any) }, texts []string, mark byte) {
	b := &Block{width: 1, Rows: len(texts), data: make([]byte, margin), ends: []uint32{margin - 1}}
	for _, text := range texts {
		b.data = append(b.data, text...)
		b.ends, b.data = append(b.ends, uint32(len(b.data))), append(b.data, '\n')
	}
	out := make([]float64, len(texts))
	var seen, wantSeen Decimals
	done := b.Numbers(0, 0, mark, out, &seen)
	for i, text := range texts[:min(done+1, len(texts))] {
		want, places, plain := plainNumber([]byte(text), mark)
		if plain != (i < done) || plain && math.Float64bits(want) != math.Float64bits(out[i]) {
			t.Fatalf("%q: %v in a block that stopped at %d, but %v, %v alone", text, out[i], done, want, plain)
		}
		wantSeen |= 1 << places
		if general := ReadNumber(Text([]byte(text))); plain && !math.IsNaN(want) && (general.Value != want || general.Mark == NotANumber || general.Code && text[0] == '0') {
			t.Fatalf("%q is %v when plain but %+v in general", text, want, general)
		}
	}
	if done == len(texts) && seen != wantSeen {
		t.Fatalf("decimal places %b, want %b", seen, wantSeen)
	}
}

func TestQuickNumbersAgreeWithTheGeneralReader(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.OneOf(rapid.StringMatching(`-?[1-9][0-9]{0,3}(\.[0-9]{1,5})?\r?`), rapid.StringMatching(`"(-?[0-9](\.[0-9])?)?"\r?`))
		texts := rapid.SliceOfN(cell, 0, 80).Draw(t, "cells")
		odd := rapid.StringMatching(`[0-9.,\-"e\r ]{0,9}`).Draw(t, "odd")
		checkNumbers(t, append(texts, odd, "1", "2", "3"), '.')
	})
}

func FuzzNumbers(f *testing.F) {
	f.Add("1|-2.5||0.125|\"3\"|4e2|12345678|007", false)
	f.Add("\"1,5\"\r|2,25\r|\r|NA|13,666666666666666", true)
	f.Fuzz(func(t *testing.T, joined string, comma bool) {
		checkNumbers(t, strings.Split(joined, "|"), map[bool]byte{false: '.', true: ','}[comma])
	})
}

func TestLongNumbersAreCorrectlyRounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			digits := strconv.FormatUint(rapid.Uint64Min(1<<52).Draw(t, "digits"), 10)
			at := rapid.IntRange(1, len(digits)-1).Draw(t, "point")
			for _, text := range []string{digits[:at] + "." + digits[at:], "0." + digits, "0.00" + digits[:at]} {
				want, _ := strconv.ParseFloat(text, 64)
				if got, _, plain := plainNumber([]byte(text), '.'); got != want || !plain {
					t.Fatalf("%s read as %v", text, got)
				}
			}
		}
	})
}

func TestReadNumber(t *testing.T) {
	for text, want := range map[string]Number{
		"12":           {Mark: NoMark, Value: 12, Grouped: 12},
		"007":          {Mark: NoMark, Value: 7, Grouped: 7, Code: true},
		"1.234":        {Mark: PointOrThousands, Value: 1.234, Grouped: 1234},
		"0,125":        {Mark: Comma, Value: 0.125, Grouped: 0.125},
		"1,234,567":    {Mark: Point, Value: 1234567, Grouped: 1234567},
		"R$ -1.234,50": {Mark: Comma, Value: -1234.5, Grouped: -1234.5, Unit: "R$"},
		"−1 234,5 €":   {Mark: Comma, Value: -1234.5, Grouped: -1234.5, Unit: "€"},
		"４５.５%":        {Mark: Point, Value: 45.5, Grouped: 45.5, Unit: "%"},
		"1.5E-03":      {Mark: Point, Value: 0.0015, Grouped: 0.0015},
	} {
		if got := ReadNumber(text); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
	for _, text := range []string{"", "-", "10-20", "55<=", "1.2.3", "12,34,567", "1,234,5", "2013J", "0x10", "1_000", "1e999", "--1", "1º", "10²", "1.234.567.8"} {
		if got := ReadNumber(text); got.Mark != NotANumber {
			t.Errorf("%q read as %+v", text, got)
		}
	}
}

func TestReadDate(t *testing.T) {
	day := float64(time.Date(2021, 3, 24, 0, 0, 0, 0, time.UTC).Unix() / 86400)
	for text, want := range map[string]float64{
		"2021-03-24": day, "2021/3/24": day, "24/03/2021": day, "24.03.21": day, "24-Mar-21": day, "March 24th, 2021": day,
		"24 de marzo de 2021": day, "24 de março de 2021": day, "Wednesday, 24 March 2021": day,
		"2021-03-24T06:00:00+02:00": day + 0.25, "24/03/2021 6:00 PM": day + 0.75, "2021-03-24 12:00:00.000": day + 0.5,
	} {
		if got, ok := ReadDate(text); !ok || got.DayFirst != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"10-20", "2021-22", "31/02/2021", "2021-13-01", "1.2.10", "Ana 12 2021", "2021-03-24 25:00", "1-2-3"} {
		if got, ok := ReadDate(text); ok {
			t.Errorf("%q read as %v", text, got)
		}
	}
}
