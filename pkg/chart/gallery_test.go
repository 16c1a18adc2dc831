package chart_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"edmlab/pkg/chart"
)

var update = flag.Bool("update", false, "rewrite the stored figures")

// wave returns repeatable, bell-shaped values.
func wave(n int, mean, spread float64, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	values := make([]float64, n)
	for i := range values {
		values[i] = math.Round(100*(mean+spread*float64(random.IntN(1000)+random.IntN(1000)+random.IntN(1000)-1500)/500)) / 100
	}
	return values
}

func gallery() map[string]*chart.Figure {
	years := []string{"2018–19", "2019–20", "2020–21", "2021–22"}
	long := []string{"Educação da mãe (anos de escolaridade completos até ao ingresso)", "Curricular units 2nd sem (approved)", "Age"}
	times := []float64{0, 1, 2, 3, 4}
	survival := chart.New("Still enrolled", "Years since entry", "Share enrolled",
		chart.Line{Name: "Kinesiología", X: times, Y: []float64{1, .8, .65, .55, .5}, Lower: []float64{1, .72, .56, .45, .4}, Upper: []float64{1, .88, .75, .66, .61}, Step: true},
		chart.Line{Name: "Enfermería", X: times, Y: []float64{1, .9, .85, .8, .8}, Step: true},
		chart.HLine{Y: 0.5, Label: "Median"},
		chart.AxisTable{Title: "At risk", At: times, Rows: []chart.Series{{Name: "Kinesiología", Values: []float64{10000, 80, 65, 55, 3}}, {Name: "Enfermería", Values: []float64{60, 54, 51, 48, 40}}}})
	survival.Y = chart.Axis{Label: "Share enrolled", Min: 0, Max: 1, Percent: true}
	forest := chart.New("Hazard ratios", "Hazard ratio", "",
		chart.Intervals{Name: "Alone", Labels: long, Values: []float64{.7, .4, 1.3}, Lower: []float64{.5, .3, 1.1}, Upper: []float64{.98, .55, 1.6}},
		chart.Intervals{Name: "Adjusted", Labels: long, Values: []float64{.9, .5, 1.2}, Lower: []float64{.6, .35, .9}, Upper: []float64{1.3, .7, 4}}, chart.VLine{X: 1})
	forest.X.Log = true
	samples := []chart.Sample{{Name: "Pass", Values: wave(200, 14, 2, 1)}, {Name: "Fail", Values: wave(80, 8, 3, 2)}}
	classes := []chart.Series{{Name: "Dropout", Values: []float64{30, 12, 40}}, {Name: "Pass", Values: []float64{50, 70, 22}}}
	return map[string]*chart.Figure{
		"survival": survival,
		"forest":   forest,
		"bars": chart.New("Promotion", "Year", "Promoted (%)",
			chart.Bars{Labels: years[:3], Series: []chart.Series{{Name: "Observed", Values: []float64{61.2, 72.7, 65.23}}}, ShowValues: true},
			chart.Line{Name: "Trend", Labels: years, Y: []float64{64, 66, 68, 70}, Dots: true}),
		"panels": chart.Grid("Small multiples", 3,
			chart.New("Grouped", "", "Students", chart.Bars{Labels: long, Series: classes}),
			chart.New("Stacked", "Students", "", chart.Bars{Labels: long, Series: classes, Stacked: true, Horizontal: true, ShowValues: true}),
			chart.New("Histogram", "Mark", "Pupils", chart.Histogram{Samples: samples}),
			chart.New("Boxes", "", "Mark", chart.Boxes{Samples: samples}),
			chart.New("Biplot", "First", "Second", chart.Points{X: wave(90, 0, 1, 3), Y: wave(90, 0, 1, 4), Colour: chart.Grey}, chart.Arrow{X: 2, Y: 1, Label: "Maths"}, chart.Arrow{X: 2, Y: 1.1, Label: "Art"}),
			chart.New("Pooled", "x", "y", chart.Points{X: wave(9000, 0, 1, 5), Y: wave(9000, 0, 1, 6), Colour: chart.Green}, chart.Diagonal{Label: "Equal"})),
		"heat": chart.New("Correlations", "", "", chart.Heat{Rows: long, Columns: long,
			Values: [][]float64{{1, .4, -.62}, {.4, 1, math.NaN()}, {-.62, math.NaN(), 1}}, Shading: chart.Shading{Label: "r", Diverging: true}}),
		"tiles": chart.New("Regions", "", "", chart.Tiles{Shading: chart.Shading{Label: "Promoted"}, Tiles: []chart.Tile{
			{Label: "Galicia", Value: 68}, {Column: 1, Label: "Castilla y León", Value: 63.5}, {Row: 1, Column: 1, Label: "Madrid", Value: 60}, {Row: 2, Column: 2, Label: "Murcia", Value: 55}}}),
		"tree": chart.New("Who passes", "", "", chart.Graph{
			Nodes: []chart.Node{
				{Label: "Pass\n70% of 300", Colour: chart.Blue.Tint(.3), Legend: "Pass"}, {Label: "Fail\n55% of 100", Colour: chart.Orange.Tint(.3), Legend: "Fail"},
				{Label: "Pass\n83% of 200", Colour: chart.Blue}, {Label: "Fail\n90% of 40", Colour: chart.Orange}, {Label: "Pass\n68% of 60", Colour: chart.Blue.Tint(.3)}},
			Edges: []chart.Edge{{From: 0, To: 1, Label: "language < 550"}, {From: 0, To: 2, Label: "language ≥ 550"}, {From: 1, To: 3, Label: "absences > 9"}, {From: 1, To: 4, Label: "absences ≤ 9"}}}),
		"graph": chart.New("States", "", "", chart.Graph{Sideways: true,
			Nodes: []chart.Node{{Label: "A", Round: true}, {Label: "B", Round: true}, {Label: "C", Round: true}, {Label: "Goal", Round: true}, {Label: "Hidden", Dashed: true, Colour: chart.Grey.Tint(.1)}},
			Edges: []chart.Edge{{From: 0, To: 1, Label: "2", Width: 5, Colour: chart.Blue, Legend: "Best"}, {From: 0, To: 2, Label: "4"}, {From: 1, To: 2, Label: "1"}, {From: 2, To: 1, Label: "back"},
				{From: 1, To: 3, Label: "3", Width: 5, Colour: chart.Blue}, {From: 2, To: 3}, {From: 2, To: 2, Label: "stay"}, {From: 4, To: 3, Dashed: true}, {From: 4, To: 1, Dashed: true}}}),
	}
}

func TestFiguresMatchTheStoredOnes(t *testing.T) {
	for name, figure := range gallery() {
		got, err := figure.SVG()
		if err != nil {
			t.Fatal(name, err)
		}
		path := filepath.Join("testdata", name+".svg")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs from %s (%v); if it should, run with -update and look at the picture", name, path, err)
		}
	}
}
