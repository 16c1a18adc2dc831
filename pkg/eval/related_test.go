package eval_test

import (
	"fmt"

	"edmlab/data/simulate"
	"edmlab/pkg/eval"
)

// The two tests correlate at only 0.36, but each is half of their average.
func ExampleRelated() {
	entry, _ := simulate.Cohort(500, 1).Drop("time", "years")
	fmt.Printf("%q\n", eval.Related(entry))
	// Output: [["language" "test average" "mathematics"]]
}
