package cells

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/internal/intern"
)

// margin is the spare room before and after a block's text, which lets cells be
// loaded a word at a time.
const margin = 2 * stride

// mostShortRows is how many rows of a block may lack cells. Only notes at the
// foot of a file do, and padding many would make a small file large.
const mostShortRows = 64

// Block is a run of rows, all with as many cells as the header. It is valid
// until the function that received it returns.
type Block struct {
	Place
	Rows  int
	Blank int        // empty rows passed over
	Short []ShortRow // rows that were padded to the header's width
	Size  int        // bytes of the file

	width int
	data  []byte
	ends  []uint32 // cell k lies between ends[k] and ends[k+1]
	span  int      // lines of the file

	chunk, rewritten []byte
}

// Place says where in the file a block's rows are.
type Place struct {
	FirstRow  int // data rows before the block
	firstLine int
	offsets   []int32 // of each row from firstLine; nil where each row is a line
}

// Line returns the line, from 1, of a row of the block.
func (p Place) Line(row int) int {
	if p.offsets != nil {
		row = int(p.offsets[row])
	}
	return p.firstLine + row
}

// ShortRow is a row of a block with fewer cells than the header.
type ShortRow struct{ Row, Cells int }

// Cell returns a cell as written; see [Text].
func (b *Block) Cell(row, column int) []byte {
	k := row*b.width + column
	return b.data[b.ends[k]+1 : b.ends[k+1]]
}

// Row returns the [Text] of a row's cells.
func (b *Block) Row(row int) []string {
	texts := make([]string, b.width)
	for column := range texts {
		texts[column] = Text(b.Cell(row, column))
	}
	return texts
}

// Codes writes the codes of a column's cells from row from on into out.
func (b *Block) Codes(column, from int, d *intern.Dictionary, out []int32) {
	d.Codes(b.data, b.ends[from*b.width+column:], b.width, out)
}

// Texts writes the [Text] of a column's cells from row from on into out.
func (b *Block) Texts(column, from int, out []string) {
	size := 0
	for i := range out {
		size += len(b.Cell(from+i, column))
	}
	var shared strings.Builder
	shared.Grow(size)
	for i := range out {
		if cell := b.Cell(from+i, column); isTidy(cell) {
			shared.Write(cell)
			out[i] = shared.String()[shared.Len()-len(cell):]
		} else {
			out[i] = Text(cell)
		}
	}
}

// Tail returns a lasting copy of up to n last rows, good for [Block.Row].
func (b *Block) Tail(n int) *Block {
	n = min(n, b.Rows)
	tail := &Block{Rows: n, width: b.width, ends: slices.Clone(b.ends[(b.Rows-n)*b.width:])}
	start := tail.ends[0]
	tail.data = slices.Clone(b.data[start:tail.ends[n*b.width]])
	for k := range tail.ends {
		tail.ends[k] -= start
	}
	return tail
}

// rowError is a fault at a line counted from the start of a block.
type rowError struct {
	offset int
	fault  string
}

// split finds the cells of b.chunk, which holds whole rows after its margin.
func (b *Block) split(d Dialect) *rowError {
	b.Size = len(b.chunk) - margin
	b.Blank, b.Short, b.offsets = 0, b.Short[:0], nil
	if !isLineEnd(b.chunk[len(b.chunk)-1]) {
		b.chunk = append(b.chunk, '\n')
	}
	b.chunk = padded(b.chunk)
	if b.splitRegular(d.Separator) {
		return nil
	}
	return b.splitCarefully(d)
}

func padded(data []byte) []byte { return append(data, make([]byte, margin)...)[:len(data)] }

