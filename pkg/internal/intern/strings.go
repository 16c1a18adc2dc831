package intern

import (
	"runtime"
	"unsafe"

	"edmlab/internal/parallel"
)

// stretch is how many values a core looks up at a time.
const stretch = 1 << 13

// Number returns codes for the distinct values as they first appear, with -1 for "".
func Number(values []string) (codes []int32, distinct []string) {
	codes = make([]int32, len(values))
	return codes, numbered(values, codes).Strings()[1:]
}

// Match returns codes for sought and then for known, which are numbered as by
// [Number]. A sought value that is not among them gets -1.
func Match(sought, known []string) (codes []int32, distinct []string) {
	codes = make([]int32, len(sought)+len(known))
	d := numbered(known, codes[len(sought):])
	d.lookUp(sought, codes)
	return codes, d.Strings()[1:]
}

// numbered fills codes, which are one less than the dictionary's, whose first cell is "".
func numbered(values []string, codes []int32) *Dictionary {
	d := new(Dictionary)
	d.Code(nil)
	// Only one core can add cells, but all can look up, which pays once most are known.
	for from, mostKnown := 0, false; from < len(values); {
		to, before := min(len(values), from+4*stretch), d.Len()
		if mostKnown {
			d.lookUp(values[from:to], codes[from:to])
			for i := from; i < to; i++ {
				if codes[i] < 0 {
					codes[i] = d.Code(bytesOf(values[i])) - 1
				}
			}
		} else {
			d.code(values[from:to], codes[from:to], true)
		}
		from, mostKnown = to, 4*(d.Len()-before) < to-from
	}
	return d
}

func (d *Dictionary) lookUp(values []string, codes []int32) {
	parallel.Blocks(len(values), stretch, func(_, from, to int) { d.code(values[from:to], codes[from:to], false) })
}

// code writes the values' codes, less one. Unless add is set, it leaves d as it is
// and writes -1 for a value that d lacks.
func (d *Dictionary) code(values []string, codes []int32, add bool) {
	var keys [64]key
	var warmed int32
	for from := 0; from < len(values); from += len(keys) {
		run := values[from:min(len(values), from+len(keys))]
		for i, text := range run {
			keys[i] = keyOf(bytesOf(text))
		}
		if len(d.slots) > cachedSlots {
			for _, k := range keys[:len(run)] {
				warmed |= d.slots[d.home(k)].next
			}
		}
		for i, text := range run {
			switch s := &d.slots[d.home(keys[i])]; {
			case s.key == keys[i] && s.next != 0 && len(text) <= longestShort:
				codes[from+i] = s.next - 2
			case add:
				codes[from+i] = d.find(keys[i], bytesOf(text)) - 1
			default:
				codes[from+i] = max(-1, d.slotFor(keys[i], bytesOf(text)).next-2)
			}
		}
	}
	runtime.KeepAlive(warmed) // or the compiler would drop the loads
}

func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
