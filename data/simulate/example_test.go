package simulate_test

import (
	"fmt"

	"edmlab/data/simulate"
)

func Example() {
	cohort := simulate.Cohort(500, 1)
	status, _ := cohort.Col("status")
	_, levels := status.Factor()
	fmt.Println(cohort.Len(), "students:", levels)
	// Output: 500 students: [dropout enrolled graduated]
}
