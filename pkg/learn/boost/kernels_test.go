package boost

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/learn/internal/bins"
)

func TestKernelsEqualPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		count := rapid.IntRange(1, 70).Draw(t, "rows")
		x := bins.Matrix{Rows: count, Stride: 4 * (1 + random.IntN(3))}
		var rows []int32
		var pairs, lefts []pair
		var total pair
		for range count {
			for range x.Stride {
				x.Codes = append(x.Codes, uint8(random.Uint32()))
			}
			p := newPair(1e6*random.NormFloat64(), random.Int64N(1e6)) * pair(random.IntN(2)) // empty bins make ties
			total += p
			rows, pairs, lefts = append(rows, random.Int32N(int32(count))), append(pairs, p), append(lefts, total)
		}

		got, want := make([]counter, x.Stride), make([]counter, x.Stride)
		accumulate(got, x, rows[1:], pairs)
		accumulatePlain(want, x, rows[1:], pairs)
		if !slices.Equal(got, want) {
			t.Error("accumulate differs")
		}

		j := judge{g: total.g(), h: total.h(), minWeight: 1 + random.Int32N(2e6), l1: float32(random.IntN(2) * 1e6), l2: float32(random.IntN(2) * 1e5)}
		score, at := j.best(lefts)
		if wantScore, wantAt := j.bestPlain(lefts); score != wantScore || at != wantAt {
			t.Errorf("best is %v at %d, want %v at %d", score, at, wantScore, wantAt)
		}

		plain := slices.Clone(lefts)
		subtract(lefts, pairs)
		if subtractPlain(plain, pairs); !slices.Equal(lefts, plain) {
			t.Error("subtract differs")
		}
	})
}
