package lsq

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func randomColumns(seed uint64, p, n int) [][]float64 {
	random, x := rand.New(rand.NewPCG(seed, 0)), newColumns(p, n)
	for _, column := range x {
		for i := range column {
			column[i] = random.NormFloat64()
		}
	}
	return x
}

func dense(x [][]float64) mat.Matrix { return mat.NewDense(len(x), len(x[0]), slices.Concat(x...)).T() }

func TestSolveMatchesGonumAndSkipsAnAliasedColumn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, n := rapid.IntRange(2, 7).Draw(t, "p"), rapid.IntRange(10, 3000).Draw(t, "n")
		all := randomColumns(rapid.Uint64().Draw(t, "seed"), p+1, n)
		x, y := all[:p], all[p]
		var want mat.VecDense
		if err := want.SolveVec(dense(x), mat.NewVecDense(n, y)); err != nil {
			t.Fatal(err)
		}
		padded := slices.Insert(slices.Clone(x), 2, Combine(x[:2], []float64{2, -3}, n))
		got := Solve(padded, y, nil)
		if _, aliased := Pack(padded).Independent(); !slices.Equal(got.Aliased, []int{2}) || !slices.Equal(aliased, []int{2}) {
			t.Fatalf("aliased %v and %v, want column 2", got.Aliased, aliased)
		}
		if !floats.EqualApprox(got.Beta, want.RawVector().Data, 1e-10) {
			t.Fatalf("got %v, want %v", got.Beta, want.RawVector().Data)
		}
		if quick := Pack(x).Solve(y, nil); !floats.EqualApprox(quick.Beta, got.Beta, 1e-9) || !mat.EqualApprox(quick.Bread(), got.Bread(), 1e-9) {
			t.Fatalf("cross-products give %v, QR gives %v", quick.Beta, got.Beta)
		}
		if trace := floats.Sum(RowLengths(x, got.Root())); math.Abs(trace-float64(p)) > 1e-9 {
			t.Fatalf("leverages add to %v, want %d", trace, p)
		}
	})
}

func TestGramMatchesGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, n := rapid.IntRange(1, 8).Draw(t, "p"), rapid.IntRange(1, 2500).Draw(t, "n")
		if p == 8 { // wide enough for the cores to share the columns
			p, n = 200+n%7, 1+n/10
		}
		all := randomColumns(rapid.Uint64().Draw(t, "seed"), p+1, n)
		got := Gram(all[:p], all[p])
		for _, column := range all[:p] {
			floats.Mul(column, all[p])
		}
		var want mat.SymDense
		want.SymOuterK(1, dense(all[:p]).T())
		if !mat.EqualApprox(got, &want, 1e-10) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSparseColumnsGiveTheSameProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, dense := rapid.IntRange(100, 2500).Draw(t, "n"), rapid.IntRange(0, 3).Draw(t, "dense")
		all := randomColumns(rapid.Uint64().Draw(t, "seed"), 32, n)
		x, y, scale := all[:30], all[30], all[31]
		for j, column := range x {
			for i, v := range column {
				if (j%7 != 3 || j/7 >= dense) && v < 1.3 {
					column[i] = 0
				}
			}
		}
		packed := Pack(x)
		if !packed.Sparse() || !mat.EqualApprox(packed.gram(y, scale), Gram(all[:31], scale), 1e-10) ||
			!floats.EqualApprox(packed.Combine(y[:30]), Combine(x, y[:30], n), 1e-12) {
			t.Fatal("the sparse and the dense products differ")
		}
	})
}

func TestKernelsEqualTheirPlainTwins(t *testing.T) {
	x := randomColumns(1, 2, len(tile{}))
	var fast, plain [9]float64
	addTile(&fast, (*tile)(x[0]), (*tile)(x[1]))
	addTilePlain(&plain, (*tile)(x[0]), (*tile)(x[1]))
	var product, plainProduct [blockRows]float64
	multiply(&product, (*[blockRows]float64)(x[0]), (*[blockRows]float64)(x[1]))
	multiplyPlain(&plainProduct, (*[blockRows]float64)(x[0]), (*[blockRows]float64)(x[1]))
	if fast != plain || product != plainProduct {
		t.Errorf("the kernels differ from their twins: %v against %v", fast, plain)
	}
}

func TestCrossJoinsRowsThatAgreeInBoth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		codes := rapid.SliceOfN(rapid.Int32Range(0, 4), 20, 20)
		a, b := codes.Draw(t, "a"), codes.Draw(t, "b")
		both := Renumber(a, 5).Cross(Renumber(b, 5))
		for i := range a {
			for j := range a {
				if (both.Codes[i] == both.Codes[j]) != (a[i] == a[j] && b[i] == b[j]) {
					t.Fatalf("rows %d and %d are grouped wrongly: %v", i, j, both)
				}
			}
		}
	})
}
