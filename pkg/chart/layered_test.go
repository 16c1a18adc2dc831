package chart

import (
	"testing"

	"pgregory.net/rapid"
)

func TestLayoutKeepsBoxesApartAndInside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 14).Draw(t, "nodes")
		size := rapid.Custom(func(t *rapid.T) point {
			return point{rapid.Float64Range(20, 150).Draw(t, "width"), rapid.Float64Range(14, 60).Draw(t, "height")}
		})
		sizes, end := rapid.SliceOfN(size, n, n).Draw(t, "sizes"), rapid.IntRange(0, n-1)
		links := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) link { return link{end.Draw(t, "from"), end.Draw(t, "to"), size.Draw(t, "label")} }), 0, 25).Draw(t, "links")
		p, err := layOut(sizes, links, rapid.Bool().Draw(t, "sideways"))
		if err != nil {
			t.Fatal(err)
		}
		var boxes []box
		for i, at := range p.nodes {
			boxes = append(boxes, boxAround(at, sizes[i].x, sizes[i].y))
		}
		for i, l := range links {
			if l.from != l.to {
				boxes = append(boxes, boxAround(p.labels[i], l.label.x, l.label.y))
			}
		}
		whole := box{right: p.size.x, bottom: p.size.y}
		for i, b := range boxes {
			if !whole.holds(point{b.left, b.top}) || !whole.holds(point{b.right, b.bottom}) {
				t.Fatalf("box %d is outside", i)
			}
			for j, other := range boxes[:i] {
				if b.overlaps(other) {
					t.Fatalf("boxes %d and %d overlap", j, i)
				}
			}
		}
	})
}

func TestTreeKeepsItsChildrenInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes, leaves := []point{{80, 40}}, []int{0}
		var links []link
		for range rapid.IntRange(1, 20).Draw(t, "splits") {
			i, n := rapid.IntRange(0, len(leaves)-1).Draw(t, "leaf"), len(sizes)
			links = append(links, link{from: leaves[i], to: n}, link{from: leaves[i], to: n + 1})
			leaves, sizes = append(leaves, n+1), append(sizes, point{80, 40}, point{50, 40})
			leaves[i] = n
		}
		p, err := layOut(sizes, links, false)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(links); i += 2 {
			parent, first, second := p.nodes[links[i].from], p.nodes[links[i].to], p.nodes[links[i+1].to]
			if first.x >= second.x || first.y != second.y || first.y <= parent.y {
				t.Fatalf("parent %v has children %v and %v", parent, first, second)
			}
		}
	})
}
