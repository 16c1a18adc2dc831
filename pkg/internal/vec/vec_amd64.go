//go:build !purego

package vec

import "golang.org/x/sys/cpu"

var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// whole is how many of the values the assembly takes. A function below that
// returns it leaves the rest to plain Go.
func whole(values []float64) int {
	if vectorised {
		return len(values) &^ (lanes - 1)
	}
	return 0
}

func addGroup(out []float64, g *group, weights *[lanes]float64) int {
	n := whole(out)
	if n > 0 {
		addGroupAVX2(out[:n], g, weights)
	}
	return n
}

func dotGroup(v []float64, g *group, parts *[lanes][lanes]float64) int {
	n := whole(v)
	if n > 0 {
		dotGroupAVX2(v[:n], g, parts)
	}
	return n
}

func expVectors(x []float64, terms *expTerms) int {
	n := whole(x)
	if n > 0 {
		expAVX2(x[:n], terms)
	}
	return n
}

func scaleVectors(out, values []float64, s *Scaling) int {
	n := whole(values)
	if n > 0 {
		scaleAVX2(out[:n], values, s, farthest)
	}
	return n
}

func narrowVectors(out []float32, values []float64, bounds *[2]float32) int {
	n := whole(values)
	if n > 0 {
		narrowAVX2(out[:n], values, bounds)
	}
	return n
}

func summariseVectors(values []float64, s *summaries, centre, factor float64) int {
	n := whole(values)
	if n > 0 {
		summariseAVX2(values[:n], s, centre, factor)
	}
	return n
}

func squaredDistance(a, b []float64) float64 {
	if vectorised {
		return squaredDistanceAVX2(a, b)
	}
	return squaredDistancePlain(a, b)
}

//go:noescape
func summariseAVX2(values []float64, s *summaries, centre, factor float64)

//go:noescape
func scaleAVX2(out, values []float64, s *Scaling, bound float64)

//go:noescape
func narrowAVX2(out []float32, values []float64, bounds *[2]float32)

//go:noescape
func squaredDistanceAVX2(a, b []float64) float64

//go:noescape
func addGroupAVX2(out []float64, columns *group, weights *[lanes]float64)

//go:noescape
func dotGroupAVX2(v []float64, columns *group, parts *[lanes][lanes]float64)

//go:noescape
func expAVX2(x []float64, terms *expTerms)
