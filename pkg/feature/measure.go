package feature

import (
	"math"
	"slices"
)

// Measure scores a subset of columns; higher is better for all of them. Except
// for RSquared, they group the rows by the columns' joint values.
type Measure int

const (
	// DescriptionLength is the bits per row saved by stating each group's class
	// shares, at half of log₂(rows) bits a share, and then coding the classes
	// with them. It charges for every group, so noise columns lower it.
	DescriptionLength Measure = iota
	// MutualInformation is the bits that the group tells about the class.
	MutualInformation
	// GainRatio is MutualInformation divided by the entropy of the groups.
	GainRatio
	// Gini is one minus the Gini impurity of the classes within groups.
	Gini
	// RoughSet is the share of rows whose group holds a single class.
	RoughSet
	// RSquared is the R² of a linear regression of each class's indicator,
	// averaged over classes. A category enters as its rate of that class.
	RSquared
)

var measureNames = [...]string{"description length", "mutual information", "gain ratio", "Gini index", "rough-set consistency", "determination"}

// Measures lists every measure.
func Measures() []Measure {
	return []Measure{DescriptionLength, MutualInformation, GainRatio, Gini, RoughSet, RSquared}
}

func (m Measure) known() bool { return m >= 0 && int(m) < len(measureNames) }

func (m Measure) String() string {
	if !m.known() {
		return "unknown measure"
	}
	return measureNames[m]
}

// discrete holds the inputs as codes, and each row's class.
type discrete struct {
	columns  [][]int32
	class    []int32
	classes  int
	xlogx    []float64 // x·log₂(x) for every possible count
	baseline float64   // rows times the entropy of the class
}

func newDiscrete(columns [][]int32, class []int32, classes int) *discrete {
	d := &discrete{columns: columns, class: class, classes: classes, xlogx: make([]float64, len(class)+1)}
	for x := 2; x < len(d.xlogx); x++ {
		d.xlogx[x] = float64(x) * math.Log2(float64(x))
	}
	d.baseline = d.entropy(new(grouper).tally(d, nil))
	return d
}

// grouper is reusable memory for tally.
type grouper struct {
	keys   []uint64
	table  []int32 // the first row of a group, plus 1
	groups []int32
	counts []int32
}

// tally returns the class counts of each group of rows that agree on the
// subset. Rows are told apart by a 64-bit hash of their values.
func (g *grouper) tally(d *discrete, subset []int) []int32 {
	n := len(d.class)
	if g.keys == nil {
		g.keys, g.table, g.groups = make([]uint64, n), make([]int32, 4*n), make([]int32, n)
	}
	clear(g.keys)
	clear(g.table)
	for _, column := range subset {
		keys := g.keys[:len(d.columns[column])]
		for i, code := range d.columns[column] {
			key := (keys[i] + uint64(code) + 2) * 0x9e3779b97f4a7c15
			keys[i] = key ^ key>>29
		}
	}
	g.counts = g.counts[:0]
	for i, key := range g.keys {
		slot := int((key >> 32) * uint64(len(g.table)) >> 32)
		for g.table[slot] != 0 && g.keys[g.table[slot]-1] != key {
			slot = (slot + 1) % len(g.table)
		}
		if g.table[slot] == 0 {
			g.table[slot], g.groups[i] = int32(i+1), int32(len(g.counts))
			g.counts = append(g.counts, make([]int32, d.classes)...)
		}
		g.counts[g.groups[g.table[slot]-1]+d.class[i]]++
	}
	return g.counts
}

func sum(counts []int32) (total int32) {
	for _, c := range counts {
		total += c
	}
	return total
}

// entropy is the bits needed to code every row's class, given its group.
func (d *discrete) entropy(counts []int32) (bits float64) {
	for group := range slices.Chunk(counts, d.classes) {
		bits += d.xlogx[sum(group)]
		for _, c := range group {
			bits -= d.xlogx[c]
		}
	}
	return bits
}

// score applies any measure but RSquared to a tally.
func (d *discrete) score(m Measure, counts []int32) float64 {
	rows, total := float64(len(d.class)), 0.0
	groups := slices.Chunk(counts, d.classes)
	switch m {
	case DescriptionLength:
		shares := (len(counts)/d.classes - 1) * (d.classes - 1)
		total = d.baseline - d.entropy(counts) - float64(shares)*math.Log2(rows)/2
	case MutualInformation:
		total = d.baseline - d.entropy(counts)
	case GainRatio:
		if len(counts) == d.classes {
			return 0
		}
		split := d.xlogx[len(d.class)]
		for group := range groups {
			split -= d.xlogx[sum(group)]
		}
		return (d.baseline - d.entropy(counts)) / split
	case Gini:
		for group := range groups {
			squares := 0.0
			for _, c := range group {
				squares += float64(c) * float64(c)
			}
			total += squares / float64(sum(group))
		}
	case RoughSet:
		for group := range groups {
			if size := sum(group); size == slices.Max(group) {
				total += float64(size)
			}
		}
	}
	return total / rows
}
