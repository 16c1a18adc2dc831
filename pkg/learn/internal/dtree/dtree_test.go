package dtree

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/learntest"
)

// noise is a random table in which nothing predicts anything, so trees grow deep.
type noise struct {
	Problem
	coder  bins.Coder
	frame  *frame.Frame
	random *rand.Rand
}

func drawNoise(t *rapid.T, inputs, levels, classes []int) noise {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rows := rapid.SampledFrom([]int{12, 70, 600}).Draw(t, "rows")
	column := func(name string, size int, gaps float64, category bool) *frame.Column {
		values := make([]float64, rows)
		for i := range values {
			if values[i] = float64(random.IntN(size)); i < 2 {
				values[i] = float64(i)
			} else if random.Float64() < gaps {
				values[i] = math.NaN()
			}
		}
		if category {
			return frame.Numbers(name, values).AsCategory()
		}
		return frame.Numbers(name, values)
	}
	k := rapid.SampledFrom(classes).Draw(t, "classes")
	columns := []*frame.Column{column("y", k+100*bins.Bit(k == 0), 0, k > 0)}
	for j := range rapid.SampledFrom(inputs).Draw(t, "inputs") {
		columns = append(columns, column(strconv.Itoa(j), levels[random.IntN(len(levels))], 0.2*float64(random.IntN(2)), random.IntN(3) == 0))
	}
	n := noise{frame: learntest.Frame(columns...), random: random}
	var err error
	if n.Problem, n.coder, err = NewProblem(learntest.Must(learn.Prepare(n.frame, "y"))); err != nil {
		t.Fatal(err)
	}
	n.MinLeaf, n.MaxDepth = 1+random.IntN(3), 40
	return n
}

func (n noise) samples() (samples []Sample) {
	for row := range n.X.Rows {
		samples = append(samples, n.Sample(row, 1))
	}
	return samples
}

func (n noise) forestTree(weight int) Tree {
	return NewGrower(n.Problem, weight).Random(n.samples(), min(7, len(n.X.Columns)), rand.NewPCG(1, 2)).Compact()
}

var allSizes = []int{2, 5, 40, 300}

func TestPackedAndWideTalliesGrowTheSameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNoise(t, []int{1, 9, 70}, allSizes, []int{2, 3})
		if !reflect.DeepEqual(n.forestTree(n.X.Rows), n.forestTree(packedWeight+1)) {
			t.Fatal("the trees differ")
		}
	})
}

func TestTrainingRowsWalkToTheLeavesThatCountedThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNoise(t, []int{1, 9}, allSizes, []int{0, 2, 3, 5})
		for _, tree := range []Tree{n.forestTree(n.X.Rows), greedy(n.Problem, n.samples(), 0, 50).Tree} {
			arrived := make([]float32, len(tree.Nodes))
			x, _, err := n.coder.Encode(n.frame)
			if err != nil {
				t.Fatal(err)
			}
			var ends [600]int32
			Visit([]Tree{tree}, x, func(_, from int, leaves []int32) { copy(ends[from:], leaves) })
			for _, leaf := range ends[:x.Rows] {
				arrived[leaf]++
			}
			for i, node := range tree.Nodes {
				if node.Leaf() && (arrived[i] != tree.Cover[i] || arrived[i] < float32(n.MinLeaf)) {
					t.Fatalf("%v rows reach leaf %d, which counted %v", arrived[i], i, tree.Cover[i])
				}
			}
		}
	})
}

// impurity is the rows' squared error about their mean outputs.
func (n noise) impurity(rows []int) (total float64) {
	for k := range n.Outputs {
		var sum, squares float64
		for _, row := range rows {
			var y float64
			if n.Y != nil {
				y = n.Y[row]
			} else if int(n.Class[row]) == k {
				y = 1
			}
			sum, squares = sum+y, squares+y*y
		}
		total += squares - sum*sum/float64(len(rows))
	}
	return total
}

func TestRootSplitIsTheBestOfAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNoise(t, []int{1, 3}, []int{2, 4, 5}, []int{0, 2, 3, 5})
		n.MinLeaf, n.MaxDepth = 1, 1
		best := 0.0
		for _, c := range n.X.Columns {
			for right := range 1 << c.Size() {
				if above := right >> 1; !c.Category && above != 0 && above+above&-above != 1<<(c.Size()-1) {
					continue // not a threshold
				}
				var sides [2][]int
				for row, bin := range c.Codes {
					sides[right>>bin&1] = append(sides[right>>bin&1], row)
				}
				if sides[0] != nil && sides[1] != nil {
					best = max(best, n.impurity(slices.Concat(sides[0], sides[1]))-n.impurity(sides[0])-n.impurity(sides[1]))
				}
			}
		}
		if got := Greedy(n.Problem, n.samples()).Gain[0]; math.Abs(got-best) > 1e-6 {
			t.Fatalf("gain %v, but the best is %v", got, best)
		}
	})
}

// expected is the tree's first output when only the known inputs are given.
func expected(t *Tree, node int32, row []uint8, known int) float64 {
	n := t.Nodes[node]
	if n.Leaf() {
		return t.Values[n.Value]
	}
	if right := t.Right(n.Rule); known>>n.Input&1 == 1 {
		return expected(t, n.Left+int32(right.Bit(row[n.Input])), row, known)
	}
	return (float64(t.Cover[n.Left])*expected(t, n.Left, row, known) + float64(t.Cover[n.Left+1])*expected(t, n.Left+1, row, known)) / float64(t.Cover[node])
}

func TestShapleyValuesMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNoise(t, []int{1, 4, 10}, allSizes, []int{0, 3})
		tree, inputs, row := n.forestTree(n.X.Rows), len(n.X.Columns), n.random.IntN(n.X.Rows)
		worth := make([]float64, 1<<inputs)
		for known := range worth {
			worth[known] = 2 * expected(&tree, 0, n.X.Row(row), known)
		}
		want := make([]float64, inputs)
		for known := range worth {
			for j := range want {
				if known>>j&1 == 0 {
					want[j] += (worth[known|1<<j] - worth[known]) / float64(inputs*combin.Binomial(inputs-1, bits.OnesCount(uint(known))))
				}
			}
		}
		got := learntest.Must(Explain([]Tree{tree}, []float64{2}, 0, n.coder, n.frame.Take([]int{row})))
		if !floats.EqualApprox(append(got.Values, got.Base), append(want, worth[0]), 1e-10) {
			t.Fatalf("got %v from %v, want %v from %v", got.Values, got.Base, want, worth[0])
		}
	})
}
