package vec

import (
	"math"
	"slices"
)

// farthest bounds scaled values, so that single-precision sums stay finite.
const farthest = 1e6

// Scaling moves numbers to a common scale.
type Scaling struct {
	Centre, Spread float64
	Gap            float64 // what NaN becomes
}

// Apply writes each value less Centre and over Spread, kept within a million
// of zero. out may be values.
func (s *Scaling) Apply(out, values []float64) {
	out = out[:len(values)]
	for i := scaleVectors(out, values, s); i < len(values); i++ {
		v := (values[i] - s.Centre) / s.Spread
		if !(math.Abs(v) < farthest) {
			if v = min(max(v, -farthest), farthest); math.IsNaN(v) {
				v = s.Gap
			}
		}
		out[i] = v
	}
}

// Narrow writes values, of which none may be NaN, in single precision, and
// returns the least and greatest written.
func Narrow(out []float32, values []float64) (least, greatest float32) {
	out = out[:len(values)]
	bounds := [2]float32{math.MaxFloat32, -math.MaxFloat32}
	for i := narrowVectors(out, values, &bounds); i < len(values); i++ {
		out[i] = float32(values[i])
		bounds[0], bounds[1] = min(bounds[0], out[i]), max(bounds[1], out[i])
	}
	return bounds[0], bounds[1]
}

// Summary describes the values that are not NaN.
type Summary struct {
	Least, Greatest float64
	Count           float64
	Sum, Squares    float64 // of (value-centre)·factor
}

// summaries holds each field of a Summary, lane by lane.
type summaries struct{ least, greatest, count, sum, squares [lanes]float64 }

// Summarise passes over NaN. With no other value, Least is +Inf and Greatest -Inf.
func Summarise(values []float64, centre, factor float64) Summary {
	var s summaries
	for lane := range lanes {
		s.least[lane], s.greatest[lane] = math.Inf(1), math.Inf(-1)
	}
	for i := summariseVectors(values, &s, centre, factor); i < len(values); i++ {
		if v, lane := values[i], i%lanes; !math.IsNaN(v) {
			if v < s.least[lane] {
				s.least[lane] = v
			}
			if v > s.greatest[lane] {
				s.greatest[lane] = v
			}
			offset := float64((v - centre) * factor)
			s.count[lane]++
			s.sum[lane] += offset
			s.squares[lane] += float64(offset * offset)
		}
	}
	return Summary{slices.Min(s.least[:]), slices.Max(s.greatest[:]), total(&s.count), total(&s.sum), total(&s.squares)}
}

// stride is how many running sums [SquaredDistance] keeps, so that none waits.
const stride = 2 * lanes

// SquaredDistance returns the sum of the squared differences between a and b.
func SquaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	done, sum := len(a)&^(stride-1), 0.0
	if done > 0 {
		sum = squaredDistance(a[:done], b)
	}
	for i := done; i < len(a); i++ {
		gap := a[i] - b[i]
		sum += float64(gap * gap)
	}
	return sum
}

func squaredDistancePlain(a, b []float64) float64 {
	var s [stride]float64
	for i, v := range a {
		gap := v - b[i]
		s[i%stride] += float64(gap * gap)
	}
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}
