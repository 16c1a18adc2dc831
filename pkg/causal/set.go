package causal

import (
	"iter"
	"math/bits"
)

const maxNodes = 256

// set is a set of nodes, one bit each.
type set [maxNodes / 64]uint64

func only(node int) set { return set{}.with(node) }

func (s set) has(node int) bool { return s[node/64]>>(node%64)&1 == 1 }

func (s set) empty() bool { return s == set{} }

func (s set) with(node int) set {
	s[node/64] |= 1 << (node % 64)
	return s
}

func (s set) or(t set) set {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

func (s set) minus(t set) set {
	for i := range s {
		s[i] &^= t[i]
	}
	return s
}

func (s set) and(t set) set { return s.minus(s.minus(t)) }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// border returns the nodes one link away from s.
func border(links []set, s set) set {
	var near set
	for node := range s.all() {
		near = near.or(links[node])
	}
	return near.minus(s)
}

// reach returns start and all that links lead to from it without entering barred.
func reach(links []set, start, barred set) set {
	for fresh := start; !fresh.empty(); start = start.or(fresh) {
		fresh = border(links, fresh).minus(start).minus(barred)
	}
	return start
}
