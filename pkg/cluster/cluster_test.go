package cluster_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/testenv"
	"edmlab/pkg/cluster"
	"edmlab/pkg/frame"
)

func TestAgainstR(t *testing.T) {
	var want struct {
		Rows  [][]float64
		Trees []struct {
			Heights, Widths []float64
			Labels          []int
		}
		Inertia float64
	}
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &want); err != nil {
		t.Fatal(err)
	}
	for linkage, r := range want.Trees {
		tree := testenv.Must(cluster.Hierarchical{Linkage: cluster.Linkage(linkage)}.Fit(want.Rows))
		for i, m := range tree.Merges {
			if math.Abs(m.Height-r.Heights[i]) > 1e-9 {
				t.Errorf("linkage %d, merge %d at %v; R has %v", linkage, i, m.Height, r.Heights[i])
			}
		}
		// Equal silhouettes show equal partitions, however they are numbered.
		if widths := testenv.Must(cluster.Silhouette(want.Rows, testenv.Must(tree.Cut(3)).Labels)); !floats.EqualApprox(widths, r.Widths, 1e-9) {
			t.Errorf("linkage %d: silhouettes %v; R has %v", linkage, widths, r.Widths)
		}
		if text := testenv.Must(tree.Plot().Display(0))["text/plain"]; !strings.Contains(text, "Rows in the branch") {
			t.Error(text)
		}
	}
	if got := testenv.Must(cluster.KMeans{K: 3}.Fit(want.Rows)).Inertia; math.Abs(got-want.Inertia) > 1e-8 {
		t.Errorf("inertia %v; R has %v", got, want.Inertia)
	}
}

func blobs(n int) *frame.Frame {
	random := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = random.NormFloat64()+float64(i%3)*20, 100*(random.NormFloat64()+float64(i%3%2)*20)
	}
	return testenv.Must(frame.New(frame.Numbers("x", x), frame.Numbers("y", y)))
}

func TestProfilerFindsPlantedClustersOnAnyCoreCount(t *testing.T) {
	d := blobs(12_000) // past both samples
	for _, tree := range []*cluster.Hierarchical{nil, {}} {
		p := testenv.Must(cluster.Profiler{Hierarchical: tree}.Fit(d))
		if !slices.Equal(p.Sizes, []int{4000, 4000, 4000}) || p.Structure() != "strong" {
			t.Errorf("sizes %v, structure %s", p.Sizes, p.Structure())
		}
	}
	many := testenv.Must(cluster.Profiler{K: 7}.Fit(d))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one := testenv.Must(cluster.Profiler{K: 7}.Fit(d)); !slices.Equal(one.Labels, many.Labels) {
		t.Error("the clusters depend on the core count")
	}
}

func TestProfilerOnAwkwardData(t *testing.T) {
	d := testenv.Must(frame.New(frame.Numbers("a", []float64{1, 2, 9, math.NaN()}), frame.Numbers("flat", []float64{.1, .1, .1, .1}),
		frame.Numbers("b", []float64{2, 1, 8, 3}), frame.Numbers("c", []float64{0, 1, 7, 3}), frame.Numbers("d", []float64{0, 1, 9, 3})))
	p := testenv.Must(cluster.Profiler{}.Fit(d))
	if text := p.Table().String(); !p.Column().Missing(3) || !strings.Contains(text, "constant: flat") || !slices.Equal(p.Sizes, []int{2, 1}) {
		t.Error(text)
	}
	if text := testenv.Must(p.Table().Display(5))["text/plain"]; strings.Contains(text, "against") {
		t.Errorf("small clusters are described: %s", text)
	}
	if _, err := (cluster.Profiler{K: 4}).Fit(d); err == nil {
		t.Error("made four clusters of three rows")
	}
	if _, err := (cluster.Profiler{}).Fit(d, "flat"); err == nil || !strings.Contains(err.Error(), "flat") {
		t.Error(err)
	}
	if _, err := (cluster.KMeans{}).Fit([][]float64{{1}, {math.NaN()}}); err == nil || !strings.Contains(err.Error(), "row 2") {
		t.Error(err)
	}
}

func ExampleProfiler() {
	pupils, _ := frame.New(
		frame.Numbers("mark", []float64{80, 84, 78, 82, 45, 40}),
		frame.Numbers("absences", []float64{1, 2, 0, 1, 14, 18}))
	profiles, _ := cluster.Profiler{}.Fit(pupils)
	for _, description := range profiles.Descriptions() {
		fmt.Println(description)
	}
	// Output:
	// high mark (81 against 68); low absences (1.0 against 6.0)
	// very low mark (42 against 68); very high absences (16.0 against 6.0)
}
