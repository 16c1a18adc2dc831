package tree

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn/internal/dtree"
)

// Step is one subtree in the pruning sequence. Errors are relative to the root's.
type Step struct {
	// Complexity is the least at which this subtree is the best.
	Complexity float64
	Splits     int
	Error      float64 // on the training rows
	// CrossError and its standard error are NaN without cross-validation.
	CrossError, StandardError float64
}

// nested is a grown tree with the order in which pruning takes it apart.
type nested struct {
	dtree.Grown
	// worth is, by node, the error that its split saves for each leaf that it
	// costs, as a share of the root's. It never rises going down the tree.
	worth []float64
}

// link is a group of splits that pruning removes together.
type link struct{ saving, splits float64 }

func (l link) worth() float64 { return l.saving / l.splits }

// grow finds Breiman's weakest links in one pass up the tree: a split is joined
// by those below it that are worth more than it is, as it must stay to reach them.
func grow(p dtree.Problem, samples []dtree.Sample) nested {
	t := nested{Grown: *dtree.Greedy(p, samples)}
	t.worth = make([]float64, len(t.Nodes))
	below := make([][]link, len(t.Nodes)) // in rising worth
	for i, n := range slices.Backward(t.Nodes) {
		if n.Leaf() {
			continue
		}
		links := append(below[n.Left], below[n.Left+1]...)
		below[n.Left], below[n.Left+1] = nil, nil
		slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.worth(), b.worth()) })
		own := link{t.saving(i), 1}
		for len(links) > 0 && links[len(links)-1].worth() > own.worth() {
			last := links[len(links)-1]
			own, links = link{own.saving + last.saving, own.splits + last.splits}, links[:len(links)-1]
		}
		below[i], t.worth[i] = append(links, own), own.worth()/t.Risk[0]
	}
	for i, n := range t.Nodes {
		if !n.Leaf() {
			t.worth[n.Left] = min(t.worth[n.Left], t.worth[i])
			t.worth[n.Left+1] = min(t.worth[n.Left+1], t.worth[i])
		}
	}
	return t
}

func (t *nested) saving(node int) float64 {
	left := t.Nodes[node].Left
	return t.Risk[node] - t.Risk[left] - t.Risk[left+1]
}

// steps lists the subtrees from the root alone to the best at least.
func (t *nested) steps(least float64) []Step {
	var splits []int
	for node, worth := range t.worth {
		if worth > least {
			splits = append(splits, node)
		}
	}
	slices.SortStableFunc(splits, func(a, b int) int { return cmp.Compare(t.worth[b], t.worth[a]) })
	var steps []Step
	risk := 1.0
	for i, node := range splits {
		if i == 0 || t.worth[node] < t.worth[splits[i-1]] {
			steps = append(steps, Step{t.worth[node], i, risk, math.NaN(), math.NaN()})
		}
		risk = max(0, risk-t.saving(node)/t.Risk[0])
	}
	return append(steps, Step{least, len(splits), risk, math.NaN(), math.NaN()})
}

// crossValidate fills in the steps' cross-validated errors. As in rpart, each
// fold's tree is pruned at the geometric middle of a step's range of complexity.
func crossValidate(p dtree.Problem, steps []Step, rootRisk float64, folds int, seed uint64) {
	rows := p.X.Rows
	if folds < 2 || rootRisk == 0 {
		return
	}
	middles := make([]float64, len(steps))
	middles[0] = math.Inf(1)
	for i := 1; i < len(steps); i++ {
		middles[i] = math.Sqrt(steps[i].Complexity * steps[i-1].Complexity)
	}
	order := rand.New(rand.NewPCG(seed, 0)).Perm(rows)
	changes := make([][][2]float64, folds)
	parallel.For(folds, func(fold int) {
		var samples []dtree.Sample
		var held []int
		for row, place := range order {
			if place%folds == fold {
				held = append(held, row)
			} else {
				samples = append(samples, p.Sample(row, 1))
			}
		}
		p, share := p, float64(len(samples))/float64(rows)
		p.MinRisk *= share
		t := grow(p, samples)
		floats.Scale(t.Risk[0]/(rootRisk*share), t.worth)
		changes[fold] = t.lossChanges(&p, held, middles)
	})
	var sum, squares float64
	for i := range steps {
		for _, change := range changes {
			sum, squares = sum+change[i][0], squares+change[i][1]
		}
		steps[i].CrossError = max(0, sum) / rootRisk
		steps[i].StandardError = math.Sqrt(max(0, squares-sum*sum/float64(rows))) / rootRisk
	}
}

