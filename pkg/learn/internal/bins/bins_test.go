package bins

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"edmlab/pkg/frame"
)

func TestNumbersFallBetweenTheirCuts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pool := rapid.SliceOfN(rapid.Float64(), 1, 20).Draw(t, "pool")
		pool = append(pool, math.NaN(), 0, math.Copysign(0, -1), math.Nextafter(pool[0], 0))
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range rapid.SampledFrom([]int{0, 240, 600}).Draw(t, "more") {
			pool = append(pool, random.NormFloat64())
		}
		values := slices.Concat(pool, pool)
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		c := of(frame.Numbers("x", values))
		if !slices.IsSorted(c.Cuts) || c.Size() > 256 || !c.Gaps {
			t.Fatalf("scale %+v", c.Scale)
		}
		for i, v := range values {
			want := 1 + sort.Search(len(c.Cuts), func(j int) bool { return c.Cuts[j] > v })
			if math.IsNaN(v) {
				want = Missing
			}
			if int(c.Codes[i]) != want {
				t.Fatalf("%v is in bin %d, want %d", v, c.Codes[i], want)
			}
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(pool, math.IsNaN))))
		if len(c.Cuts)+1 != min(len(distinct), maxBins) {
			t.Fatalf("%d bins for %d values", len(c.Cuts)+1, len(distinct))
		}
	})
}

func TestCommonValueLeavesBinsForTheRest(t *testing.T) {
	for _, common := range []float64{-1, 0.5, 2} {
		values := slices.Repeat([]float64{common}, 10_000)
		for i := range 2000 {
			values[i] = (float64(i) + 0.5) / 2000
		}
		var counts [256]int
		for _, code := range of(frame.Numbers("x", values)).Codes[:2000] {
			counts[code]++
		}
		if most := slices.Max(counts[:]); most > 12 {
			t.Errorf("beside 8000 of %v, a bin has %d of the other 2000 values", common, most)
		}
	}
}

func TestCutsAreRoundAndNearTheMiddle(t *testing.T) {
	for _, c := range [][3]float64{{2, 3, 2.5}, {540, 550, 545}, {0.1, 0.2, 0.15}, {34.0 / 3, 125.0 / 11, 11.348}, {-1, 1, 0}} {
		if got := cutBetween(c[0], c[1]); got != c[2] {
			t.Errorf("between %v and %v: %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestRarestLevelsShareABin(t *testing.T) {
	var labels []string
	for level := range 300 {
		labels = append(labels, strconv.Itoa(level))
	}
	c := of(frame.Categories("x", append(labels, "299", "")))
	if got := []uint8{c.Codes[299], c.Codes[0], c.Codes[252], c.Codes[253], c.Codes[298], c.Codes[301]}; !slices.Equal(got, []uint8{1, 2, 254, 255, 255, Missing}) {
		t.Errorf("bins %v", got)
	}
}

func TestBinsAreRememberedWithoutKeepingTheColumn(t *testing.T) {
	c := frame.Numbers("x", []float64{1, 2})
	if first := of(c); of(c) != first {
		t.Error("the column was binned twice")
	}
	pointer := weak.Make(c)
	runtime.GC()
	if pointer.Value() != nil {
		t.Error("the column was kept alive")
	}
}
