package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const maxBars = 4000

// Series is a named row of numbers in [Bars] or an [AxisTable].
type Series struct {
	Name         string
	Values       []float64
	Lower, Upper []float64 // error bars
	Counts       []int     // people behind each value
	Colour       Colour
	Colours      []Colour // one for each bar, in place of Colour
}

// Bars draws a bar for each label and series, side by side unless Stacked.
type Bars struct {
	Labels     []string
	Series     []Series
	Stacked    bool
	Horizontal bool // labels down the side, first at the top
	ShowValues bool
	People     bool // the values are themselves counts of people
}

// Bar returns the bars of one unnamed series.
func Bar(labels []string, values []float64) Bars {
	return Bars{Labels: labels, Series: []Series{{Values: values}}}
}

func (r Series) check(n int) error {
	if err := cmp.Or(needs("Values", r.Values, n), optional("Lower", r.Lower, n), needs("Upper", r.Upper, len(r.Lower)),
		optional("Counts", r.Counts, n), optional("Colours", r.Colours, n)); err != nil {
		return fmt.Errorf("series %q: %w", r.Name, err)
	}
	return nil
}

// people returns how many stand behind value i.
func (r Series) people(i int, valuesArePeople bool) int {
	if len(r.Counts) == 0 && valuesArePeople && finite(r.Values[i]) {
		return int(math.Ceil(min(r.Values[i], math.MaxInt32)))
	}
	return item(r.Counts, i)
}

// hiddenAt says which series are hidden at label i. A stack's total would give
// away a lone hidden part, so the next smallest goes with it.
func (b Bars) hiddenAt(s *scene, i int) []bool {
	hidden := make([]bool, len(b.Series))
	count, next := 0, -1
	for j, r := range b.Series {
		people := r.people(i, b.People)
		if hidden[j] = s.hides(people); hidden[j] {
			count++
		} else if people > 0 && (next < 0 || people < b.Series[next].people(i, b.People)) {
			next = j
		}
	}
	if b.Stacked && count == 1 && next >= 0 {
		hidden[next] = true
		s.remark("Where a stack has one small part, the next smallest is hidden with it.")
	}
	return hidden
}

// A bar runs from base to top, around a place on the category axis.
type bar struct {
	place, base, top float64
	value, low, high float64
	colour           Colour
}

func (b Bars) addTo(s *scene) error {
	if err := atMost(len(b.Labels)*len(b.Series), maxBars, "bars"); err != nil {
		return err
	}
	for _, r := range b.Series {
		if err := r.check(len(b.Labels)); err != nil {
			return err
		}
	}
	categories, values, _ := s.oriented(b.Horizontal)
	hidden := make([][]bool, len(b.Labels))
	places := categories.place(b.Labels, func(i int) bool {
		hidden[i] = b.hiddenAt(s, i)
		for j, r := range b.Series { // a name stays only if it names a group large enough
			if !hidden[i][j] && r.people(i, b.People) > 0 {
				return false
			}
		}
		return slices.Contains(hidden[i], true)
	})
	lanes := len(b.Series)
	if b.Stacked {
		lanes = 1
	}
	thickness := 0.78 / float64(lanes)
	above, below := make([]float64, len(places)), make([]float64, len(places))
	var bars []bar
	for j, r := range b.Series {
		for i, v := range r.Values {
			if hidden[i][j] || math.IsNaN(places[i]) || !values.shows(v) {
				continue
			}
			one := bar{place: places[i] + (float64(j%lanes)-float64(lanes-1)/2)*thickness, top: v, value: v, low: math.NaN(), high: math.NaN()}
			one.colour = cmp.Or(item(r.Colours, i), s.series(r.Name, r.Colour, swatch, false).fill)
			if b.Stacked {
				pile := &above[i]
				if v < 0 {
					pile = &below[i]
				}
				one.base, one.top = *pile, *pile+v
				*pile += v
			} else if len(r.Lower) > 0 {
				one.low, one.high = r.Lower[i], r.Upper[i]
			}
			values.cover(one.top, one.low, one.high)
			bars = append(bars, one)
			s.say("%s: %s", named(r.Name, b.Labels[i]), values.estimate(v, one.low, one.high))
		}
	}
	if len(bars) == 0 {
		return nil
	}
	s.drew("bars")
	values.anchored = true
	if b.ShowValues && !b.Stacked {
		values.headroom = max(values.headroom, b.headroom(s, bars))
	}
	if b.Horizontal {
		s.cell.y = max(s.cell.y, 13*float64(lanes)+4)
	} else {
		s.cell.x = max(s.cell.x, 5*float64(lanes))
	}
	s.layer(func(out surface) { b.draw(s, out, bars, thickness) })
	return nil
}

// headroom leaves space for the values beyond the longest bar. The axis is not
// laid out yet, so it goes by the shortest that is likely.
func (b Bars) headroom(s *scene, bars []bar) float64 {
	if !b.Horizontal {
		return 0.08
	}
	label, axis := 0.0, 350.0
	for _, one := range bars {
		label = max(label, textWidth(s.x.format(one.value), smallText)+4)
	}
	if s.isGrid() {
		axis = 170
	}
	return label / max(axis-label, 2*label)
}

