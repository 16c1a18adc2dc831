package slurm_test

import (
	"fmt"

	"edmlab/internal/slurm"
)

func Example() {
	queue := slurm.Queue{"41_0": "COMPLETED", "41_1": "TIMEOUT", "41_2": "REQUEUED", "41_3": "RUNNING", "410": "PENDING"}
	fmt.Println(queue.Live("41"), slurm.Indexes([]int{0, 1, 2, 5, 7, 8}))
	// Output: 2 0-2,5,7-8
}
