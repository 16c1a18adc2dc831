package plain

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

var errDamaged = errors.New("the contents are damaged")

// Unmarshal returns the value that Marshal was given. Any other bytes give an
// error or some other value, never a panic.
func Unmarshal(in []byte) (any, error) {
	var value any
	d := decoder{in: in, layouts: map[reflect.Type]uint64{}}
	d.value(reflect.ValueOf(&value).Elem(), 0)
	if len(d.in) > 0 {
		d.fail(errDamaged)
	}
	if d.err != nil {
		return nil, d.err
	}
	return value, nil
}

// A decoder keeps its first error, and reads only zeros after it.
type decoder struct {
	in       []byte
	err      error
	pointers []reflect.Value
	layouts  map[reflect.Type]uint64
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.in = nil
}

func (d *decoder) take(n int) []byte {
	if n > len(d.in) {
		d.fail(errDamaged)
		return make([]byte, n)
	}
	taken := d.in[:n]
	d.in = d.in[n:]
	return taken
}

func (d *decoder) count() uint64 {
	n, size := binary.Uvarint(d.in)
	if size <= 0 {
		d.fail(errDamaged)
		return 0
	}
	d.in = d.in[size:]
	return n
}

// length reads a count that the remaining bytes could hold.
func (d *decoder) length() int {
	n := d.count()
	if n > uint64(len(d.in))+1 {
		d.fail(errDamaged)
		return 0
	}
	return int(n)
}

func (d *decoder) text() string { return string(d.take(d.length())) }

func (d *decoder) value(v reflect.Value, depth int) {
	if depth > maxDepth {
		d.fail(errDamaged)
	}
	if d.err != nil {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(d.count() != 0)
	case v.CanInt():
		zigzag := d.count()
		v.SetInt(int64(zigzag>>1) ^ -int64(zigzag&1))
	case v.CanUint():
		v.SetUint(d.count())
	case kind == reflect.Float32:
		v.SetFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(d.take(4)))))
	case kind == reflect.Float64:
		v.SetFloat(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
	case kind == reflect.String:
		v.SetString(d.text())
	case kind == reflect.Slice, kind == reflect.Array:
		d.elements(v, depth+1)
	case kind == reflect.Struct:
		d.fields(v, depth+1)
	case kind == reflect.Map:
		d.entries(v, depth+1)
	case kind == reflect.Pointer:
		d.pointer(v, depth+1)
	case kind == reflect.Interface:
		d.concrete(v, depth+1)
	default:
		d.fail(errDamaged)
	}
}

func (d *decoder) elements(v reflect.Value, depth int) {
	if v.Kind() == reflect.Slice {
		if n := d.length() - 1; n >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
	}
	for i := range v.Len() {
		d.value(v.Index(i), depth)
	}
}

func (d *decoder) fields(v reflect.Value, depth int) {
	saved := savedFields(v.Type())
	if len(saved) == 0 {
		d.count()
	}
	for _, i := range saved {
		d.value(field(v, i), depth)
	}
}

func (d *decoder) entries(v reflect.Value, depth int) {
	n := d.length() - 1
	if n < 0 {
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	for range n {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		d.value(key, depth)
		d.value(value, depth)
		if !key.Comparable() {
			d.fail(errDamaged)
		}
		if d.err != nil {
			return
		}
		v.SetMapIndex(key, value)
	}
}

func (d *decoder) pointer(v reflect.Value, depth int) {
	switch mark := d.count(); {
	case mark == nilMark:
	case mark == newMark:
		made := reflect.New(v.Type().Elem()).Convert(v.Type())
		v.Set(made)
		d.pointers = append(d.pointers, made)
		d.value(made.Elem(), depth)
	case mark-firstReference < uint64(len(d.pointers)) && d.pointers[mark-firstReference].Type() == v.Type():
		v.Set(d.pointers[mark-firstReference])
	default:
		d.fail(errDamaged)
	}
}

func (d *decoder) concrete(v reflect.Value, depth int) {
	name := d.text()
	if name == "" || d.err != nil {
		return
	}
	found, ok := registered.Load(name)
	if !ok {
		d.fail(fmt.Errorf("it holds a %.100q, which this program does not know: import that package", name))
		return
	}
	t := found.(reflect.Type)
	if _, ok := d.layouts[t]; !ok {
		d.layouts[t] = layout(t)
	}
	if d.count() != d.layouts[t] || !t.AssignableTo(v.Type()) {
		d.fail(fmt.Errorf("its %s comes from another version of edmlab: fit and save it again", name))
		return
	}
	held := reflect.New(t).Elem()
	d.value(held, depth)
	v.Set(held)
}
