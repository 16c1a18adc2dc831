//go:build !amd64 || purego

package bins

func (l *ladder) climb(values []float64, codes []uint8) { l.climbPlain(values, codes) }
