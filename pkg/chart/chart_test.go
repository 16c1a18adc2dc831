package chart_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/vgimg"
	"pgregory.net/rapid"

	"edmlab/pkg/chart"
)

func ExampleNew() {
	figure := chart.New("Pass rate", "Year", "Share who pass",
		chart.Bars{Labels: []string{"2023", "2024", "2025"}, Series: []chart.Series{{Values: []float64{0.71, 0.78, 1}, Counts: []int{120, 131, 3}}}},
		chart.HLine{Y: 0.8, Label: "Target"})
	figure.Y.Percent = true
	shown, _ := figure.Display(5)
	fmt.Println(shown["text/plain"])
	// Output:
	// Figure: Pass rate. Bars; across: Year; up: Share who pass.
	//   2023: 71%
	//   2024: 78%
	//   Target: 80%
	// Groups of fewer than 5 people are hidden.
}

type failer interface {
	Helper()
	Fatal(...any)
}

// drawing is a figure's SVG, checked to be well formed, and the texts in it.
type drawing struct {
	svg, plain string
	texts      []string
}

func draw(t failer, minGroup int, marks ...chart.Mark) drawing {
	t.Helper()
	return drawFigure(t, minGroup, chart.New("", "", "", marks...))
}

func drawFigure(t failer, minGroup int, figure *chart.Figure) drawing {
	t.Helper()
	shown, err := figure.Display(minGroup)
	if err != nil {
		t.Fatal(err)
	}
	d := drawing{svg: shown["image/svg+xml"], plain: shown["text/plain"]}
	decoder, inside := xml.NewDecoder(strings.NewReader(d.svg)), ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inside = token.Name.Local; !slices.Contains([]string{"svg", "desc", "rect", "path", "text"}, inside) {
				t.Fatal("unexpected element ", inside)
			}
			for _, a := range token.Attr {
				if a.Name.Local != "aria-label" && (strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")) {
					t.Fatal("not a number in ", a.Name.Local, "=", a.Value)
				}
			}
		case xml.EndElement:
			inside = ""
		case xml.CharData:
			if inside == "text" {
				d.texts = append(d.texts, string(token))
			}
		}
	}
}

// strokes returns the paths drawn in the first series' colour.
func (d drawing) strokes() (paths []string) {
	for line := range strings.Lines(d.svg) {
		if strings.Contains(line, `stroke="#0072b2"`) {
			paths = append(paths, strings.Split(line, `"`)[1])
		}
	}
	return paths
}

func TestAlmostEmptyRangeIsAFlatLineWithDistinctTicks(t *testing.T) {
	d := draw(t, 0, chart.Line{X: []float64{10, 20}, Y: []float64{0.3, 0.30000000000000004}})
	if path := d.strokes()[0]; !strings.Contains(path, "H") || strings.ContainsAny(path, "LV") {
		t.Errorf("the line %s is not flat", path)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(d.texts))); len(distinct) != len(d.texts) || !slices.Contains(d.texts, "0.30") {
		t.Errorf("ticks %v", d.texts)
	}
}

func TestMissingValueIsAGapNotAZero(t *testing.T) {
	d := draw(t, 0, chart.Line{X: []float64{10, 20, 30}, Y: []float64{2, math.NaN(), 5}})
	if !slices.Equal(d.texts[:4], []string{"2", "3", "4", "5"}) {
		t.Errorf("ticks %v", d.texts)
	}
	if paths := d.strokes(); len(paths) != 1 || strings.Count(paths[0], "h0") != 2 {
		t.Errorf("want two lone dots, got %v", paths)
	}
}

func TestAllMissingSaysSo(t *testing.T) {
	d := draw(t, 0, chart.Line{Y: []float64{math.NaN(), math.NaN()}}, chart.HLine{Y: 1})
	if !strings.Contains(d.svg, "Nothing to draw") || !strings.Contains(d.plain, "Nothing to draw") {
		t.Error(d.plain)
	}
}

