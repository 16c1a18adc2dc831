package keep

import (
	"reflect"
	"slices"
	"unsafe"
)

// The linker's marks around the package-level variables that hold pointers.
var (
	//go:linkname dataStart runtime.data
	dataStart [0]uintptr
	//go:linkname dataEnd runtime.edata
	dataEnd [0]uintptr
	//go:linkname zeroedStart runtime.bss
	zeroedStart [0]uintptr
	//go:linkname zeroedEnd runtime.ebss
	zeroedEnd [0]uintptr
)

// globals is a copy of those variables, taken before any cell's code has run.
type globals []uintptr

func copyGlobals() globals {
	between := func(start, end *[0]uintptr) []uintptr {
		size := uintptr(unsafe.Pointer(end)) - uintptr(unsafe.Pointer(start))
		return unsafe.Slice((*uintptr)(unsafe.Pointer(start)), size/unsafe.Sizeof(size))
	}
	return slices.Concat(between(&dataStart, &dataEnd), between(&zeroedStart, &zeroedEnd))
}

var startingGlobals globals

// belongsToPackage reports whether a pointer leads to a package's own variable,
// or to an error that a package made for callers to compare with. A copy would
// no longer equal the original, nor follow its changes.
func belongsToPackage(p unsafe.Pointer, pointer reflect.Type) bool {
	return !onHeap(p) || pointer.NumMethod() > 0 && pointer.Implements(errorType) && slices.Contains(startingGlobals, uintptr(p))
}

var errorType = reflect.TypeFor[error]()
