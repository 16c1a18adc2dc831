package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"edmlab/pkg/frame"
)

// The true effects in Schools, in points of the pass rate. Enrolment has none.
const (
	SchoolLogSpendingEffect = 12.0
	SchoolPovertyEffect     = -0.25
)

// Schools returns a panel with the columns school, district, year (from 2011),
// pass rate, spending, poverty and enrolment. Each year has a shock that all
// schools share. A hidden, lasting trait raises both a school's spending and its
// pass rate, so only a model with school and year effects finds the true effects.
func Schools(schools, years int, seed uint64) *frame.Frame {
	random := rand.New(rand.NewPCG(seed, 0))
	shocks := make([]float64, max(0, years))
	for year := range shocks {
		shocks[year] = 0.4*float64(year) + random.NormFloat64()
	}
	tenths := func(v float64) float64 { return math.Round(10*v) / 10 }
	percent := func(v float64) float64 { return tenths(min(max(v, 0), 100)) }
	rows := frame.Rows("school", "district", "year", "pass rate", "spending", "poverty", "enrolment")
	for school := range schools {
		trait, need, size := random.NormFloat64(), 10+40*random.Float64(), 400*math.Exp(0.4*random.NormFloat64())
		name, district := fmt.Sprintf("School %d", school+1), fmt.Sprintf("District %d", school/5+1)
		for year, shock := range shocks {
			spending := math.Round(5000 * math.Exp(0.1*trait+0.015*float64(year)+0.12*random.NormFloat64()))
			poverty := percent(need + 5*random.NormFloat64())
			rate := 62 + 5*trait + shock + SchoolLogSpendingEffect*math.Log(spending/5000) + SchoolPovertyEffect*poverty + 2.5*random.NormFloat64()
			rows.Add(name, district, 2011+year, percent(rate), spending, poverty, math.Round(size*math.Exp(0.05*random.NormFloat64())))
		}
	}
	return rows.Table("")
}