// everyMark draws the same labels and values in each way.
func everyMark(labels []string, x, y []float64, counts []int) []chart.Mark {
	series := []chart.Series{{Name: labels[0], Values: y, Counts: counts}, {Values: x, Lower: y, Upper: x, Counts: counts}}
	graph, tiles := chart.Graph{}, chart.Tiles{}
	heat := chart.Heat{Rows: labels, Columns: []string{"only"}, Shading: chart.Shading{Label: "shade"}}
	for i, label := range labels {
		graph.Nodes = append(graph.Nodes, chart.Node{Label: label, Count: counts[i]})
		graph.Edges = append(graph.Edges, chart.Edge{From: i, To: i * counts[i] % len(labels), Label: label, Width: y[i] / 100, Count: counts[i]})
		tiles.Tiles = append(tiles.Tiles, chart.Tile{Column: i, Label: "tile", Value: y[i], Count: counts[i]})
		heat.Values, heat.Counts = append(heat.Values, y[i:i+1]), append(heat.Counts, counts[i:i+1])
	}
	return []chart.Mark{
		chart.Line{X: x, Y: y, Lower: x, Upper: y, Step: true, Counts: counts}, chart.Line{Labels: labels, Y: y, Dots: true, Counts: counts},
		chart.Points{X: x, Y: y, Labels: labels}, chart.Points{X: x, Y: y, Labels: labels, Counts: counts},
		chart.Bars{Labels: labels, Series: series, ShowValues: true}, chart.Bars{Labels: labels, Series: series, Stacked: true, Horizontal: true, ShowValues: true},
		chart.Intervals{Labels: labels, Values: y, Lower: x, Upper: y, Counts: counts},
		chart.Histogram{Samples: []chart.Sample{{Values: y}}}, chart.Boxes{Samples: []chart.Sample{{Values: y}}}, heat, tiles, graph,
	}
}

func TestAnyNumbersAndTextGiveWellFormedSVG(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{0, 1, 0.3, 0.30000000000000004, math.NaN(), math.Inf(1), math.Inf(-1), 9e299, -9e299, 5e-324}))
	text := rapid.OneOf(rapid.String(), rapid.Just(`</text><script>alert("&")</script>`), rapid.Just("\xff\x00"), rapid.Just(strings.Repeat("long ", 300)))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 7).Draw(t, "n")
		labels, x, y := rapid.SliceOfN(text, n, n).Draw(t, "labels"), rapid.SliceOfN(value, n, n).Draw(t, "x"), rapid.SliceOfN(value, n, n).Draw(t, "y")
		axis := chart.Axis{Label: labels[0], Log: rapid.Bool().Draw(t, "log"), Percent: rapid.Bool().Draw(t, "percent"), Zero: rapid.Bool().Draw(t, "zero")}
		if rapid.Bool().Draw(t, "fixed") {
			axis.Min, axis.Max = value.Draw(t, "min"), value.Draw(t, "max")
		}
		minGroup := rapid.IntRange(0, 3).Draw(t, "minGroup")
		for _, mark := range everyMark(labels, x, y, rapid.SliceOfN(rapid.IntRange(0, 9), n, n).Draw(t, "counts")) {
			figure := &chart.Figure{Title: labels[0], Note: labels[0], X: axis, Y: axis, Marks: []chart.Mark{mark}}
			switch mark.(type) {
			case chart.Graph, chart.Tiles:
			default:
				figure = figure.With(chart.HLine{Y: y[0], Label: labels[0]}, chart.Diagonal{}, chart.Arrow{X: x[0], Y: y[0], Label: labels[0]}, chart.Text{X: x[0], Y: y[0], Text: labels[0]})
			}
			drawFigure(t, minGroup, figure)
		}
	})
}

