//go:build !amd64 || purego

package vec

func addGroup([]float64, *group, *[lanes]float64) int { return 0 }

func dotGroup([]float64, *group, *[lanes][lanes]float64) int { return 0 }

func expVectors([]float64, *expTerms) int { return 0 }

func scaleVectors([]float64, []float64, *Scaling) int { return 0 }

func narrowVectors([]float32, []float64, *[2]float32) int { return 0 }

func squaredDistance(a, b []float64) float64 { return squaredDistancePlain(a, b) }

func summariseVectors([]float64, *summaries, float64, float64) int { return 0 }
