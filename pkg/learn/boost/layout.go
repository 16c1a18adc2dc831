package boost

import (
	"cmp"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn/internal/bins"
)

// counter has a cell for each value of one byte of a row. The spare cells keep
// the counters' first cells out of each other's way in the cache.
type counter [256 + 8]pair

// histogram is a node's rows summed by input. A number has, for each threshold,
// the sum of the rows on its left: first with missing values there, then, if it
// has any, without. A category has the sum of each bin. Either way a node's
// histogram is its parent's less its sibling's.
type histogram []pair

// span is where one input lies in a histogram.
type span struct {
	from, to int
	lowest   int // the first bin with rows: Missing, or else 1
	size     int // how many bins there are from there
	category bool
}

// layout says how rows become histograms. Inputs with few bins share a byte, so
// that one addition a row serves them all.
type layout struct {
	joined  bins.Matrix
	members [][]int // the inputs of each byte, fastest-changing first
	spans   []span
	// The thresholds of all numbers come first, and owner gives each one's input.
	owner      []int32
	categories []int
	length     int
}

func newLayout(x *bins.Table) *layout {
	l := &layout{spans: make([]span, len(x.Columns))}
	var useful []int
	for _, categories := range []bool{false, true} {
		for input, c := range x.Columns {
			lowest := bins.Bit(!c.Gaps)
			s := span{from: l.length, lowest: lowest, size: c.Size() - lowest, category: c.Category}
			if c.Category != categories || s.size < 2 {
				continue
			}
			if c.Category {
				l.length += s.size
				l.categories = append(l.categories, input)
			} else {
				l.length += s.size - 1 + (s.size-2)*(1-lowest)
				l.owner = append(l.owner, slices.Repeat([]int32{int32(input)}, l.length-s.from)...)
			}
			s.to = l.length
			l.spans[input], useful = s, append(useful, input)
		}
	}
	l.join(x, useful)
	return l
}

// join packs the inputs into bytes, largest first. Parting a byte's cells again
// costs time at every node, which only enough rows repay.
func (l *layout) join(x *bins.Table, inputs []int) {
	room := min(256, x.Rows/48)
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(l.spans[b].size, l.spans[a].size) })
	var cells []int
	for _, input := range inputs {
		size := l.spans[input].size
		at := slices.IndexFunc(cells, func(used int) bool { return used*size <= room })
		if at < 0 {
			at, cells, l.members = len(cells), append(cells, 1), append(l.members, nil)
		}
		cells[at] *= size
		l.members[at] = append(l.members[at], input)
	}
	columns := make([][]uint8, max(4, (len(cells)+3)&^3)) // accumulate takes four at a time
	parallel.For(len(columns), func(at int) {
		columns[at] = make([]uint8, x.Rows)
		if at >= len(cells) {
			return
		}
		joined, step := columns[at], uint8(1)
		for _, input := range l.members[at] {
			lowest := uint8(l.spans[input].lowest)
			for i, code := range x.Columns[input].Codes[:len(joined)] {
				joined[i] += (code - lowest) * step
			}
			step *= uint8(l.spans[input].size)
		}
	})
	l.joined = bins.Interleave(columns, x.Rows)
}

// drain turns the counters into a histogram and leaves them empty.
func (l *layout) drain(counters []counter, out histogram) {
	var sums [256]pair
	for at, members := range l.members {
		cells := 1
		for _, input := range members {
			cells *= l.spans[input].size
		}
		all := counters[at][:cells]
		// The slowest-changing input owns whole runs of cells. Adding the runs
		// together leaves the cells of the other inputs.
		rest := all
		for i := len(members) - 1; i > 0; i-- {
			s := &l.spans[members[i]]
			run := rest[:len(rest)/s.size]
			sums[0] = 0
			for _, p := range run {
				sums[0] += p
			}
			for bin := 1; bin < s.size; bin++ {
				var sum pair
				for j, p := range rest[bin*len(run):][:len(run)] {
					sum += p
					run[j] += p
				}
				sums[bin] = sum
			}
			s.store(sums[:s.size], out)
			rest = run
		}
		l.spans[members[0]].store(rest, out)
		clear(all)
	}
}

func (s *span) store(sums []pair, h histogram) {
	out := h[s.from:s.to]
	if s.category {
		copy(out, sums)
		return
	}
	var left pair
	with := out[:len(sums)-1]
	for i, p := range sums[:len(with)] {
		left += p
		with[i] = left
	}
	for i := range out[len(with):] {
		out[len(with)+i] = with[i+1] - with[0]
	}
}