// estimate writes a value with its interval, if it has one.
func (s *scale) estimate(v, low, high float64) string {
	if math.IsNaN(low) || math.IsNaN(high) {
		return s.format(v)
	}
	return fmt.Sprintf("%s (%s to %s)", s.format(v), s.format(low), s.format(high))
}

func (b Bars) draw(s *scene, out surface, bars []bar, thickness float64) {
	_, _, at := s.oriented(b.Horizontal)
	var fills batch
	var whiskers vg.Path
	for _, one := range bars {
		p, q := at(one.place-thickness/2, one.base), at(one.place+thickness/2, one.top)
		fills.add(one.colour, rectangle(p.x, p.y, q.x, q.y))
		if !math.IsNaN(one.low) && !math.IsNaN(one.high) {
			whiskers = append(whiskers, polyline(at(one.place, one.low), at(one.place, one.high))...)
		}
	}
	fills.fill(out)
	out.shape(whiskers, style{stroke: Black, width: 1.3})
	if b.ShowValues {
		for _, one := range bars {
			b.writeValue(s, out, one, thickness)
		}
	}
}

// writeValue puts a bar's value beyond its end, or failing that inside it.
func (b Bars) writeValue(s *scene, out surface, one bar, thickness float64) {
	categories, values, at := s.oriented(b.Horizontal)
	text := values.format(one.value)
	along, across := float64(smallText), textWidth(text, smallText)
	if b.Horizontal {
		along, across = across, along
	}
	if across > thickness*categories.unit()+4 {
		return
	}
	base, top := at(one.place, one.base), at(one.place, one.top)
	end, outwards := top, math.Copysign(along/2+4, one.value)
	if finite(one.low) && finite(one.high) {
		end = at(one.place, one.high)
		if one.value < 0 {
			end = at(one.place, one.low)
		}
	}
	shifted := func(by float64) point {
		if b.Horizontal {
			return point{end.x + by, end.y}
		}
		return point{end.x, end.y - by}
	}
	if middle := shifted(outwards); !b.Stacked && s.area.holds(shifted(2*outwards-math.Copysign(8, outwards))) {
		out.text(middle.x, middle.y, text, pen{size: smallText, align: centre})
	} else if base.distance(top) >= along+4 {
		middle = base.towards(top, 0.5)
		out.text(middle.x, middle.y, text, pen{size: smallText, align: centre, colour: one.colour.ink()})
	}
}

// Intervals is a forest plot: a row for each label, with an estimate and its
// interval. Several Intervals in one figure share rows of the same label.
type Intervals struct {
	Name         string
	Labels       []string
	Values       []float64
	Lower, Upper []float64 // nil gives a dot plot; an infinite bound runs to the edge
	Counts       []int     // people behind each row
	Colour       Colour
	Upright      bool // labels along the bottom instead
}

func (m Intervals) addTo(s *scene) error {
	series := Series{Name: m.Name, Values: m.Values, Lower: m.Lower, Upper: m.Upper, Counts: m.Counts}
	if err := cmp.Or(series.check(len(m.Labels)), atMost(len(m.Labels), maxBars, "intervals")); err != nil {
		return err
	}
	categories, values, at := s.oriented(!m.Upright)
	places := categories.place(m.Labels, func(i int) bool { return s.hides(item(m.Counts, i)) })
	var rows []bar
	for i, v := range m.Values {
		if math.IsNaN(places[i]) || !values.shows(v) {
			continue
		}
		row := bar{place: places[i], value: v, low: math.NaN(), high: math.NaN()}
		if len(m.Lower) > 0 {
			row.low, row.high = m.Lower[i], m.Upper[i]
		}
		values.cover(v, row.low, row.high)
		rows = append(rows, row)
		s.say("%s: %s", named(m.Name, m.Labels[i]), values.estimate(v, row.low, row.high))
	}
	if len(rows) == 0 {
		return nil
	}
	s.drew("estimates")
	st, lane := s.series(m.Name, m.Colour, dot, false), s.intervals
	s.intervals++
	s.cell.y = max(s.cell.y, 9*float64(s.intervals)+8)
	s.layer(func(out surface) {
		shift := (float64(lane) - float64(s.intervals-1)/2) * 0.7 / float64(s.intervals)
		var lines vg.Path
		var dots []point
		for _, row := range rows {
			if !math.IsNaN(row.low) && !math.IsNaN(row.high) {
				lines = append(lines, polyline(at(row.place+shift, row.low), at(row.place+shift, row.high))...)
			}
			if values.inRange(row.value) {
				dots = append(dots, at(row.place+shift, row.value))
			}
		}
		out.shape(lines, style{stroke: st.fill, width: 1.8})
		out.dots(dots, 3.6, st)
	})
	return nil
}
