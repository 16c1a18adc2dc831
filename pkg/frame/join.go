package frame

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/intern"
)

// maxJoinGrowth bounds the rows that keys repeated on both sides may add.
const maxJoinGrowth = 50_000_000

// InnerJoin returns each pair of rows of d and other with equal keys, in d's
// order. Missing keys match nothing; a note counts the rows left unmatched. A
// column of other whose name is taken gains a number.
func (d *Frame) InnerJoin(other *Frame, keys ...string) (*Frame, error) {
	return d.join(other, keys, false, false)
}

// LeftJoin is [Frame.InnerJoin] that keeps the unmatched rows of d.
func (d *Frame) LeftJoin(other *Frame, keys ...string) (*Frame, error) {
	return d.join(other, keys, true, false)
}

// OuterJoin is [Frame.LeftJoin] followed by the unmatched rows of other.
func (d *Frame) OuterJoin(other *Frame, keys ...string) (*Frame, error) {
	return d.join(other, keys, true, true)
}

func (d *Frame) join(other *Frame, names []string, keepLeft, keepRight bool) (*Frame, error) {
	if len(names) == 0 {
		return nil, errors.New("a join needs at least one key column")
	}
	leftKeys, err := d.Cols(names...)
	if err != nil {
		return nil, fmt.Errorf("left table: %w", err)
	}
	rightKeys, err := other.Cols(names...)
	if err != nil {
		return nil, fmt.Errorf("right table: %w", err)
	}
	keys := make([]*Column, len(names))
	for k := range keys {
		keys[k] = matchable(leftKeys[k], rightKeys[k])
	}
	pairs, err := pairRows(keys, d.rows, keepLeft, keepRight)
	if err != nil {
		return nil, err
	}
	out := d.Noted(other.notes...)
	if eachOnce := len(pairs.left) == d.rows && (keepLeft || pairs.loneLeft == 0); eachOnce {
		out.columns = slices.Clone(d.columns)
	} else {
		out = out.Take(pairs.left)
	}
	out.summary = d.summary && other.summary
	if keepRight {
		rows := slices.Clone(pairs.left)
		for i, row := range rows {
			if row < 0 {
				rows[i] = d.rows + pairs.right[i]
			}
		}
		for k, key := range leftKeys {
			out.columns[d.exactly(key.name)] = Stack(key, rightKeys[k]).Take(rows)
		}
	}
	added, err := other.Drop(names...)
	if err != nil {
		return nil, err
	}
	added = added.Take(pairs.right)
	for _, c := range added.columns {
		out.columns = append(out.columns, c.Named(out.freeName(c.name)))
	}
	if out.people == nil {
		out.people = added.people
	}
	if !keepLeft && pairs.loneLeft > 0 {
		out = out.Noted(fmt.Sprintf("Left out by the join on %s: %d of %d rows with no match.", quoteAll(names), pairs.loneLeft, d.rows))
	}
	if !keepRight && pairs.loneRight > 0 {
		out = out.Noted(fmt.Sprintf("Unused in the join on %s: %d of the joined table's %d rows.", quoteAll(names), pairs.loneRight, other.rows))
	}
	return out, nil
}

// matchable returns a key's left rows and then its right ones, in a form in which
// equal values are quick to find. Text that the right lacks becomes missing.
func matchable(left, right *Column) *Column {
	if left.kind != Text || right.kind != Text {
		both := Stack(left, right)
		if both.kind != Text {
			return both
		}
		left, right = Texts("", both.texts[:left.Len()]), Texts("", both.texts[left.Len():])
	}
	codes, levels := intern.Match(left.texts, right.texts)
	return Coded("", codes, levels)
}

// matchIDs numbers the combinations of keys in any order, with -1 where one is missing.
func matchIDs(keys []*Column) (ids []int32, count int) {
	if len(keys) == 1 {
		return keys[0].Ranks()
	}
	ids, count = rankRows(keys[0].Len(), keys, nil)
	for _, key := range keys {
		if key.MissingCount() == 0 {
			continue
		}
		for i := range ids {
			if key.Missing(i) {
				ids[i] = -1
			}
		}
	}
	return ids, count
}

type rowPairs struct {
	left, right         []int // -1 where that side has no row
	loneLeft, loneRight int
}

// pairRows matches rows by keys that hold the left table's rows, then the right's.
func pairRows(keys []*Column, leftRows int, keepLeft, keepRight bool) (rowPairs, error) {
	ids, count := matchIDs(keys)
	leftIDs, rightIDs := ids[:leftRows], ids[leftRows:]
	// Each id's right rows are a chain through next, so a lone match costs one load.
	// The chain of an id is at id+1, and that of the missing stays empty.
	type chain struct{ first, length int32 }
	chains, next := make([]chain, count+1), make([]int32, len(rightIDs))
	for right, id := range slices.Backward(rightIDs) {
		if id >= 0 {
			next[right], chains[id+1] = chains[id+1].first, chain{int32(right), chains[id+1].length + 1}
		}
	}
	var pairs rowPairs
	used, sizes := make([]bool, count+1), make([]int, 1+leftRows/runRows)
	for left, id := range leftIDs {
		length := int(chains[id+1].length)
		used[id+1] = true
		sizes[left/runRows] += max(length, bit(keepLeft))
		pairs.loneLeft += bit(length == 0)
	}
	var unused []int
	for right, id := range rightIDs {
		if id < 0 || !used[id+1] {
			if pairs.loneRight++; keepRight {
				unused = append(unused, right)
			}
		}
	}
	starts := startsOf(sizes)
	size := starts[len(sizes)]
	if size > len(ids)+maxJoinGrowth {
		return rowPairs{}, fmt.Errorf("the join would make %d rows because its keys repeat in both tables: add a key, or aggregate one table first", size)
	}
	lefts, rights := make([]int, size+len(unused)), make([]int, size+len(unused))
	parallel.Blocks(leftRows, runRows, func(run, from, to int) {
		at := starts[run]
		for left := from; left < to; left++ {
			match := chains[leftIDs[left]+1]
			if match.length == 0 && keepLeft {
				match = chain{-1, 1}
			}
			for right, more := match.first, match.length; more > 0; more-- {
				lefts[at], rights[at] = left, int(right)
				if at++; more > 1 {
					right = next[right]
				}
			}
		}
	})
	for i, right := range unused {
		lefts[size+i], rights[size+i] = -1, right
	}
	pairs.left, pairs.right = lefts, rights
	return pairs, nil
}
