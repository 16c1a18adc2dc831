// Package cells turns delimited text into cells, quickly and on all cores. It is
// the parser under both tabfile, which reads a file whole, and scan, which
// streams it.
//
// [Find] finds the text inside a plain, gzipped or zipped file. A [Reader] works
// out its separator and header, cuts the rest into chunks of whole rows, and
// hands each to a worker as a [Block], whose columns convert straight to numbers
// or to codes in a dictionary.
package cells

// Limits on any file, far above real use.
const (
	MaxColumns  = 20_000
	MaxCellSize = 1 << 20
	MaxRowSize  = 16 << 20
)
