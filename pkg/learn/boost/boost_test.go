package boost_test

import (
	"fmt"
	"log"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) {
	for name, x := range map[string]boost.XGBoost{
		"default":     {},
		"sampled":     {Rounds: 60, RowShare: 0.7, ColumnShare: 0.8, NodeShare: 0.7, L1: 0.2, MinGain: 0.1, Seed: 3},
		"stops early": {Patience: 5, Rate: 0.3},
		"unpenalised": {Rounds: 30, Rate: 0.5, L2: boost.None, MinWeight: boost.None},
	} {
		t.Run(name, func(t *testing.T) { learntest.Run(t, x, learntest.Regression) })
	}
	t.Run("GBM", func(t *testing.T) { learntest.Run(t, boost.GBM{RowShare: 0.5}, learntest.Regression) })
}

func grow(x boost.XGBoost, d *frame.Frame) *boost.Model {
	return learntest.Must(x.Grow(d, learntest.Target))
}

// From the mean of 5, the two 8s have gradients summing to -6 and the three 3s
// to 6. With L1 = 1 and L2 = 1 the leaves are 5/3 and -5/4, and the gain 25/3 + 25/4.
func TestOneStumpByHand(t *testing.T) {
	gap := math.NaN()
	for _, x := range []*frame.Column{
		frame.Numbers("x", []float64{1, 1, 2, 2, gap}),
		frame.Numbers("x", []float64{2, gap, 1, 1, 1}),
		frame.Numbers("x", []float64{gap, gap, 1, 2, 3}),
		frame.Categories("x", []string{"b", "", "a", "c", "a"}),
	} {
		d := learntest.Frame(x, frame.Numbers(learntest.Target, []float64{8, 8, 3, 3, 3}))
		m := grow(boost.XGBoost{Rounds: 1, Depth: 1, Rate: 1, L1: 1}, d)
		got := append(learntest.Must(m.Predict(d)).Values, m.Importance().Values...)
		if want := []float64{5 + 5.0/3, 5 + 5.0/3, 3.75, 3.75, 3.75, 25.0/3 + 25.0/4}; !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%v: got %v, want %v", x.Labels(), got, want)
		}
	}
}

func TestEarlyStoppingKeepsTheBestRound(t *testing.T) {
	for _, classes := range []int{0, 2, 3} {
		d := learntest.Students(600, classes, 0.2, 1)
		m := grow(boost.XGBoost{Patience: 7, Rate: 0.3, RowShare: 0.8}, d)
		if losses := m.Losses(); m.Rounds() != floats.MinIdx(losses)+1 || len(losses) != m.Rounds()+7 {
			t.Errorf("kept %d rounds of %v", m.Rounds(), losses)
		}
		short := grow(boost.XGBoost{Rounds: m.Rounds(), Patience: 7, Rate: 0.3, RowShare: 0.8}, d)
		if !slices.Equal(m.Importance().Values, short.Importance().Values) ||
			!slices.Equal(learntest.Must(m.Predict(d)).Values, learntest.Must(short.Predict(d)).Values) {
			t.Error("the rounds after the best left a trace")
		}
		learntest.Must(m.LossPlot().SVG())
	}
}

func TestSamplingLimitsWhatATreeSees(t *testing.T) {
	d := learntest.Students(600, 0, 0, 1)
	gains := grow(boost.XGBoost{Rounds: 1, ColumnShare: 0.2}, d).Importance().Ranked().Values
	if gains[1] != 0 {
		t.Errorf("a tree with one column in five has gains %v", gains)
	}
	gain := func(share float64) float64 {
		return floats.Sum(grow(boost.XGBoost{Rounds: 1, RowShare: share}, d).Importance().Values)
	}
	if ratio := gain(0.5) / gain(1); math.Abs(ratio-0.5) > 0.1 {
		t.Errorf("half the rows give %v of the gain", ratio)
	}
}

