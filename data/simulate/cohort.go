package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"edmlab/pkg/frame"
)

// CohortEffects returns the true log hazard ratios of dropout in [Cohort], by the
// names that a Cox model gives its terms. Within a programme nothing else matters.
func CohortEffects() map[string]float64 {
	return map[string]float64{"sex=male": 0.2, "school marks": -0.6, "language": -0.001, "mathematics": -0.005}
}

// Cohort returns n invented university students in eight faculties of three
// programmes, with what was known at entry and how long each was followed.
//
// "test average" is the mean of "language" and "mathematics". "time" is the exact
// years followed and "years" the completed ones. "status" is dropout, graduated
// (after four years or more) or enrolled (observation ended, 2 to 8 years in).
func Cohort(n int, seed uint64) *frame.Frame {
	faculties := []string{"Arts", "Business", "Education", "Engineering", "Health", "Law", "Sciences", "Social Sciences"}
	facultyEffects := []float64{0.2, 0, -0.1, 0.3, -0.2, 0.1, 0.2, -0.1}
	const programmeStep, largest = 0.25, 4
	effects := CohortEffects()
	random := rand.New(rand.NewPCG(seed, 0))
	rows := frame.Rows("faculty", "programme", "sex", "school marks", "language", "mathematics", "test average", "time", "years", "status")
	for range n {
		faculty, programme := random.IntN(len(faculties)+2), random.IntN(3)
		if faculty >= len(faculties) {
			faculty = largest
		}
		ability := random.NormFloat64()
		score := func(mean, sd float64) float64 { return mean + sd*(0.6*ability+0.8*random.NormFloat64()) }
		marks, language, mathematics := math.Round(10*score(5.5, 0.45))/10, math.Round(score(520, 80)), math.Round(score(520, 80))
		logRate := facultyEffects[faculty] + programmeStep*float64(programme-1) + effects["school marks"]*(marks-5.5) +
			effects["language"]*(language-520) + effects["mathematics"]*(mathematics-520)
		sex := "female"
		if random.IntN(2) == 1 {
			sex, logRate = "male", logRate+effects["sex=male"]
		}
		// The cumulative hazard is 0.18·t^0.8: the risk is highest in the first year.
		time, status := math.Pow(random.ExpFloat64()/(0.18*math.Exp(logRate)), 1/0.8), "dropout"
		if graduation := 4 + 1.5*random.ExpFloat64(); graduation < time {
			time, status = graduation, "graduated"
		}
		// Observation ends just short of an anniversary, so the last year counted is a whole one.
		if observed := float64(2+random.IntN(7)) - 1e-6; observed < time {
			time, status = observed, "enrolled"
		}
		rows.Add(faculties[faculty], fmt.Sprintf("%s %c", faculties[faculty], 'A'+programme), sex,
			marks, language, mathematics, (language+mathematics)/2, time, math.Floor(time), status)
	}
	columns := rows.Columns()
	for j, c := range columns {
		if c.Kind() == frame.Category {
			columns[j] = frame.Categories(c.Name(), c.Labels())
		}
	}
	cohort, _ := frame.New(columns...) // the names above are distinct
	return cohort
}
