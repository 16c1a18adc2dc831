package dtree_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/dtree"
	"edmlab/pkg/learn/learntest"
)

func ExampleGreedy() {
	d := learntest.Frame(frame.Numbers("mark", []float64{8, 14, 15, 8}), frame.Categories("result", []string{"left", "stayed", "stayed", "left"}))
	p, coder, _ := dtree.NewProblem(learntest.Must(learn.Prepare(d, "result")))
	p.MinLeaf, p.MaxDepth = 1, 1
	var samples []dtree.Sample
	for row := range d.Len() {
		samples = append(samples, p.Sample(row, 1))
	}
	stump := dtree.Greedy(p, samples)
	fmt.Println(learntest.Must(dtree.Average([]dtree.Tree{stump.Tree}, coder, d)).Values)
	// Output: [1 0 0 1 0 1 1 0]
}
