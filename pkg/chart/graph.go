package chart

import (
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/plot/vg"
)

// Graph is a diagram of boxes and arrows, laid out in layers so that arrows
// run one way as far as cycles allow. A tree keeps each node's children in the
// order of their edges. It has no axes.
type Graph struct {
	Nodes    []Node
	Edges    []Edge
	Sideways bool // left to right, in place of top to bottom
}

// Node is one box.
type Node struct {
	Label  string // "\n" starts a new line; long lines wrap
	Colour Colour // the fill; see [Colour.Tint]
	Legend string // what the colour means; the first such node gives the sample
	Dashed bool   // as for something unobserved
	Round  bool
	Count  int // people in the node; too few, and its label and colour are hidden
}

// Edge is an arrow between two of a graph's Nodes, by index.
type Edge struct {
	From, To int
	Label    string
	Width    float64 // in pixels, at most 10; 0 means thin
	Colour   Colour
	Legend   string // what the colour means
	Dashed   bool
	Plain    bool // no arrowhead
	Count    int  // people who took it; too few, and it is hidden
}

func (g Graph) addTo(s *scene) error {
	if err := cmp.Or(atMost(len(g.Nodes), 600, "nodes"), atMost(len(g.Edges), 1500, "edges")); err != nil {
		return err
	}
	nodes, texts, sizes := make([]Node, len(g.Nodes)), make([][]string, len(g.Nodes)), make([]point, len(g.Nodes))
	for i, n := range g.Nodes {
		if s.hides(n.Count) {
			n = Node{Label: fmt.Sprintf("Fewer than %d", s.minGroup), Colour: white, Dashed: true}
		}
		n.Colour = cmp.Or(n.Colour, Sky.Tint(0.2))
		s.series(n.Legend, n.Colour, swatch, false)
		nodes[i] = n
		texts[i], _ = wrap(n.Label, smallText, 170, 10)
		sizes[i] = point{max(30, widest(texts[i], smallText)+16), float64(max(1, len(texts[i])))*leading + 12}
		if n.Round {
			sizes[i].x += 6
		}
	}
	var edges []Edge
	var labels [][]string
	var links []link
	linked := make([]bool, len(nodes))
	for i, e := range g.Edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(nodes) {
			return fmt.Errorf("edge %d joins nodes %d and %d, but there are %d, counted from 0", i+1, e.From, e.To, len(nodes))
		}
		if s.hides(e.Count) {
			continue
		}
		e.Colour = cmp.Or(e.Colour, softInk)
		s.series(e.Legend, e.Colour, stroke, e.Dashed)
		lines, _ := wrap(e.Label, smallText, 140, 4)
		edges, labels = append(edges, e), append(labels, lines)
		links = append(links, link{e.From, e.To, point{widest(lines, smallText) + 4, float64(len(lines)) * leading}})
		linked[e.From], linked[e.To] = true, true
		s.say("%s → %s", strings.Join(texts[e.From], "; "), strings.Join(texts[e.To], "; ")+bracketed(e.Label))
	}
	for i := range nodes {
		if s.drew("diagram"); !linked[i] {
			s.say("%s", strings.Join(texts[i], "; "))
		}
	}
	plan, err := layOut(sizes, links, g.Sideways)
	if err != nil {
		return err
	}
	s.diagram = &plan.size
	s.layer(func(out surface) {
		plan.shift(point{s.area.middle().x - plan.size.x/2, s.area.top})
		for i, e := range edges {
			e.draw(out, plan.routes[i])
		}
		for i, n := range nodes {
			n.draw(out, boxAround(plan.nodes[i], sizes[i].x, sizes[i].y), texts[i])
		}
		for i, lines := range labels {
			if at := plan.labels[i]; len(lines) > 0 {
				out.shape(boxAround(at, links[i].label.x, links[i].label.y).rounded(3), style{fill: white, fade: 0.1})
				writeLines(out, at.x, at.y, lines, pen{size: smallText, align: centre})
			}
		}
	})
	return nil
}

func bracketed(s string) string {
	if s == "" {
		return ""
	}
	return " [" + s + "]"
}

func (n Node) draw(out surface, b box, lines []string) {
	st, radius := style{fill: n.Colour, stroke: softInk}, 5.0
	if n.Dashed {
		st.dash = 1
	}
	if n.Round {
		radius = 18
	}
	out.shape(b.rounded(radius), st)
	writeLines(out, b.middle().x, b.middle().y, lines, pen{size: smallText, align: centre, colour: n.Colour.ink()})
}

// draw follows the route, rounding its corners.
func (e Edge) draw(out surface, route []point) {
	st := style{stroke: e.Colour, width: 1.2}
	if e.Width > 0 {
		st.width = clamp(e.Width, 0.4, 10)
	}
	if e.Dashed {
		st.dash = 1
	}
	last := len(route) - 1
	end := route[last]
	if !e.Plain {
		head := 7 + 1.3*st.width
		out.shape(arrowHead(route[last-1], end, head), style{fill: e.Colour})
		end = end.towards(route[last-1], min(0.9, 0.8*head/max(end.distance(route[last-1]), 1e-9)))
	}
	var path vg.Path
	path.Move(route[0].vg())
	for i := 1; i < last; i++ {
		next := route[i].towards(route[i+1], 0.5)
		if i == last-1 {
			next = route[i].towards(end, 0.5)
		}
		path.Line(route[i].towards(route[i-1], 0.5).vg())
		path.QuadTo(route[i].vg(), next.vg())
	}
	path.Line(end.vg())
	out.shape(path, st)
}