// lossChanges returns how the rows' summed loss and squared loss change as the
// tree is pruned at each of the falling complexities.
func (t *nested) lossChanges(p *dtree.Problem, rows []int, complexities []float64) [][2]float64 {
	changes := make([][2]float64, len(complexities)+1)
	opens := make([]int, len(t.Nodes)) // the first step at which a node is split
	for node, worth := range t.worth {
		opens[node] = sort.Search(len(complexities), func(i int) bool { return worth > complexities[i] })
	}
	for _, row := range rows {
		for node, from := int32(0), 0; from < len(complexities); {
			n, to := t.Nodes[node], opens[node]
			loss := p.Loss(row, t.Values[n.Value:][:p.Outputs])
			changes[from][0], changes[from][1] = changes[from][0]+loss, changes[from][1]+loss*loss
			changes[to][0], changes[to][1] = changes[to][0]-loss, changes[to][1]-loss*loss
			right := t.Right(n.Rule)
			node, from = n.Left+int32(right.Bit(p.X.Row(row)[n.Input])), to
		}
	}
	return changes
}

func (p Pruning) choose(steps []Step) int {
	best := slices.MinFunc(steps, func(a, b Step) int { return cmp.Compare(a.CrossError, b.CrossError) })
	if p == Unpruned || math.IsNaN(best.CrossError) {
		return len(steps) - 1
	}
	limit := best.CrossError
	if p == OneStandardError {
		limit += best.StandardError
	}
	return slices.IndexFunc(steps, func(s Step) bool { return s.CrossError <= limit })
}

// Steps returns the pruning sequence, from the root alone to the grown tree.
func (m *Model) Steps() []Step { return slices.Clone(m.steps) }

// Prune returns the subtree of the grown tree that is best at a complexity.
func (m *Model) Prune(complexity float64) *Model {
	return m.at(sort.Search(len(m.steps)-1, func(i int) bool { return m.steps[i].Complexity <= complexity }))
}

// AtMost returns the largest subtree in the pruning sequence with at most this
// many leaves. It may be larger than the one that cross-validation chose.
func (m *Model) AtMost(leaves int) *Model { return m.at(m.stepWithin(leaves)) }

func (m *Model) stepWithin(leaves int) int {
	return max(0, sort.Search(len(m.steps), func(i int) bool { return m.steps[i].Splits >= leaves })-1)
}

func (m *Model) at(step int) *Model {
	pruned := *m
	pruned.step = step
	pruned.tree, pruned.gain = m.grown.subtree(m.steps[step].Complexity)
	return &pruned
}

// subtree returns the splits worth more than complexity, level by level, and
// the gain of each node.
func (t *nested) subtree(complexity float64) (out dtree.Tree, gain []float64) {
	out.Sets, out.Values = t.Sets, t.Values
	kept := []int32{0}
	for i := 0; i < len(kept); i++ {
		node := kept[i]
		n, g := t.Nodes[node], t.Gain[node]
		if t.worth[node] > complexity {
			kept = append(kept, n.Left, n.Left+1)
			n.Left = int32(len(kept) - 2)
		} else {
			n, g = dtree.Node{Left: int32(i), Value: n.Value}, 0
		}
		out.Nodes, out.Cover, gain = append(out.Nodes, n), append(out.Cover, t.Cover[node]), append(gain, g)
	}
	return out, gain
}
