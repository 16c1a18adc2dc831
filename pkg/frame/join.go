package frame

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/pkg/internal/intern"
	"edmlab/pkg/internal/pages"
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
		keys[k] = Stack(leftKeys[k], rightKeys[k])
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
		for k, key := range keys {
			out.columns[d.exactly(key.name)] = keys[k].Take(rows)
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

type rowPairs struct {
	left, right         []int // -1 where that side has no row
	loneLeft, loneRight int
}

// pairRows matches rows by keys that hold the left table's rows, then the right's.
func pairRows(keys []*Column, leftRows int, keepLeft, keepRight bool) (rowPairs, error) {
	keys = slices.Clone(keys)
	for k, key := range keys {
		if key.kind == Text { // matching needs no order, which is dear for text
			codes, levels := intern.Number(key.texts)
			keys[k] = Coded(key.name, codes, levels)
		}
	}
	ids, count := rankRows(keys[0].Len(), keys, nil)
	leftIDs, rightIDs := ids[:leftRows], ids[leftRows:]
	// Missing keys get an id that only their own side has.
	for _, key := range keys {
		if key.MissingCount() == 0 {
			continue
		}
		for i := range ids {
			if key.Missing(i) {
				if ids[i] = int32(count); i >= leftRows {
					ids[i]++
				}
			}
		}
	}
	// Each id's right rows are a chain through next, so a lone match costs one load.
	type chain struct{ first, length int32 }
	chains, next := make([]chain, count+2), make([]int32, len(rightIDs))
	for right, id := range slices.Backward(rightIDs) {
		next[right], chains[id] = chains[id].first, chain{int32(right), chains[id].length + 1}
	}
	matches, used := pages.Make[chain](leftRows), make([]bool, count+2)
	size := 0
	for left, id := range leftIDs {
		matches[left], used[id] = chains[id], true
		size += max(1, int(chains[id].length))
	}
	if size > len(ids)+maxJoinGrowth {
		return rowPairs{}, fmt.Errorf("the join would make %d rows because its keys repeat in both tables: add a key, or aggregate one table first", size)
	}
	pairs := rowPairs{left: pages.Make[int](size)[:0], right: pages.Make[int](size)[:0]}
	add := func(left, right int) { pairs.left, pairs.right = append(pairs.left, left), append(pairs.right, right) }
	for left, match := range matches {
		for right, more := match.first, match.length; more > 0; more-- {
			if add(left, int(right)); more > 1 {
				right = next[right]
			}
		}
		if match.length == 0 {
			if pairs.loneLeft++; keepLeft {
				add(left, -1)
			}
		}
	}
	for right, id := range rightIDs {
		if !used[id] {
			if pairs.loneRight++; keepRight {
				add(-1, right)
			}
		}
	}
	return pairs, nil
}
