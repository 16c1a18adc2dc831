// Package plain turns plain data into bytes and back. Plain data is numbers,
// strings, arrays, slices, maps, structs, pointers and interfaces. Unlike
// encoding/gob it keeps unexported fields and shared pointers, and equal values
// give equal bytes, so the bytes can also serve as a key.
//
// A struct field tagged `save:"-"` is left out and comes back as its zero value.
package plain

import (
	"fmt"
	"hash/fnv"
	"io"
	"reflect"
	"sync"
	"unsafe"
)

// maxDepth bounds nesting, so that no input can exhaust the stack.
const maxDepth = 100_000

// The marks that start a pointer; a higher mark refers to an earlier pointer.
const (
	nilMark = iota
	newMark
	firstReference
)

var registered sync.Map // type name -> reflect.Type

// Register lets the concrete type of example be found again behind an interface.
func Register(example any) {
	t := reflect.TypeOf(example)
	registered.Store(typeName(t), t)
}

func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		return "*" + typeName(t.Elem())
	}
	if t.PkgPath() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
}

// layout sums up the names and kinds of everything reachable from t, so that
// bytes are never read into a type whose fields have changed.
func layout(t reflect.Type) uint64 {
	sum := fnv.New64a()
	describe(sum, t, map[reflect.Type]int{})
	return sum.Sum64()
}

func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]int) {
	if number, ok := seen[t]; ok {
		fmt.Fprintf(w, "#%d;", number)
		return
	}
	seen[t] = len(seen)
	fmt.Fprintf(w, "%s(", t.Kind())
	switch t.Kind() {
	case reflect.Array:
		fmt.Fprint(w, t.Len())
		describe(w, t.Elem(), seen)
	case reflect.Map:
		describe(w, t.Key(), seen)
		describe(w, t.Elem(), seen)
	case reflect.Pointer, reflect.Slice:
		describe(w, t.Elem(), seen)
	case reflect.Struct:
		for _, i := range savedFields(t) {
			fmt.Fprint(w, t.Field(i).Name, " ")
			describe(w, t.Field(i).Type, seen)
		}
	}
	fmt.Fprint(w, ")")
}

var fieldLists sync.Map // reflect.Type -> []int

func savedFields(t reflect.Type) []int {
	if list, ok := fieldLists.Load(t); ok {
		return list.([]int)
	}
	var list []int
	for i := range t.NumField() {
		if t.Field(i).Tag.Get("save") != "-" {
			list = append(list, i)
		}
	}
	fieldLists.Store(t, list)
	return list
}

// field returns a field of an addressable struct, usable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	held := reflect.New(v.Type()).Elem()
	held.Set(v)
	return held
}
