package keep

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// inPlaceSize is the size from which a block of plain bytes is used where it
// lies in the file. A column is then read from disk only if the cell looks at it.
const inPlaceSize = 64 << 10

var noBytes [0]uint64

type decoder struct {
	data      []byte
	position  int
	own       *graph
	variables Variables
	source    func(index int) *graph
	types     []reflect.Type
	tables    map[[2]reflect.Type]unsafe.Pointer // the first words of interfaces
}

// restore gives the variables their saved values, and reports which had any.
func restore(name string, own *graph, variables Variables, source func(int) *graph) (kept []bool, err error) {
	data, err := mapFile(name)
	if err != nil {
		return nil, err
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	d := &decoder{data: data, own: own, variables: variables, source: source, tables: map[[2]reflect.Type]unsafe.Pointer{}}
	for range variables {
		kept = append(kept, d.flag())
	}
	own.blocks = make([]block, d.number())
	for i := range own.blocks {
		own.blocks[i] = d.allocate()
	}
	own.tables = make([]table, d.number())
	for i := range own.tables {
		t, n := d.typ(), d.number()
		own.tables[i] = table{reflect.MakeMapWithSize(t, n), block{start: d.pointer(), count: n}, block{start: d.pointer(), count: n}}
	}
	for _, b := range own.blocks {
		for i := 0; len(b.layout.slots) > 0 && i < b.count; i++ {
			d.value(unsafe.Add(b.start, uintptr(i)*b.layout.size), b.layout)
		}
	}
	// Keys can be hashed only now that all they point to is complete.
	for _, t := range own.tables {
		keys := reflect.SliceAt(t.value.Type().Key(), t.keys.start, t.keys.count)
		values := reflect.SliceAt(t.value.Type().Elem(), t.values.start, t.values.count)
		for i := range t.keys.count {
			t.value.SetMapIndex(keys.Index(i), values.Index(i))
		}
	}
	return kept, nil
}

func (d *decoder) bytes(n int) []byte {
	d.position += n
	return d.data[d.position-n : d.position]
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data[d.position:])
	if size <= 0 {
		panic("its file is cut short")
	}
	d.position += size
	return int(n)
}

func (d *decoder) flag() bool { return d.number() != 0 }

func (d *decoder) text() string {
	length := d.number()
	if length == 0 {
		return ""
	}
	if length >= sharedText {
		if earlier := d.number(); earlier > 0 {
			return unsafe.String(&d.data[earlier], length)
		}
	}
	return unsafe.String(&d.bytes(length)[0], length)
}

func (d *decoder) typ() reflect.Type {
	index := d.number()
	if index == len(d.types) {
		name := d.text()
		t := findType(name, d.text())
		if t == nil {
			panic("its type " + name + " has no name of its own")
		}
		d.types = append(d.types, t)
	}
	return d.types[index]
}

func (d *decoder) allocate() block {
	b := block{variable: d.number(), sealed: d.flag(), inFrame: d.flag(), count: 1}
	plain := d.flag()
	if b.variable > 0 {
		variable := reflect.ValueOf(d.variables[b.variable-1].Pointer)
		variable.Elem().SetZero()
		b.start, b.layout = variable.UnsafePointer(), layoutOf(variable.Type().Elem())
	}
	switch {
	case plain:
		size := d.number()
		d.bytes(d.number())
		offset := d.position % alignment
		content := d.bytes(size)
		if b.variable == 0 {
			b.start, b.layout, b.count = unsafe.Pointer(&content[0]), byteLayout, size
			if size >= inPlaceSize {
				break
			}
			b.start = unsafe.Add(unsafe.Pointer(&make([]uint64, (offset+size+7)/8)[0]), offset)
		}
		copy(bytesAt(b.start, b.size()), content)
	case b.variable == 0:
		b.layout, b.count = layoutOf(d.typ()), d.number()
		if b.count == 1 {
			b.start = reflect.New(b.layout.typ).UnsafePointer()
		} else {
			b.start = reflect.MakeSlice(reflect.SliceOf(b.layout.typ), b.count, b.count).UnsafePointer()
		}
	}
	return b
}

func (d *decoder) graph(tag uint64) *graph {
	if tag == ownValue {
		return d.own
	}
	return d.source(int(tag - firstSource))
}

func (d *decoder) pointer() unsafe.Pointer {
	switch tag := uint64(d.number()); tag {
	case nothing:
		return nil
	case empty:
		return unsafe.Pointer(&noBytes)
	case localZone:
		return unsafe.Pointer(time.Local)
	case utcZone:
		return unsafe.Pointer(time.UTC)
	default:
		start := d.graph(tag).blocks[d.number()].start
		return unsafe.Add(start, d.number())
	}
}

func (d *decoder) value(base unsafe.Pointer, l *layout) {
	at := uintptr(0)
	copyUpTo := func(end uintptr) {
		if end > at {
			copy(bytesAt(unsafe.Add(base, at), end-at), d.bytes(int(end-at)))
		}
	}
	for i := range l.slots {
		slot := &l.slots[i]
		copyUpTo(slot.offset)
		d.slot(slot, unsafe.Add(base, slot.offset))
		at = slot.offset + slot.size
	}
	copyUpTo(l.size)
}

// slot stores through typed pointers, so that the garbage collector sees them.
func (d *decoder) slot(slot *slot, p unsafe.Pointer) {
	switch slot.kind {
	case pointerSlot:
		*(*unsafe.Pointer)(p) = d.pointer()
	case sliceSlot:
		*(*sliceHeader)(p) = sliceHeader{d.pointer(), d.number(), d.number()}
	case stringSlot:
		*(*string)(p) = d.text()
	case interfaceSlot:
		if !d.flag() {
			return
		}
		t, header := d.typ(), (*interfaceHeader)(p)
		if header.table = d.methodTable(slot.typ, t); isDirect(t) {
			d.value(unsafe.Pointer(&header.data), layoutOf(t))
		} else {
			header.data = d.pointer()
		}
	case mapSlot:
		if tag := uint64(d.number()); tag != nothing {
			*(*unsafe.Pointer)(p) = d.graph(tag).tables[d.number()].value.UnsafePointer()
		}
	case clockSlot:
		copy(bytesAt(p, slot.size), d.bytes(int(slot.size)))
	}
}

// methodTable returns the first word of an interface that holds the concrete type.
func (d *decoder) methodTable(face, concrete reflect.Type) unsafe.Pointer {
	key := [2]reflect.Type{face, concrete}
	if d.tables[key] == nil {
		holder := reflect.New(face)
		holder.Elem().Set(reflect.Zero(concrete))
		d.tables[key] = (*interfaceHeader)(holder.UnsafePointer()).table
	}
	return d.tables[key]
}
