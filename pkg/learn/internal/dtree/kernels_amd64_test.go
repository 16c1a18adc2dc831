//go:build !purego

package dtree

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/learn/learntest"
)

func TestAssemblyEqualsPlainGo(t *testing.T) {
	if !avx512 {
		t.Skip("this processor lacks AVX-512")
	}
	defer func() { avx512 = true }()
	rapid.Check(t, func(t *rapid.T) {
		n := drawNoise(t, []int{1, 9, 64}, allSizes, []int{2, 3})
		var results [2][]any
		for i := range results {
			avx512 = i == 1
			tree := n.forestTree(n.X.Rows)
			rows := make([]int32, n.X.Rows)
			for row := range rows {
				rows[row] = int32(row)
			}
			column, right := n.X.Columns[0].Codes, tree.Right(tree.Nodes[0].Rule)
			lefts := Partition(rows, slices.Clone(rows), column, 1, &right)
			var fetched, want [chunk]uint8
			some := rows[:min(chunk, len(rows))]
			fetch(&fetched, some, column, 1)
			if fetchPlain(want[:], some, column, 1); fetched != want {
				t.Fatal("the bins fetched differ")
			}
			at := slices.Clone(n.X.Columns[len(n.X.Columns)-1].Codes)
			advance(&crownSplit{right: right, node: 1, left: 200}, at, column)
			results[i] = []any{tree, Greedy(n.Problem, n.samples()), sum([]Tree{tree}, n.X.Matrix, n.Outputs), rows, lefts, at,
				learntest.Must(Explain([]Tree{tree}, []float64{1}, 0, n.coder, n.frame.Head(70)))}
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Fatal("the results differ")
		}
		fast, plain, inputs := packedTally{x: n.X.Matrix}, slotCounts{}, make([]int, rapid.IntRange(1, slots).Draw(t, "slots"))
		for slot := range inputs {
			inputs[slot] = slot % n.X.Stride
		}
		fast.fill(n.samples(), inputs)
		if fillPlain(&plain, &n.X.Matrix, n.samples(), inputs); fast.counts != plain {
			t.Fatal("the counts differ")
		}
	})
}
