package regress

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
)

// Trend is the shape of a curve through a series: a polynomial in x or ln x,
// for y or ln y, fitted by least squares on that scale as spreadsheets do. The
// zero value is a straight line.
type Trend struct {
	Degree     int // 0 means 1
	LogX, LogY bool
}

// The usual shapes.
var (
	Straight    = Trend{}                       // a + b·x
	Logarithmic = Trend{LogX: true}             // a + b·ln x
	Quadratic   = Trend{Degree: 2}              // a + b·x + c·x²
	Exponential = Trend{LogY: true}             // a·exp(b·x)
	Power       = Trend{LogX: true, LogY: true} // a·x^b
)

func (t Trend) String() string {
	if t.Degree == 1 {
		t.Degree = 0
	}
	names := map[Trend]string{Straight: "linear", Logarithmic: "logarithmic", Quadratic: "quadratic", Exponential: "exponential", Power: "power"}
	if name, ok := names[t]; ok {
		return name
	}
	return fmt.Sprintf("degree %d", t.Degree)
}

// Curve is a fitted Trend.
type Curve struct {
	Trend Trend
	// Coefficients are those of rising powers of x, or of ln x. With LogY they
	// give ln y, so the first is the logarithm of the multiplier.
	Coefficients []float64
	R2           float64 // on the scale fitted
	X, Y         []float64

	// Powers of years lose every digit, so the curve is fitted and evaluated in (x - centre)/width.
	centre, width float64
	centred       []float64
}

// Fit draws the trend through the points, which must all be present.
func (t Trend) Fit(x, y []float64) (*Curve, error) {
	degree := max(1, t.Degree)
	if t.Degree < 0 || t.Degree > 10 {
		return nil, fmt.Errorf("a trend's degree is from 1 to 10, not %d", t.Degree)
	} else if len(x) != len(y) || len(x) <= degree {
		return nil, fmt.Errorf("a %s trend needs at least %d pairs of x and y, but has %d of x and %d of y", t, degree+1, len(x), len(y))
	}
	u, v := make([]float64, len(x)), make([]float64, len(y))
	for i := range x {
		if u[i], v[i] = logIf(t.LogX, x[i]), logIf(t.LogY, y[i]); u[i]-u[i] != 0 || v[i]-v[i] != 0 {
			return nil, fmt.Errorf("point %d (%v, %v) cannot be on a %s trend: values must be present, and positive under a logarithm", i+1, x[i], y[i], t)
		}
	}
	c := &Curve{Trend: t, X: slices.Clone(x), Y: slices.Clone(y), centre: stat.Mean(u, nil), width: max(floats.Max(u)-floats.Min(u), 1e-300)}
	floats.AddConst(-c.centre, u)
	floats.Scale(1/c.width, u)
	powers := [][]float64{slices.Repeat([]float64{1}, len(u))}
	for k := range degree {
		powers = append(powers, floats.MulTo(make([]float64, len(u)), powers[k], u))
	}
	fit := lsq.Solve(powers, v, nil)
	if len(fit.Aliased) > 0 || floats.Max(x) == floats.Min(x) {
		return nil, fmt.Errorf("a %s trend needs at least %d different values of x", t, degree+1)
	}
	c.centred, c.R2 = fit.Beta, stat.RSquaredFrom(lsq.Combine(powers, fit.Beta, len(v)), v, nil)
	c.Coefficients = make([]float64, degree+1)
	for _, b := range slices.Backward(fit.Beta) { // Horner's rule on polynomials
		for k := degree; k > 0; k-- {
			c.Coefficients[k] = (c.Coefficients[k-1] - c.centre*c.Coefficients[k]) / c.width
		}
		c.Coefficients[0] = b - c.centre*c.Coefficients[0]/c.width
	}
	return c, nil
}

func logIf(log bool, v float64) float64 {
	if log {
		return math.Log(v)
	}
	return v
}

// At returns the curve's value at x.
func (c *Curve) At(x float64) float64 {
	u, y := (logIf(c.Trend.LogX, x)-c.centre)/c.width, 0.0
	for _, b := range slices.Backward(c.centred) {
		y = y*u + b
	}
	if c.Trend.LogY {
		return math.Exp(y)
	}
	return y
}

// String writes the curve's equation, to seven digits.
func (c *Curve) String() string {
	x, text := "x", fmt.Sprintf("y = %.7g", c.Coefficients[0])
	if c.Trend.LogX {
		x = "(ln x)"
	}
	if c.Trend.LogY {
		text = "ln " + text
	}
	for k, b := range c.Coefficients[1:] {
		if text += fmt.Sprintf(" + %.7g·%s", b, x); k > 0 {
			text += fmt.Sprintf("^%d", k+1)
		}
	}
	return strings.ReplaceAll(text, "+ -", "− ")
}

// Line returns the curve from the first point to end, for a figure.
func (c *Curve) Line(end float64) chart.Line {
	line := chart.Line{Name: c.Trend.String(), X: floats.Span(make([]float64, 60), floats.Min(c.X), end), Dashed: true}
	for _, x := range line.X {
		line.Y = append(line.Y, c.At(x))
	}
	return line
}

// Forecasts has a row for each curve, with its equation, R² and value at x.
func Forecasts(x float64, curves ...*Curve) *frame.Frame {
	rows := frame.Rows("trend", "equation", "R²", "forecast")
	for _, c := range curves {
		rows.Add(c.Trend.String(), c.String(), c.R2, c.At(x))
	}
	return rows.Table("Trends carried on to " + frame.FormatNumber(x))
}
