// Package parquetio reads and writes flat Parquet files as frames. Under the
// build tag leancell it has the edmlab program do so.
package parquetio

import "edmlab/pkg/frame"

// StreamCells is the size of batch for going through a file in little memory.
const StreamCells = 1 << 20

// Batch is some rows of a file.
type Batch struct {
	Table *frame.Frame
	// Own is set if edmlab wrote the file, whose columns then have the kinds that
	// they had. In other files, every string column comes as text.
	Own bool
	// Share is how much of the file has now been read, up to 1.
	Share float64
}