// This many rows take the paths that join inputs into one byte and share a tree among cores.
func TestLargeFitIsAccurateAndRepeats(t *testing.T) {
	train, test := learntest.Students(130_000, 2, 0.1, 1), learntest.Students(2000, 2, 0, 2)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := grow(boost.XGBoost{Rounds: 10, Rate: 0.5}, train)
	runtime.GOMAXPROCS(4)
	if four := grow(boost.XGBoost{Rounds: 10, Rate: 0.5}, train); !reflect.DeepEqual(one, four) {
		t.Error("the core count changed the model")
	}
	if auc := learntest.Must(eval.Score(one, test, learntest.Target)).AUC(); auc < 0.98 {
		t.Errorf("AUC %v", auc)
	}
}

// Sums are whole numbers, and a fixed unit would be too coarse for these rows.
func TestARareClassKeepsItsPrecisionInManyRows(t *testing.T) {
	const rows = 1_000_000
	x, class := make([]float64, rows), make([]int32, rows)
	for i := range rows / 2 {
		x[i] = 1
	}
	for i := range 200 {
		class[i], class[rows-1-i/2] = 1, 1
	}
	for rare, levels := range [][]string{{"stayed", "left"}, {"left", "stayed"}} {
		codes := slices.Clone(class)
		for i := range codes {
			codes[i] ^= int32(rare)
		}
		d := learntest.Frame(frame.Numbers("x", x), frame.Coded("y", codes, levels))
		m := learntest.Must(boost.XGBoost{Rounds: 4, Rate: 1, L2: boost.None}.Fit(d, "y"))
		p := learntest.Must(m.Predict(d.Take([]int{0, rows - 1})))
		if high, low := p.Row(0)[1-rare]*rows/2, p.Row(1)[1-rare]*rows/2; math.Abs(high-200) > 0.5 || math.Abs(low-100) > 0.5 {
			t.Errorf("%v and %v are expected to leave, where 200 and 100 did", high, low)
		}
	}
}

func TestOutcomeUnitsDoNotMatter(t *testing.T) {
	d := learntest.Students(300, 0, 0, 1)
	want := learntest.Must(grow(boost.XGBoost{Rounds: 5, Depth: 2}, d).Predict(d)).Values
	for _, unit := range []float64{1e-30, 1e30} {
		scaled := learntest.Must(d.Derive(learntest.Target, frame.Col(learntest.Target).Times(frame.Num(unit))))
		got := learntest.Must(grow(boost.XGBoost{Rounds: 5, Depth: 2}, scaled).Predict(d)).Values
		if floats.Scale(1/unit, got); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("in units of %v: %v, want %v", unit, got[:3], want[:3])
		}
	}
}

func TestBadSettings(t *testing.T) {
	for name, l := range map[string]learn.Learner{
		"Rounds": boost.XGBoost{Rounds: -1}, "Rate": boost.XGBoost{Rate: math.NaN()}, "L2": boost.XGBoost{L2: -2},
		"RowShare": boost.GBM{RowShare: 80}, "MinLeaf": boost.GBM{MinLeaf: -1},
	} {
		if _, err := l.Fit(learntest.Students(20, 2, 0, 1), learntest.Target); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func ExampleModel_Contributions() {
	students := learntest.Students(500, 2, 0, 1)
	model, err := boost.XGBoost{Depth: 3}.Grow(students, "outcome")
	if err != nil {
		log.Fatal(err)
	}
	reasons, err := model.Contributions(students.Head(1), "left")
	if err != nil {
		log.Fatal(err)
	}
	risk, err := model.Predict(students.Head(1))
	if err != nil {
		log.Fatal(err)
	}
	logOdds := reasons.Base + floats.Sum(reasons.Row(0))
	fmt.Println(math.Abs(1/(1+math.Exp(-logOdds))-risk.Row(0)[0]) < 1e-12)
	// Output: true
}
