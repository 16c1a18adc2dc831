//go:build !amd64 || purego

package vec

func addGroup([]float64, *group, *[lanes]float64) int { return 0 }

func dotGroup([]float64, *group, *[lanes][lanes]float64) int { return 0 }

func expVectors([]float64, *expTerms) int { return 0 }
