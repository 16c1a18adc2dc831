package cluster

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/internal/vec"
)

// Linkage is how the distance between two clusters is measured.
type Linkage int

// The linkages match those of R's hclust on Euclidean distances.
const (
	Ward     Linkage = iota // the rise in inertia; "ward.D2"
	Complete                // the farthest pair
	Average                 // the mean over pairs
	Single                  // the nearest pair
)

// Hierarchical holds the settings of agglomerative clustering.
type Hierarchical struct{ Linkage Linkage }

// Merge joins the clusters that hold rows A and B.
type Merge struct {
	A, B   int
	Height float64
}

// Dendrogram is the whole history of merges.
type Dendrogram struct {
	Merges []Merge // by rising height
	rows   [][]float64
}

// maxHierarchical rows need 400 MB of distances.
const maxHierarchical = 10_000

// Fit merges the nearest clusters until one is left, in n² steps by following
// chains of nearest neighbours.
func (h Hierarchical) Fit(rows [][]float64) (*Dendrogram, error) {
	if err := checkRows(rows); err != nil {
		return nil, err
	}
	if h.Linkage < Ward || h.Linkage > Single {
		return nil, fmt.Errorf("unknown linkage %d; use Ward, Complete, Average or Single", h.Linkage)
	}
	n := len(rows)
	if n > maxHierarchical {
		return nil, fmt.Errorf("hierarchical clustering takes at most %d rows, not %d; use k-means, or Profiler, which samples", maxHierarchical, n)
	}
	gaps := make([]float64, 0, n*(n-1)/2)
	for i, row := range rows {
		for _, earlier := range rows[:i] {
			gaps = append(gaps, math.Sqrt(vec.SquaredDistance(row, earlier)))
		}
	}
	gap := func(a, b int) *float64 { return &gaps[max(a, b)*(max(a, b)-1)/2+min(a, b)] }
	sizes := slices.Repeat([]float64{1}, n) // 0 once merged away
	tree := &Dendrogram{rows: rows}
	for chain := []int{0}; len(tree.Merges) < n-1; {
		a, b, height := chain[len(chain)-1], -1, math.Inf(1)
		if len(chain) > 1 { // the way back wins ties, so the chain cannot circle
			b = chain[len(chain)-2]
			height = *gap(a, b)
		}
		for c, size := range sizes {
			if size > 0 && c != a && *gap(a, c) < height {
				b, height = c, *gap(a, c)
			}
		}
		if len(chain) == 1 || b != chain[len(chain)-2] {
			chain = append(chain, b)
			continue
		}
		a, b = min(a, b), max(a, b)
		for c, size := range sizes {
			if size > 0 && c != a && c != b {
				*gap(a, c) = h.Linkage.joined(*gap(a, c), *gap(b, c), height, sizes[a], sizes[b], size)
			}
		}
		sizes[a], sizes[b] = sizes[a]+sizes[b], 0
		tree.Merges = append(tree.Merges, Merge{a, b, height})
		if chain = chain[:len(chain)-2]; len(chain) == 0 {
			chain = append(chain, a)
		}
	}
	slices.SortStableFunc(tree.Merges, func(x, y Merge) int { return cmp.Compare(x.Height, y.Height) })
	return tree, nil
}

// joined is Lance and Williams's distance from c to the union of a and b.
func (l Linkage) joined(ac, bc, ab, a, b, c float64) float64 {
	switch l {
	case Complete:
		return max(ac, bc)
	case Average:
		return (a*ac + b*bc) / (a + b)
	case Single:
		return min(ac, bc)
	}
	return math.Sqrt(max(0, (a+c)*ac*ac+(b+c)*bc*bc-c*ab*ab) / (a + b + c))
}

// roots returns, for each row, the lowest row in its cluster when k are left.
func (t *Dendrogram) roots(k int) []int {
	parent := slice.UpTo(len(t.rows))
	find := func(i int) int {
		for parent[i] != i {
			parent[i], i = parent[parent[i]], parent[i]
		}
		return i
	}
	for _, m := range t.Merges[:len(t.rows)-k] {
		a, b := find(m.A), find(m.B)
		parent[max(a, b)] = min(a, b)
	}
	for i := range parent {
		parent[i] = find(i)
	}
	return parent
}

// Cut returns the partition into k clusters.
func (t *Dendrogram) Cut(k int) (*Partition, error) {
	if k < 1 || k > len(t.rows) {
		return nil, fmt.Errorf("cannot cut %d rows into %d clusters; ask for 1 to %[1]d", len(t.rows), k)
	}
	return partitionOf(t.rows, t.roots(k)), nil
}

// Plot draws the last merges, from at most twenty clusters labelled by size.
func (t *Dendrogram) Plot() *chart.Figure {
	type branch struct {
		height      float64
		size        int
		left, right *branch
	}
	k := min(20, len(t.rows))
	roots := t.roots(k)
	top := map[int]*branch{}
	for _, root := range roots {
		if top[root] == nil {
			top[root] = &branch{}
		}
		top[root].size++
	}
	whole := top[0]
	for _, m := range t.Merges[len(t.rows)-k:] {
		a, b := top[roots[m.A]], top[roots[m.B]]
		whole = &branch{m.Height, a.size + b.size, a, b}
		for root, old := range top {
			if old == a || old == b {
				top[root] = whole
			}
		}
	}
	figure := chart.New("Dendrogram", "Branch", "Height of the merge")
	sizes := chart.AxisTable{Title: "Rows in the branch", Rows: []chart.Series{{}}}
	var draw func(b *branch) float64
	draw = func(b *branch) float64 {
		if b.left == nil {
			sizes.At, sizes.Rows[0].Values = append(sizes.At, float64(len(sizes.At)+1)), append(sizes.Rows[0].Values, float64(b.size))
			return float64(len(sizes.At))
		}
		from, to := draw(b.left), draw(b.right)
		figure.Marks = append(figure.Marks, chart.Line{X: []float64{from, from, to, to}, Y: []float64{b.left.height, b.height, b.height, b.right.height}, Count: b.size})
		return (from + to) / 2
	}
	draw(whole)
	figure.Y.Zero = true
	return figure.With(sizes)
}
