// Package pages allocates long slices that are about to be filled. Touching fresh
// memory 4 kB at a time can cost more than the work done on it, so on Linux it
// asks for huge pages, as NumPy does.
package pages

import "unsafe"

const smallestAdvised = 4 << 20

// Make is make([]T, length).
func Make[T any](length int) []T {
	values := make([]T, length)
	if size := length * int(unsafe.Sizeof(values[0])); size >= smallestAdvised {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
