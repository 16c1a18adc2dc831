// Package causal reasons about directed acyclic graphs of causes: which paths
// carry association, and what must be adjusted for to read an effect from data.
//
// A graph is written as text, one statement a line or between semicolons:
//
//	spending -> teachers, repeaters   # a list stands for each of its members
//	teachers -> promotion <- repeaters
//	effort <-> promotion              # an unnamed hidden cause of both
//	hidden: effort                    # not measured, so never adjusted for
//
// Names may hold spaces, and match whatever their case.
package causal

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Graph is a directed acyclic graph. Nodes keep the order of their first mention.
type Graph struct {
	names             []string
	parents, children []set
	hidden            set
}

// Parse reads a graph written as the package overview describes.
func Parse(text string) (*Graph, error) {
	g, arrows := &Graph{}, regexp.MustCompile(`<-+>|-+>|<-+|→|←|↔`)
	var hidden []string
	for number, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		for statement := range strings.SplitSeq(line, ";") {
			statement = strings.TrimSpace(statement)
			if word, list, ok := strings.Cut(statement, ":"); ok && strings.EqualFold(strings.TrimSpace(word), "hidden") {
				hidden = append(hidden, strings.Split(list, ",")...)
			} else if err := g.addStatement(statement, arrows); err != nil {
				return nil, fmt.Errorf("line %d of the graph, %q: %w", number+1, statement, err)
			}
		}
	}
	if len(g.names) == 0 {
		return nil, errors.New(`the graph is empty: write arrows such as "spending -> promotion"`)
	}
	return g.Hide(hidden...)
}

func (g *Graph) addStatement(statement string, arrows *regexp.Regexp) error {
	if statement == "" {
		return nil
	}
	var left []int
	between := arrows.FindAllString(statement, -1)
	for i, list := range arrows.Split(statement, -1) {
		var right []int
		for name := range strings.SplitSeq(list, ",") {
			node, err := g.addNode(strings.TrimSpace(name))
			if err != nil {
				return err
			}
			right = append(right, node)
			for _, other := range left {
				if err := g.addArrow(other, between[i-1], node); err != nil {
					return err
				}
			}
		}
		left = right
	}
	return nil
}

func (g *Graph) addNode(name string) (int, error) {
	switch node := g.index(name); {
	case name == "":
		return 0, errors.New("a name is missing beside an arrow or a comma")
	case strings.ContainsAny(name, "<>{}") || strings.Contains(name, "--"):
		return 0, fmt.Errorf("%q is not a name: write arrows as ->, <- or <->, and lists with commas", name)
	case node >= 0:
		return node, nil
	case len(g.names) == maxNodes:
		return 0, fmt.Errorf("a graph holds at most %d nodes", maxNodes)
	}
	g.names, g.parents, g.children = append(g.names, name), append(g.parents, set{}), append(g.children, set{})
	return len(g.names) - 1, nil
}

func (g *Graph) addArrow(left int, arrow string, right int) error {
	toLeft := arrow == "←" || arrow == "↔" || arrow[0] == '<'
	toRight := arrow == "→" || arrow == "↔" || strings.HasSuffix(arrow, ">")
	switch {
	case !toLeft:
		return g.addEdge(left, right)
	case !toRight:
		return g.addEdge(right, left)
	}
	common, err := g.addNode(fmt.Sprintf("U(%s & %s)", g.names[left], g.names[right]))
	if err != nil {
		return err
	}
	g.hidden = g.hidden.with(common)
	return errors.Join(g.addEdge(common, left), g.addEdge(common, right))
}

func (g *Graph) addEdge(from, to int) error {
	if !g.children[from].has(to) && reach(g.children, only(to), set{}).has(from) {
		return fmt.Errorf("%s → %s closes a cycle; for feedback, give each period its own node", g.names[from], g.names[to])
	}
	g.children[from], g.parents[to] = g.children[from].with(to), g.parents[to].with(from)
	return nil
}

// Hide returns the graph with these nodes marked as not measured too.
func (g *Graph) Hide(names ...string) (*Graph, error) {
	nodes, err := g.nodes(names)
	if err != nil {
		return nil, err
	}
	changed := *g
	changed.hidden = g.hidden.or(nodes)
	return &changed, nil
}

// Unlink returns the graph without the arrows from one of these nodes to another.
func (g *Graph) Unlink(names ...string) (*Graph, error) {
	nodes, err := g.nodes(names)
	if err != nil {
		return nil, err
	}
	changed := *g
	changed.parents, changed.children = slices.Clone(g.parents), slices.Clone(g.children)
	for node := range nodes.all() {
		changed.parents[node], changed.children[node] = g.parents[node].minus(nodes), g.children[node].minus(nodes)
	}
	return &changed, nil
}

// Nodes returns the names of the nodes.
func (g *Graph) Nodes() []string { return slices.Clone(g.names) }

// String writes the graph so that Parse reads it back.
func (g *Graph) String() string {
	var lines []string
	for node, name := range g.names {
		if !g.children[node].empty() {
			lines = append(lines, name+" -> "+strings.Join(g.named(g.children[node]), ", "))
		} else if g.parents[node].empty() {
			lines = append(lines, name)
		}
	}
	if !g.hidden.empty() {
		lines = append(lines, "hidden: "+strings.Join(g.named(g.hidden), ", "))
	}
	return strings.Join(lines, "\n")
}

func (g *Graph) index(name string) int {
	name = strings.TrimSpace(name)
	return slices.IndexFunc(g.names, func(known string) bool { return strings.EqualFold(known, name) })
}

func (g *Graph) nodes(names []string) (set, error) {
	var nodes set
	for _, name := range names {
		node := g.index(name)
		if node < 0 {
			return set{}, fmt.Errorf("the graph has no node %q; its nodes are %s", strings.TrimSpace(name), strings.Join(g.names, ", "))
		}
		nodes = nodes.with(node)
	}
	return nodes, nil
}

func (g *Graph) named(nodes set) []string {
	names := []string{}
	for node := range nodes.all() {
		names = append(names, g.names[node])
	}
	return names
}

// question finds the two ends of a question and the nodes held fixed.
func (g *Graph) question(from, to string, given []string) (a, b int, fixed set, err error) {
	if _, err = g.nodes([]string{from, to}); err != nil {
		return 0, 0, set{}, err
	}
	a, b = g.index(from), g.index(to)
	fixed, err = g.nodes(given)
	if a == b {
		err = fmt.Errorf("%s is at both ends of the question; name two different nodes", g.names[a])
	} else if fixed.has(a) || fixed.has(b) {
		err = fmt.Errorf("%s and %s are the ends of the question, so neither can be adjusted for", g.names[a], g.names[b])
	}
	return a, b, fixed, err
}