func TestSmallGroupsLeaveNoTrace(t *testing.T) {
	labels, counts := []string{"large", "secret", "big"}, []int{40, 4, 5}
	first := everyMark(labels, []float64{1, 2, 3}, []float64{10, 987, 30}, counts)
	for i, mark := range everyMark(labels, []float64{1, 2.5, 3}, []float64{10, 654, 30}, counts) {
		d := draw(t, 5, mark)
		if strings.Contains(d.svg+d.plain, "secret") || d.svg != draw(t, 5, first[i]).svg {
			t.Errorf("%T shows the group of four:\n%s", mark, d.plain)
		}
		if !slices.Contains(d.texts, "Groups of fewer than 5 people are hidden.") {
			t.Errorf("%T does not say that it hid something", mark)
		}
		if draw(t, 0, mark).svg == draw(t, 0, first[i]).svg {
			t.Errorf("%T hides with no minimum", mark)
		}
	}
}

func TestAnOutlyingPersonIsNotDrawn(t *testing.T) {
	values := append(wave(200, 50, 5, 1), 9876)
	for _, mark := range []chart.Mark{
		chart.Points{X: values, Y: values, Labels: slices.Repeat([]string{"9876"}, len(values))},
		chart.Histogram{Samples: []chart.Sample{{Values: values}}}, chart.Boxes{Samples: []chart.Sample{{Values: values}}},
	} {
		if shown := draw(t, 0, mark); !slices.Contains(shown.texts, "8000") {
			t.Errorf("%T: the axis should reach the outlier: %v", mark, shown.texts)
		}
		if shown := draw(t, 5, mark); slices.Contains(shown.texts, "8000") || strings.Contains(shown.plain, "9876") {
			t.Errorf("%T gives the outlier away: %v", mark, shown.texts)
		}
	}
}

func TestAFewPeopleAreAllPooledAndNoneStandsAlone(t *testing.T) {
	d := drawFigure(t, 5, chart.New("", "", "", chart.Points{X: wave(173, 0, 1, 1), Y: wave(173, 0, 1, 2)}))
	if !strings.Contains(d.plain, "173 points in 34 bubbles") || !strings.Contains(d.plain, "The largest holds 6.") {
		t.Error(d.plain)
	}
}

func TestAStackHidesASecondPart(t *testing.T) {
	d := draw(t, 5, chart.Bars{Labels: []string{"A"}, Stacked: true, People: true,
		Series: []chart.Series{{Name: "x", Values: []float64{2}}, {Name: "y", Values: []float64{8}}, {Name: "z", Values: []float64{30}}}})
	if !strings.Contains(d.plain, "A, z: 30") || strings.Contains(d.plain, "A, y") {
		t.Error(d.plain)
	}
}

func TestNumbersAtRiskUnderTheMinimum(t *testing.T) {
	if d := drawFigure(t, 5, gallery()["survival"]); !slices.Contains(d.texts, "<5") || !strings.Contains(d.plain, "55 <5") {
		t.Error(d.plain)
	}
}

func TestTheLongestBarsValueIsBeyondItsEnd(t *testing.T) {
	d := draw(t, 0, chart.Bars{Labels: []string{"a", "b"}, Horizontal: true, ShowValues: true, Series: []chart.Series{{Values: []float64{98.76, 54.32}}}})
	across := func(label string) float64 {
		x, _ := strconv.ParseFloat(regexp.MustCompile(`<text x="([\d.]+)"[^>]*>` + label).FindStringSubmatch(d.svg)[1], 64)
		return x
	}
	if across("98\\.") <= across("54\\.") {
		t.Error(d.svg)
	}
}

func TestThinHistogramBarsHaveNoOutline(t *testing.T) {
	h := chart.Histogram{Samples: []chart.Sample{{Values: wave(2000, 255, 5, 1)}}}
	if wide, thin := draw(t, 0, h).svg, draw(t, 0, h, chart.VLine{}).svg; !strings.Contains(wide, `stroke="#ffffff"`) || strings.Contains(thin, `stroke="#ffffff"`) {
		t.Error(thin)
	}
}

