// Package cluster groups similar rows. [KMeans], [Hierarchical] and
// [Silhouette] work on plain rows of numbers; [Profiler] works on a frame,
// chooses the number of clusters and describes each in words.
package cluster

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/stats"
)

// Profiler clusters a frame's rows on standardised columns.
type Profiler struct {
	K int // 0 tries 2 to 6, and keeps the widest mean silhouette
	// Hierarchical replaces k-means. Beyond 2,000 rows it clusters a sample,
	// and every row then joins the nearest centre.
	Hierarchical *Hierarchical
	Seed         uint64
}

// Profiles is a clustering of a frame.
type Profiles struct {
	*Partition             // of the complete rows, in z-scores
	Names      []string    // the columns used
	Widths     []float64   // mean silhouette of each cluster
	Width      float64     // and of all rows
	Tree       *Dendrogram // nil for k-means

	cluster       *frame.Column
	mean, sd      []float64
	tried, widths []float64 // numbers of clusters, and their mean silhouettes
	notes         []string
}

// pairwiseRows is the sample for the steps that compare every two rows.
const pairwiseRows = 2000

// Fit clusters on the named columns, or on all number columns if none is
// named. It leaves out what [stats.Standardise] does.
func (m Profiler) Fit(d *frame.Frame, names ...string) (*Profiles, error) {
	z, err := stats.Standardise(d, names...)
	if err != nil {
		return nil, fmt.Errorf("clustering: %w", err)
	}
	rows := slices.Collect(slices.Chunk(z.Values, len(z.Names)))
	if most := min(len(rows), 100); m.K < 0 || m.K > most {
		return nil, fmt.Errorf("cannot make %d clusters of %d complete rows; ask for 1 to %d", m.K, len(rows), most)
	}
	p := &Profiles{Names: z.Names, mean: z.Mean, sd: z.SD, notes: z.Notes, Width: math.Inf(-1)}
	few := sample(len(rows), pairwiseRows, m.Seed)
	if len(few) < len(rows) {
		p.notes = append(p.notes, fmt.Sprintf("Silhouettes, and any dendrogram, use a random %d of the %d rows.", len(few), len(rows)))
	}
	if m.Hierarchical != nil {
		if p.Tree, err = m.Hierarchical.Fit(slice.Pick(rows, few)); err != nil {
			return nil, err
		}
	}
	for k := cmp.Or(m.K, 2); k <= cmp.Or(m.K, min(6, len(rows))); k++ {
		partition, err := m.partition(rows, p.Tree, k)
		if err != nil {
			return nil, err
		}
		labels := slice.Pick(partition.Labels, few)
		widths := silhouette(slice.Pick(rows, few), labels)
		width := stat.Mean(widths, nil)
		p.tried, p.widths = append(p.tried, float64(k)), append(p.widths, width)
		if width > p.Width {
			p.Partition, p.Width, p.Widths = partition, width, meansBy(widths, labels, len(partition.Sizes))
		}
	}
	codes := slices.Repeat([]int32{-1}, d.Len())
	for i, row := range z.Rows {
		codes[row] = int32(p.Labels[i])
	}
	p.cluster = frame.Coded("cluster", codes, p.clusterNames()).BlankAs("left out")
	return p, nil
}

func (m Profiler) partition(rows [][]float64, tree *Dendrogram, k int) (*Partition, error) {
	if tree == nil {
		return KMeans{K: k, Seed: m.Seed}.Fit(rows)
	}
	cut, err := tree.Cut(k)
	if err != nil || len(cut.Labels) == len(rows) {
		return cut, err
	}
	labels := make([]int, len(rows))
	for i, row := range rows {
		labels[i], _, _ = nearestTwo(row, cut.Centres)
	}
	return partitionOf(rows, labels), nil
}

func meansBy(values []float64, labels []int, k int) []float64 {
	means, counts := make([]float64, k), make([]float64, k)
	for i, label := range labels {
		means[label] += values[i]
		counts[label]++
	}
	for c := range means {
		means[c] /= counts[c]
	}
	return means
}

