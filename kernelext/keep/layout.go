package keep

import (
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// layout says which bytes of a type can be copied as they are.
type layout struct {
	typ    reflect.Type
	size   uintptr
	slots  []slot // the parts that need more than copying, in order
	sealed bool   // what it points to never changes
}

type slot struct {
	kind         slotKind
	offset, size uintptr
	typ          reflect.Type
	what         string  // for an opaque slot, what it holds
	element      *layout // of a pointer or slice, once looked up
}

type slotKind int

const (
	pointerSlot slotKind = iota
	sliceSlot
	stringSlot
	interfaceSlot
	mapSlot
	clockSlot  // a time's reading, whose monotonic part means nothing in another process
	opaqueSlot // can be kept only if it is zero
)

// framePackage holds immutable data frames. They are large, so it matters that
// they need not be checked for changes.
const framePackage = "edmlab/pkg/frame"

var layouts = map[reflect.Type]*layout{}

func layoutOf(t reflect.Type) *layout {
	l := layouts[t]
	if l == nil {
		sealed := t.PkgPath() == framePackage && (t.Name() == "Frame" || t.Name() == "Column")
		l = &layout{typ: t, size: t.Size(), slots: appendSlots(nil, t, 0), sealed: sealed}
		layouts[t] = l
	}
	return l
}

func (s *slot) target() *layout {
	if s.element == nil {
		s.element = layoutOf(s.typ.Elem())
	}
	return s.element
}

func appendSlots(slots []slot, t reflect.Type, offset uintptr) []slot {
	add := func(kind slotKind, what string) []slot {
		return append(slots, slot{kind: kind, offset: offset, size: t.Size(), typ: t, what: what})
	}
	switch t.Kind() {
	case reflect.Pointer:
		return add(pointerSlot, "")
	case reflect.Slice:
		return add(sliceSlot, "")
	case reflect.String:
		return add(stringSlot, "")
	case reflect.Interface:
		return add(interfaceSlot, "")
	case reflect.Map:
		return add(mapSlot, "")
	case reflect.Func:
		return add(opaqueSlot, "a function")
	case reflect.Chan:
		return add(opaqueSlot, "a channel")
	case reflect.UnsafePointer, reflect.Uintptr:
		return add(opaqueSlot, "a raw address")
	case reflect.Array:
		element := layoutOf(t.Elem())
		for i := 0; len(element.slots) > 0 && i < t.Len(); i++ {
			slots = appendSlots(slots, t.Elem(), offset+uintptr(i)*element.size)
		}
	case reflect.Struct:
		if what := resource(t); what != "" {
			return add(opaqueSlot, what)
		}
		for field := range t.Fields() {
			switch {
			case field.PkgPath == "time" && field.Name == "wall":
				slots = append(slots, slot{kind: clockSlot, offset: offset, size: unsafe.Sizeof(clock{})})
			case field.PkgPath == "sync/atomic" && field.Type.Kind() == reflect.UnsafePointer:
				// The first field of atomic.Pointer[T] is a [0]*T.
				slots = appendSlots(slots, t.Field(0).Type.Elem(), offset+field.Offset)
			default:
				slots = appendSlots(slots, field.Type, offset+field.Offset)
			}
		}
	}
	return slots
}

// resource names what a struct stands for if that belongs to one process.
func resource(t reflect.Type) string {
	switch path := t.PkgPath(); {
	case path == "internal/poll" || path == "os" && (t.Name() == "File" || t.Name() == "Root"):
		return "an open file or connection"
	case path == "os" && t.Name() == "Process":
		return "a process"
	case path == "unique" || path == "weak" || path == "hash/maphash":
		return "a " + t.String()
	}
	return ""
}

// The runtime's own shapes.
type (
	sliceHeader struct {
		data     unsafe.Pointer
		len, cap int
	}
	interfaceHeader struct{ table, data unsafe.Pointer }
	clock           [2]uint64
)

var (
	byteLayout   = layoutOf(reflect.TypeFor[byte]())
	fileType     = reflect.TypeFor[os.File]()
	locationType = reflect.TypeFor[*time.Location]()
)

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

func isZero(p unsafe.Pointer, size uintptr) bool {
	return !slices.ContainsFunc(bytesAt(p, size), func(b byte) bool { return b != 0 })
}

// dynamicType returns the type in the interface at p, or nil.
func (s *slot) dynamicType(p unsafe.Pointer) reflect.Type {
	if value := reflect.NewAt(s.typ, p).Elem(); !value.IsNil() {
		return value.Elem().Type()
	}
	return nil
}

var directTypes = map[reflect.Type]bool{}

// isDirect reports whether an interface holds a value of this type in its own
// data word. Otherwise the word points to the value, even to a zero one.
func isDirect(t reflect.Type) bool {
	direct, known := directTypes[t]
	if !known {
		zero := reflect.Zero(t).Interface()
		direct = (*interfaceHeader)(unsafe.Pointer(&zero)).data == nil
		directTypes[t] = direct
	}
	return direct
}

//go:linkname typesByString reflect.typesByString
func typesByString(name string) []unsafe.Pointer

//go:linkname findObject runtime.findObject
func findObject(p, referrer, offset uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

// onHeap reports whether p points to something that was allocated, as opposed
// to a package's own variable or the program's code.
func onHeap(p unsafe.Pointer) bool {
	base, _, _ := findObject(uintptr(p), 0, 0)
	return base != 0
}

// signature tells apart the types that print alike.
func signature(t reflect.Type) string {
	var out strings.Builder
	out.WriteString(t.PkgPath() + " " + t.Kind().String() + strconv.Itoa(int(t.Size())))
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			out.WriteString(";" + field.PkgPath + "." + field.Name + " " + field.Type.String())
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		if t.Name() == "" {
			out.WriteString(" " + signature(t.Elem()))
		}
	}
	return out.String()
}

// findType returns the program's one type of a name and signature, or nil. The
// linker lists every unnamed type, and a pointer to every named one.
func findType(name, want string) reflect.Type {
	var found reflect.Type
	for _, prefix := range []string{"", "*"} {
		for _, descriptor := range typesByString(prefix + name) {
			t := reflect.TypeOf(*(*any)(unsafe.Pointer(&interfaceHeader{table: descriptor})))
			if prefix != "" {
				t = t.Elem()
			}
			if signature(t) != want || t == found {
				continue
			}
			if found != nil {
				return nil
			}
			found = t
		}
	}
	return found
}
