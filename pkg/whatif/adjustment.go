package whatif

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/causal"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
)

// Adjustment says what to hold fixed so that a comparison shows an effect. With
// Columns alone they are taken on trust; with Graph alone a sufficient set is
// derived for each scenario; with both, the columns are checked against the graph.
type Adjustment struct {
	Columns []string
	Graph   *causal.Graph // its nodes that are not columns count as hidden
	Seed    uint64        // for the folds
}

// resolved returns a with Columns as the study spells them.
func (a Adjustment) resolved(study *warning.Study) (Adjustment, error) {
	if len(a.Columns) == 0 && a.Graph == nil {
		return a, errors.New("a causal answer needs columns to adjust for, or a graph to derive them from")
	}
	typed := a.Columns
	a.Columns = nil
	for _, name := range typed {
		c, err := study.Rows.Col(name)
		if err != nil {
			return a, fmt.Errorf("adjust: %w", err)
		} else if reason := unfitToAdjust(study, c.Name()); reason != "" {
			return a, fmt.Errorf("adjust: column %q %s, so holding it fixed would hide any effect: leave it out", c.Name(), reason)
		}
		a.Columns = append(a.Columns, c.Name())
	}
	if a.Graph == nil {
		return a, nil
	}
	if _, err := frame.Find("node", a.Graph.Nodes(), study.Outcome()); err != nil {
		return a, fmt.Errorf("the graph must hold the outcome: %w", err)
	}
	unusable := slices.DeleteFunc(a.Graph.Nodes(), func(node string) bool {
		c, err := study.Rows.Col(node)
		return err == nil && (c.Name() == study.Outcome() || unfitToAdjust(study, c.Name()) == "")
	})
	var err error
	a.Graph, err = a.Graph.Hide(unusable...)
	return a, err
}

func unfitToAdjust(study *warning.Study, column string) string {
	switch {
	case column == study.Outcome():
		return "is the outcome"
	case slices.Contains(study.Without(eval.Giveaway), column):
		return "gives the outcome away"
	case column == study.Student || slices.Contains(study.Without(eval.Identifier), column):
		return "names the student"
	}
	return ""
}

// setFor returns the columns to adjust for in one scenario. They include those
// that decide who is changed and by how much.
func (a Adjustment) setFor(w *world, outcome string) ([]string, error) {
	changed, deciding := w.columns(), slices.Clone(w.heldBy)
	for _, condition := range w.where {
		deciding = append(deciding, condition.Uses()...)
	}
	if slices.Contains(deciding, outcome) {
		return nil, refuse("a subgroup that is chosen by its outcome has nobody to be compared with")
	}
	whole := func(set []string) []string {
		set = slices.DeleteFunc(slices.Concat(set, deciding), func(name string) bool { return slices.Contains(changed, name) })
		slices.SortFunc(set, frame.Compare)
		return slices.Compact(set)
	}
	if a.Graph == nil {
		return whole(a.Columns), nil
	}
	for _, name := range changed {
		if len(a.nodes(name)) == 0 {
			return nil, refuse("%s is not in the graph", name)
		}
	}
	// Columns that are set together no longer act on each other.
	var err error
	if a.Graph, err = a.Graph.Unlink(a.nodes(changed...)...); err != nil {
		return nil, err
	}
	candidates := [][]string{a.Columns}
	if len(a.Columns) == 0 {
		if candidates, err = a.derive(w.before, changed, outcome); err != nil {
			return nil, err
		}
	}
	var objection error
	for _, candidate := range candidates {
		if objection = a.check(changed, whole(candidate), outcome); objection == nil {
			return whole(candidate), nil
		}
	}
	return nil, objection
}

// nodes returns the graph's names for those of the columns that it holds.
func (a Adjustment) nodes(columns ...string) (nodes []string) {
	all := a.Graph.Nodes()
	for _, column := range columns {
		if found := frame.Match(all, column); len(found) > 0 {
			nodes = append(nodes, all[found[0]])
		}
	}
	return nodes
}

func (a Adjustment) effect(column, outcome string) causal.Effect {
	return causal.Effect{Exposure: a.nodes(column)[0], Outcome: a.nodes(outcome)[0]}
}

// derive returns the sufficient sets of the first changed column, each with the
// smallest set of every other.
func (a Adjustment) derive(d *frame.Frame, changed []string, outcome string) (candidates [][]string, err error) {
	for i, name := range changed {
		sets, err := a.Graph.AdjustmentSets(a.effect(name, outcome))
		if err != nil {
			return nil, err
		} else if len(sets) == 0 {
			absent := slices.DeleteFunc(a.Graph.Nodes(), d.Has)
			if len(absent) > 0 {
				return nil, refuse("by the graph, no measured columns can isolate the effect of %s (the file has no column %s)", name, strings.Join(absent, ", "))
			}
			return nil, refuse("by the graph, no measured columns can isolate the effect of %s", name)
		}
		if i == 0 {
			candidates = sets
			continue
		}
		for c := range candidates {
			candidates[c] = slices.Concat(candidates[c], sets[0])
		}
	}
	for _, set := range candidates {
		for j, node := range set {
			set[j] = columnOf(d, node).Name()
		}
	}
	return candidates, nil
}

// check asks that the set, with the other changed columns, be sufficient for each.
func (a Adjustment) check(changed, set []string, outcome string) error {
	for i, name := range changed {
		verdict, err := a.Graph.Check(a.effect(name, outcome), a.nodes(slices.Concat(set, changed[:i], changed[i+1:])...)...)
		if err != nil {
			return err
		} else if !verdict.Sufficient || len(verdict.Hidden) > 0 {
			return refuse("the graph rules it out. %s", strings.TrimSuffix(verdict.String(), "."))
		}
	}
	return nil
}