func TestBoxFollowsRsQuartiles(t *testing.T) {
	// quantile(c(1, 2, 4, 8, 16, 32)) gives 2.5, 6 and 14.
	if d := draw(t, 0, chart.Boxes{Samples: []chart.Sample{{Values: []float64{32, 1, 8, 2, math.NaN(), 16, 4}}}}); !strings.Contains(d.plain, "median 6, quartiles 2.5 and 14, n = 6") {
		t.Error(d.plain)
	}
}

func TestAMillionPointsStayUnderAMegabyte(t *testing.T) {
	x, y := wave(1_000_000, 0, 1, 1), wave(1_000_000, 0, 1, 2)
	gappy := slices.Clone(y)
	for i := 0; i < len(gappy); i += 3 {
		gappy[i] = math.NaN()
	}
	var many []chart.Mark
	for part := range slices.Chunk(y, 2000) {
		many = append(many, chart.Line{Y: part, Lower: x[:2000], Upper: part, Step: true}, chart.Points{X: x[:2000], Y: part})
	}
	for _, marks := range [][]chart.Mark{{chart.Points{X: x, Y: y}}, {chart.Line{X: x, Y: y, Dots: true}}, {chart.Line{Y: gappy, Lower: x, Upper: y, Step: true}}, many} {
		if size := len(draw(t, 0, marks...).svg); size > 1e6 {
			t.Errorf("%d × %T: %d bytes", len(marks), marks[0], size)
		}
	}
}

func TestThinningKeepsAPeak(t *testing.T) {
	y := make([]float64, 100_000)
	y[54_321] = 1
	if path := draw(t, 0, chart.Line{Y: y}).strokes()[0]; !strings.ContainsAny(path, "LV") {
		t.Error("the peak is gone")
	}
}

func TestMistakesAreErrors(t *testing.T) {
	failed := errors.New("no such column")
	for want, figure := range map[string]*chart.Figure{
		"X has 1 values and needs 2": chart.New("", "", "", chart.Line{X: []float64{1}, Y: []float64{1, 2}}),
		"Values has 0 values":        chart.New("", "", "", chart.Heat{Rows: []string{"a"}}),
		"edge 1 joins nodes 0 and 3": chart.New("", "", "", chart.Graph{Nodes: make([]chart.Node, 1), Edges: []chart.Edge{{To: 3}}}),
		"too many to read":           chart.New("", "", "", chart.Bar(make([]string, 5000), make([]float64, 5000))),
		"only mark":                  chart.New("", "", "", chart.Graph{}, chart.HLine{}),
		"no such column":             chart.Grid("", 2, chart.Failed(failed)),
		"there is no figure":         nil,
	} {
		if _, err := figure.Display(0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDrawOnAGonumCanvas(t *testing.T) {
	figure := chart.New("Tall", "", "", chart.Bar([]string{"a", "b"}, []float64{1, 10}))
	width, height, err := figure.Size(0)
	if err != nil {
		t.Fatal(err)
	}
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(72))
	if err := figure.Draw(canvas, 0); err != nil {
		t.Fatal(err)
	}
	blue := func(x, y int) bool {
		return color.RGBAModel.Convert(canvas.Image().At(x, y)) == color.RGBA{G: 0x72, B: 0xB2, A: 255}
	}
	if blue(200, 100) || !blue(200, 310) || !blue(500, 100) {
		t.Error("the short bar should be at the bottom left, and the tall one on the right")
	}
}

func BenchmarkDisplay(b *testing.B) {
	figure := gallery()["survival"]
	for b.Loop() {
		if _, err := figure.Display(0); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkAMillionPoints(b *testing.B) {
	x, y := wave(1_000_000, 0, 1, 1), wave(1_000_000, 0, 1, 2)
	samples := []chart.Sample{{Values: y}}
	for name, mark := range map[string]chart.Mark{
		"scatter": chart.Points{X: x, Y: y}, "line": chart.Line{Y: y}, "scribble": chart.Line{X: x, Y: y},
		"histogram": chart.Histogram{Samples: samples}, "box": chart.Boxes{Samples: samples},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				svg, err := chart.New("", "", "", mark).SVG()
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(svg))/1000, "kB")
			}
		})
	}
}
