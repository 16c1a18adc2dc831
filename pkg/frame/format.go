package frame

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

const mostDecimals = 4

// Decimals returns how many decimal places show a number column well: about
// four significant digits in its typical value, and no more than any needs.
func (c *Column) Decimals() int {
	var sizes []float64
	for _, v := range c.floats {
		if size := math.Abs(v); size > 0 && !math.IsInf(size, 0) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	enough := max(0, min(mostDecimals, 3-int(math.Floor(math.Log10(sizes[len(sizes)/2])))))
	for decimals := range enough {
		scale := math.Pow10(decimals)
		inexact := func(size float64) bool { return math.Abs(size*scale-math.Round(size*scale)) > 1e-9*size*scale }
		if !slices.ContainsFunc(sizes, inexact) {
			return decimals
		}
	}
	return enough
}

// Pretty returns each row as a reader should see it. Numbers share
// [Column.Decimals], but one too small for that keeps two significant digits.
// Missing is the column's [Column.Blank], or "".
func (c *Column) Pretty() []string {
	cells := make([]string, c.Len())
	decimals := c.Decimals()
	for i := range cells {
		if c.kind != Number || c.Missing(i) {
			cells[i] = cmp.Or(c.Label(i), c.blank)
			continue
		}
		v := c.floats[i] + 0
		cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		shown, _ := strconv.ParseFloat(cells[i], 64)
		if size := math.Abs(v); size >= 1e15 || size < math.Pow10(1-decimals) && math.Abs(shown-v) > 1e-9*size {
			cells[i] = strconv.FormatFloat(v, 'g', 2, 64)
		}
	}
	return cells
}
