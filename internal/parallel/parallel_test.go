package parallel

import (
	"fmt"
	"testing"
)

func TestBlocksCoverEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 1001} {
		visits := make([]int, n)
		Blocks(n, 8, func(_, from, to int) {
			for i := from; i < to; i++ {
				visits[i]++
			}
		})
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("n=%d: index %d visited %d times", n, i, count)
			}
		}
	}
}

func TestTryReturnsTheFirstError(t *testing.T) {
	err := Try(100, func(i int) error {
		if i >= 40 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "job 40" {
		t.Fatalf("got %v", err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "boom" {
			t.Fatalf("recovered %v", got)
		}
	}()
	For(50, func(i int) {
		if i == 33 {
			panic("boom")
		}
	})
}
