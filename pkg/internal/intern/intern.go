// Package intern numbers distinct strings, faster than a map.
package intern

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
)

// Dictionary numbers the distinct cells that it meets, from 0. The zero value is
// ready for use by one goroutine.
type Dictionary struct {
	slots []slot
	text  []byte
	ends  []int
	sink  int32 // keeps the compiler from dropping loads that only warm the cache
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
func (d *Dictionary) Code(cell []byte) int32 { return d.find(keyOf(cell), cell) }

func (d *Dictionary) add(cell []byte) int32 {
	if len(d.ends) == cap(d.ends) {
		d.text, d.ends = slices.Grow(d.text, len(d.text)), slices.Grow(d.ends, len(d.ends))
	}
	d.text = append(d.text, cell...)
	d.ends = append(d.ends, len(d.text))
	return int32(len(d.ends) - 1)
}

func keyOf(cell []byte) key {
	length := len(cell)
	k := key{high: uint64(length) << 56}
	switch {
	case length > longestShort:
		return key{maphash.Bytes(hashSeed, cell), hashed}
	case length >= 8:
		k.low = binary.LittleEndian.Uint64(cell)
		k.high |= binary.LittleEndian.Uint64(cell[length-8:]) >> (8 * (16 - length))
	default:
		for i, b := range cell {
			k.low |= uint64(b) << (8 * i & 63)
		}
	}
	return k
}

// keptBytes masks the bytes of a cell of each length.
var keptBytes = func() (masks [longestShort + 1]key) {
	for length := range masks {
		masks[length] = key{1<<(8*length) - 1, 1<<(8*max(0, length-8)) - 1}
	}
	return masks
}()

// shortKey is [keyOf] for a short cell that may be read past its end.
func shortKey(words *[16]byte, length uint32) key {
	mask := keptBytes[length&longestShort]
	return key{binary.LittleEndian.Uint64(words[:]) & mask.low, binary.LittleEndian.Uint64(words[8:])&mask.high | uint64(length)<<56}
}

func (d *Dictionary) home(k key) int {
	const scatter = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(k.low^scatter, k.high^0xa0761d6478bd642f)
	// Places are in the order of the hashes, so a table grows in one sweep.
	place, _ := bits.Mul64((high^low)*scatter, uint64(len(d.slots)))
	return int(place)
}

func (d *Dictionary) find(key key, cell []byte) int32 {
	if 2*len(d.ends) >= len(d.slots) {
		d.grow()
	}
	s := d.slotFor(key, cell)
	if s.next == 0 {
		*s = slot{key, d.add(cell) + 1}
	}
	return s.next - 1
}

// slotFor returns the slot that holds a cell, or the empty one that would.
func (d *Dictionary) slotFor(key key, cell []byte) *slot {
	for at := d.home(key); ; at = (at + 1) & (len(d.slots) - 1) {
		s := &d.slots[at]
		if s.next == 0 || s.key == key && (key.high < hashed || bytes.Equal(d.Cell(int(s.next-1)), cell)) {
			return s
		}
	}
}

func (d *Dictionary) grow() {
	old := d.slots
	d.slots = make([]slot, max(128, 2*len(old)))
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

// cachedSlots is the size past which a table outgrows the processor's cache.
// Slots are then loaded ahead of a run of cells, so that the waits overlap.
const cachedSlots = 1 << 14

// Codes writes to out the codes of a run of cells, of which the ith lies in data
// between ends[i*step] and the next end. data needs 16 bytes of spare capacity.
func (d *Dictionary) Codes(data []byte, ends []uint32, step int, out []int32) {
	if d.slots == nil {
		d.grow()
	}
	data = data[:len(data)+16]
	if len(d.slots) > cachedSlots {
		for i := range out {
			start, end := ends[i*step]+1, ends[i*step+1]
			d.sink += d.slots[d.home(shortKey((*[16]byte)(data[start:start+16]), end-start))].next
		}
	}
	for i := range out {
		start, end := ends[i*step]+1, ends[i*step+1]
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

// Strings returns every cell, by code.
func (d *Dictionary) Strings() []string {
	texts, shared, start := make([]string, d.Len()), string(d.text), 0
	for code, end := range d.ends {
		texts[code], start = shared[start:end], end
	}
	return texts
}
