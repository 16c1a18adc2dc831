package frame

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/internal/slice"
)

// someFloats draws enough values, of one of several kinds, to leave the paths for short input.
func someFloats(t *rapid.T) []float64 {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
	kinds := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(20)) - 5 },
		func() float64 { return float64(random.IntN(30)) / 10 },
		func() float64 { return 1 + float64(random.IntN(900))*1e-15 },
		func() float64 { return math.Float64frombits(random.Uint64()) },
		func() float64 {
			return []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}[random.IntN(5)]
		},
	}
	mix := rapid.SliceOfN(rapid.IntRange(0, len(kinds)-1), 1, 3).Draw(t, "kinds")
	values := make([]float64, random.IntN(rapid.SampledFrom([]int{20, 3000}).Draw(t, "most")))
	for i := range values {
		values[i] = kinds[mix[random.IntN(len(mix))]]()
	}
	return values
}

func TestRanksSortsAndQuantilesAgreeWithPlainSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := someFloats(t)
		present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
		sorted := slices.Sorted(slices.Values(present))
		if !slices.Equal(Numbers("", values).Sorted(), sorted) {
			t.Fatal("Sorted differs")
		}
		distinct := slices.Compact(slices.Clone(sorted))
		codes, count := rankFloats(values)
		for i, v := range values {
			if count != len(distinct) || math.IsNaN(v) != (codes[i] < 0) || codes[i] >= 0 && distinct[codes[i]] != v {
				t.Fatalf("%v has rank %d of %d", v, codes[i], count)
			}
		}
		want := slice.UpTo(len(values))
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		general, _ := bucket(rankRows(len(values), []*Column{Numbers("", values)}, []bool{true}))
		if !slices.Equal(orderOfFloats(values, true), want) || !slices.Equal(general, want) {
			t.Fatal("the descending order differs")
		}
		p := rapid.SampledFrom([]float64{0, 0.025, 0.5, 0.9, 1}).Draw(t, "p")
		if got, want := quantile(present, p), SortedQuantile(sorted, p); cmp.Compare(got, want) != 0 {
			t.Fatalf("quantile %v, want %v", got, want)
		}
	})
}

func TestTextRanksFollowCompare(t *testing.T) {
	pieces := []string{"", "a", "A", "á", "b", " ", "-", ":", "0", "00", "1", "9", "10", "\x00", "a long shared start ", strings.Repeat("7", 300)}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
		texts := make([]string, random.IntN(700))
		for i := range texts {
			for range random.IntN(7) {
				texts[i] += pieces[random.IntN(len(pieces))]
			}
		}
		want := slices.Compact(slices.SortedFunc(slices.Values(append([]string{""}, texts...)), Compare))[1:]
		codes, levels := Texts("", texts).Factor()
		if !slices.Equal(levels, want) || !slices.Equal(Coded("", codes, levels).Labels(), texts) {
			t.Fatalf("got %q\nwant %q", levels, want)
		}
	})
}

func TestLabelsAreTheShortestThatReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := float64(rapid.Int64Range(-1e15, 1e15).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 5).Draw(t, "places"))
		if want := fmt.Sprintf("%v", v); !strings.Contains(want, "e") && FormatNumber(v) != want {
			t.Fatalf("%s, want %s", FormatNumber(v), want)
		}
	})
}
