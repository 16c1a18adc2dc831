package learntest

import (
	"math"
	"math/rand/v2"

	"edmlab/pkg/frame"
)

// Target names the outcome in the frames of [Students].
const Target = "outcome"

// Students returns made-up rows in which "mark", "absences" and "course" bear on
// the outcome and "noise" and "shift" do not. The outcome has two or three
// classes, or is a number if classes is 0. A share gaps of each input is missing.
func Students(rows, classes int, gaps float64, seed uint64) *frame.Frame {
	random := rand.New(rand.NewPCG(seed, 0))
	mark, absences, noise := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	course, shift, class := make([]int32, rows), make([]int32, rows), make([]int32, rows)
	score := make([]float64, rows)
	for i := range rows {
		mark[i], absences[i], noise[i] = 60+10*random.NormFloat64(), float64(random.IntN(8)), random.Float64()
		course[i], shift[i] = random.Int32N(4), random.Int32N(2)
		score[i] = (mark[i]-60)/10 - (absences[i]-3.5)/4 + float64(course[i]%2*2-1) + 0.3*random.NormFloat64()
		class[i] = int32(min(float64(classes-1), max(0, math.Floor(score[i]/1.6+float64(classes)/2))))
		for _, number := range []*float64{&mark[i], &absences[i], &noise[i]} {
			if random.Float64() < gaps {
				*number = math.NaN()
			}
		}
		for _, code := range []*int32{&course[i], &shift[i]} {
			if random.Float64() < gaps {
				*code = -1
			}
		}
	}
	outcome := frame.Numbers(Target, score)
	if classes > 0 {
		outcome = frame.Coded(Target, class, []string{"left", "stayed", "thrived"}[:classes])
	}
	return Frame(frame.Numbers("mark", mark), frame.Numbers("absences", absences), frame.Numbers("noise", noise),
		frame.Coded("course", course, []string{"art", "law", "maths", "nursing"}),
		frame.Coded("shift", shift, []string{"day", "night"}), outcome)
}

// Frame is [frame.New] for columns known to fit together.
func Frame(columns ...*frame.Column) *frame.Frame { return Must(frame.New(columns...)) }

// Must returns v, and panics if there was an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
