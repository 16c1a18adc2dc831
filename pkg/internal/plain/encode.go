package plain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// Marshal returns bytes that Unmarshal turns back into value. Every concrete
// type behind an interface, and that of value itself, must be registered.
func Marshal(value any) ([]byte, error) {
	e, err := encode(value, true)
	return e.out, err
}

// Identity returns bytes that tell value from any other. It needs no
// registration, and is meant to be hashed, not read back.
func Identity(value any) ([]byte, error) {
	e, err := encode(value, false)
	return e.out, err
}

// IdentityAndPackages is Identity, with the paths of the packages that declare
// the types found behind interfaces, in no order.
func IdentityAndPackages(value any) (identity []byte, packages []string, err error) {
	e, err := encode(value, false)
	for t := range e.layouts {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		packages = append(packages, t.PkgPath())
	}
	return e.out, packages, err
}

func encode(value any, readable bool) (*encoder, error) {
	e := &encoder{readable: readable, pointers: map[pointer]uint64{}, layouts: map[reflect.Type]uint64{}}
	return e, e.value(reflect.ValueOf(&value).Elem(), 0)
}

type pointer struct {
	address unsafe.Pointer
	of      reflect.Type
}

type encoder struct {
	out      []byte
	readable bool
	pointers map[pointer]uint64
	layouts  map[reflect.Type]uint64
}

func (e *encoder) count(n uint64) { e.out = binary.AppendUvarint(e.out, n) }

func (e *encoder) text(s string) {
	e.count(uint64(len(s)))
	e.out = append(e.out, s...)
}

// length writes 0 for a nil slice or map, and otherwise the length plus one.
func (e *encoder) length(v reflect.Value) {
	if v.IsNil() {
		e.count(0)
		return
	}
	e.count(uint64(v.Len()) + 1)
}

func (e *encoder) value(v reflect.Value, depth int) error {
	if depth > maxDepth {
		return errors.New("the value is nested too deeply")
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		e.out = append(e.out, 0)
		if v.Bool() {
			e.out[len(e.out)-1] = 1
		}
	case v.CanInt():
		e.out = binary.AppendVarint(e.out, v.Int())
	case v.CanUint():
		e.count(v.Uint())
	case kind == reflect.Float32:
		e.out = binary.LittleEndian.AppendUint32(e.out, math.Float32bits(float32(v.Float())))
	case kind == reflect.Float64:
		e.out = binary.LittleEndian.AppendUint64(e.out, math.Float64bits(v.Float()))
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Slice, kind == reflect.Array:
		return e.elements(v, depth+1)
	case kind == reflect.Struct:
		return e.fields(v, depth+1)
	case kind == reflect.Map:
		return e.entries(v, depth+1)
	case kind == reflect.Pointer:
		return e.pointer(v, depth+1)
	case kind == reflect.Interface:
		return e.concrete(v, depth+1)
	default:
		return fmt.Errorf("a %s is not plain data", v.Type())
	}
	return nil
}

func (e *encoder) elements(v reflect.Value, depth int) error {
	if v.Kind() == reflect.Slice {
		e.length(v)
	}
	for i := range v.Len() {
		if err := e.value(v.Index(i), depth); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) fields(v reflect.Value, depth int) error {
	saved := savedFields(v.Type())
	if len(saved) == 0 {
		e.count(0) // every value takes a byte, which bounds the lengths that a reader accepts
	}
	for _, i := range saved {
		if err := e.value(field(v, i), depth); err != nil {
			return err
		}
	}
	return nil
}

// entries writes a map in the order of its encoded keys.
func (e *encoder) entries(v reflect.Value, depth int) error {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		order, err := Identity(key.Interface())
		if err != nil {
			return err
		}
		entries = append(entries, entry{order, addressable(key), addressable(value)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.length(v)
	for _, entry := range entries {
		if err := errors.Join(e.value(entry.key, depth), e.value(entry.value, depth)); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) pointer(v reflect.Value, depth int) error {
	if v.IsNil() {
		e.count(nilMark)
		return nil
	}
	at := pointer{v.UnsafePointer(), v.Type()}
	if number, ok := e.pointers[at]; ok {
		e.count(firstReference + number)
		return nil
	}
	e.pointers[at] = uint64(len(e.pointers))
	e.count(newMark)
	return e.value(v.Elem(), depth)
}

func (e *encoder) concrete(v reflect.Value, depth int) error {
	if v.IsNil() {
		e.text("")
		return nil
	}
	t := v.Elem().Type()
	name := typeName(t)
	if _, ok := registered.Load(name); !ok && e.readable {
		return fmt.Errorf("type %s is not registered", name)
	}
	if _, ok := e.layouts[t]; !ok {
		e.layouts[t] = layout(t)
	}
	e.text(name)
	e.count(e.layouts[t])
	return e.value(addressable(v.Elem()), depth)
}