func (p *Profiles) clusterNames() []string {
	names := make([]string, len(p.Sizes))
	for c := range names {
		names[c] = fmt.Sprintf("Cluster %d", c+1)
	}
	return names
}

// Column returns the cluster of each row of the frame, missing for a row that
// was left out.
func (p *Profiles) Column() *frame.Column { return p.cluster }

// Descriptions puts each cluster in words: the three columns on which its mean
// lies farthest from everyone's, if by 0.3 standard deviations or more. "Very"
// starts at one standard deviation.
func (p *Profiles) Descriptions() []string {
	descriptions := make([]string, len(p.Centres))
	for c, centre := range p.Centres {
		var marked []int
		for j, z := range centre {
			if math.Abs(z) >= 0.3 {
				marked = append(marked, j)
			}
		}
		slices.SortStableFunc(marked, func(a, b int) int { return cmp.Compare(math.Abs(centre[b]), math.Abs(centre[a])) })
		var phrases []string
		for _, j := range marked[:min(3, len(marked))] {
			level := "high"
			if centre[j] < 0 {
				level = "low"
			}
			if math.Abs(centre[j]) >= 1 {
				level = "very " + level
			}
			digits := max(0, 1-int(math.Floor(math.Log10(p.sd[j]))))
			phrases = append(phrases, fmt.Sprintf("%s %s (%.*f against %.*f)", level, p.Names[j], digits, p.mean[j]+centre[j]*p.sd[j], digits, p.mean[j]))
		}
		if len(marked) > 3 {
			high := len(slices.DeleteFunc(slices.Clone(marked[3:]), func(j int) bool { return centre[j] < 0 }))
			if high > 0 {
				phrases = append(phrases, fmt.Sprintf("high on %d more", high))
			}
			if low := len(marked) - 3 - high; low > 0 {
				phrases = append(phrases, fmt.Sprintf("low on %d more", low))
			}
		}
		descriptions[c] = cmp.Or(strings.Join(phrases, "; "), "near the mean on every column")
	}
	return descriptions
}

// Structure reads the mean silhouette on Kaufman and Rousseeuw's scale.
func (p *Profiles) Structure() string {
	switch {
	case p.Width > 0.7:
		return "strong"
	case p.Width > 0.5:
		return "reasonable"
	case p.Width > 0.25:
		return "weak"
	}
	return "absent"
}

// Table has a row for each cluster.
func (p *Profiles) Table() *frame.Frame {
	return frame.Table("Clusters", frame.Categories("cluster", p.clusterNames()), frame.Ints("n", p.Sizes),
		frame.Numbers("silhouette", p.Widths), frame.Texts("description", p.Descriptions())).
		Counting("n").Noted(fmt.Sprintf("Mean silhouette %.2f: natural grouping is %s.", p.Width, p.Structure())).Noted(p.notes...)
}

// Plot draws each cluster's means as z-scores.
func (p *Profiles) Plot() *chart.Figure {
	figure := chart.New("Cluster profiles", "Standard deviations from the mean", "", chart.VLine{})
	for c, name := range p.clusterNames() {
		figure.Marks = append(figure.Marks, chart.Intervals{Name: name, Labels: p.Names, Values: p.Centres[c], Counts: slices.Repeat(p.Sizes[c:c+1], len(p.Names))})
	}
	return figure
}

// ChoicePlot draws the mean silhouette of each number of clusters tried.
func (p *Profiles) ChoicePlot() *chart.Figure {
	figure := chart.New("How many clusters?", "Clusters", "Mean silhouette", chart.Line{X: p.tried, Y: p.widths, Dots: true})
	figure.Y.Zero, figure.Height = true, 230
	return figure
}

// Parts shows the table and the profiles.
func (p *Profiles) Parts() []any { return []any{p.Table(), p.Plot()} }