// splitRegular is the fast path, for chunks in which each line is a full row.
func (b *Block) splitRegular(separator byte) bool {
	text := b.chunk[margin:]
	if text[len(text)-1] != '\n' {
		return false
	}
	b.data = b.chunk
	b.ends = append(b.ends[:0], margin-1)
	// Indexing some lines at a time lets ends grow with the cells, not the bytes.
	const piece = 16 << 10
	b.Rows = 0
	for at := 0; at < len(text); {
		size := lineEndAfter(text[at:], piece)
		b.ends = slices.Grow(b.ends, size+stride)
		count, lines, regular := index(text[at:at+size], separator, uint32(margin+at), b.ends[len(b.ends):cap(b.ends)])
		if !regular || count != lines*b.width {
			return false
		}
		b.ends = b.ends[:len(b.ends)+count]
		b.Rows += lines
		at += size
	}
	b.span = b.Rows
	for row := range b.Rows {
		start, end := b.ends[row*b.width], b.ends[(row+1)*b.width]
		if b.data[end] != '\n' || end-start > MaxCellSize {
			return false
		}
		if first := b.data[start+1]; (first <= '"' || first == separator || first >= 0x80) && b.isBlankRow(row) {
			return false
		}
	}
	return true
}

// lineEndAfter returns the length of text up to the first LF past skip bytes.
func lineEndAfter(text []byte, skip int) int {
	skip = min(skip, len(text)-1)
	return skip + bytes.IndexByte(text[skip:], '\n') + 1
}

func (b *Block) isBlankRow(row int) bool {
	for column := range b.width {
		if !isBlank(b.Cell(row, column)) {
			return false
		}
	}
	return true
}

// splitCarefully copies the cells of any chunk into a regular grid.
func (b *Block) splitCarefully(d Dialect) *rowError {
	b.data = append(b.rewritten[:0], make([]byte, margin)...)
	b.ends = append(b.ends[:0], margin-1)
	b.Rows, b.span, b.offsets = 0, 0, []int32{}
	var r record
	for text := b.chunk[margin:]; len(text) > 0; text = text[r.size:] {
		r = splitRecord(text, d.Separator, r.cells)
		if fault := b.add(r); fault != nil {
			return fault
		}
		b.span += d.lines(r)
	}
	b.data = padded(b.data)
	b.rewritten = b.data
	return nil
}

func (b *Block) add(r record) *rowError {
	filled := len(r.cells)
	for filled > 0 && isBlank(r.cells[filled-1]) {
		filled--
	}
	switch fault := r.fault(); {
	case fault != "":
		return &rowError{b.span, fault}
	case filled == 0:
		b.Blank++
		return nil
	case filled > b.width:
		return &rowError{b.span, Misfit(len(r.cells), b.width)}
	case len(r.cells) < b.width:
		if b.Short = append(b.Short, ShortRow{b.Rows, len(r.cells)}); len(b.Short) > mostShortRows {
			return &rowError{int(b.offsets[b.Short[0].Row]), Misfit(b.Short[0].Cells, b.width)}
		}
	}
	for column := range b.width {
		if column < filled {
			b.data = append(b.data, r.cells[column]...)
		}
		b.ends = append(b.ends, uint32(len(b.data)))
		b.data = append(b.data, '\n')
	}
	b.offsets = append(b.offsets, int32(b.span))
	b.Rows++
	return nil
}

// fault says what is wrong with a record whatever the header, or "".
func (r record) fault() string {
	switch {
	case r.unclosed:
		return "a quote opens and is never closed: remove it, or check that the file is not cut off"
	case len(r.cells) > MaxColumns:
		return fmt.Sprintf("more than the limit of %d columns", MaxColumns)
	case slices.ContainsFunc(r.cells, func(cell []byte) bool { return len(cell) > MaxCellSize }):
		return fmt.Sprintf("a cell is longer than the limit of %d MB: look for a quote that is not closed", MaxCellSize>>20)
	}
	return ""
}

// Misfit words the fault of a row that is not as wide as the header.
func Misfit(cells, width int) string {
	advice := "fill in the missing separators, or check that the file is not cut off"
	if cells > width {
		advice = "put quotes round any cell that holds the separator, such as a decimal comma"
	}
	return fmt.Sprintf("the header has %d cells but this row has %d: %s", width, cells, advice)
}
