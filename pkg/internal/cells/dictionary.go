package cells

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"edmlab/pkg/internal/pages"
)

// Dictionary numbers the distinct cells that it meets, from 0. The zero value is
// ready for use by one goroutine.
type Dictionary struct {
	slots []slot
	text  []byte
	ends  []int
}

// key is a short cell itself, with its length, or a longer cell's hash.
type key struct{ low, high uint64 }

type slot struct {
	key
	next int32 // the code plus one; 0 is an empty slot
}

const (
	longestShort = 15
	hashed       = 0xff << 56
)

var hashSeed = maphash.MakeSeed()

// Len returns the number of distinct cells.
func (d *Dictionary) Len() int { return len(d.ends) }

// Cell returns the cell with this code.
func (d *Dictionary) Cell(code int) []byte {
	start := 0
	if code > 0 {
		start = d.ends[code-1]
	}
	return d.text[start:d.ends[code]]
}

// Reset forgets every cell.
func (d *Dictionary) Reset() {
	clear(d.slots)
	d.text, d.ends = d.text[:0], d.ends[:0]
}

// Code returns a cell's code, giving it the next one if it is new.
func (d *Dictionary) Code(cell []byte) int32 {
	if len(cell) > longestShort {
		return d.find(key{maphash.Bytes(hashSeed, cell), hashed}, cell)
	}
	var words [16]byte
	copy(words[:], cell)
	return d.find(shortKey(&words, uint32(len(cell))), cell)
}

// keptBytes masks the bytes of a cell of each length.
var keptBytes = func() (masks [longestShort + 1]key) {
	for length := range masks {
		masks[length] = key{firstBits(8 * length), firstBits(8 * max(0, length-8))}
	}
	return masks
}()

func shortKey(words *[16]byte, length uint32) key {
	mask := keptBytes[length&longestShort]
	return key{binary.LittleEndian.Uint64(words[:]) & mask.low, binary.LittleEndian.Uint64(words[8:])&mask.high | uint64(length)<<56}
}

func (d *Dictionary) home(k key) int {
	const scatter = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(k.low^scatter, k.high^0xa0761d6478bd642f)
	return int((high^low)*scatter>>33) & (len(d.slots) - 1)
}

func (d *Dictionary) find(key key, cell []byte) int32 {
	if 2*len(d.ends) >= len(d.slots) {
		d.grow()
	}
	for at := d.home(key); ; at = (at + 1) & (len(d.slots) - 1) {
		s := &d.slots[at]
		if s.next == 0 {
			d.text = append(d.text, cell...)
			d.ends = append(d.ends, len(d.text))
			*s = slot{key, int32(len(d.ends))}
			return s.next - 1
		}
		if s.key == key && (key.high < hashed || bytes.Equal(d.Cell(int(s.next-1)), cell)) {
			return s.next - 1
		}
	}
}

func (d *Dictionary) grow() {
	old := d.slots
	d.slots = pages.Make[slot](max(128, 2*len(old)))
	for _, s := range old {
		if s.next != 0 {
			at := d.home(s.key)
			for d.slots[at].next != 0 {
				at = (at + 1) & (len(d.slots) - 1)
			}
			d.slots[at] = s
		}
	}
}

// Codes writes the codes of a column's cells from row from on into out.
func (b *Block) Codes(column, from int, d *Dictionary, out []int32) {
	if d.slots == nil {
		d.grow()
	}
	data, ends := b.data[:len(b.data)+16], b.ends[from*b.width+column:]
	for i := range out {
		start, end := ends[i*b.width]+1, ends[i*b.width+1]
		if length := end - start; length <= longestShort {
			key := shortKey((*[16]byte)(data[start:start+16]), length)
			if s := &d.slots[d.home(key)]; s.key == key && s.next != 0 {
				out[i] = s.next - 1
				continue
			}
		}
		out[i] = d.Code(data[start:end])
	}
}

// Texts returns the [Text] of every cell, by code, and whether no two can be equal.
func (d *Dictionary) Texts() (texts []string, distinct bool) {
	texts, distinct = make([]string, d.Len()), true
	shared, start := string(d.text), 0
	for code, end := range d.ends {
		if texts[code] = shared[start:end]; !isTidy(d.text[start:end]) {
			texts[code], distinct = Text(d.text[start:end]), false
		}
		start = end
	}
	return texts, distinct
}
