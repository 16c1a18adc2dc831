package keep

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"time"
	"unsafe"
)

// A file of values lists the blocks, then the maps, then what the blocks hold.
// It lasts only as long as its kernel, and is read by the code that wrote it.

// A reference starts with one of these, or with firstSource plus the index of a source.
const (
	nothing uint64 = iota
	empty          // a pointer to no bytes, which is not nil
	localZone
	utcZone
	ownValue
	firstSource
)

const (
	alignment  = 8
	sharedText = 32 // strings this long are written once however often they occur
)

type encoder struct {
	out      *bufio.Writer
	position uint64
	own      *graph
	sources  []*values
	types    map[reflect.Type]uint64
	texts    map[unsafe.Pointer][2]uint64 // length and position
}

func save(name string, own *graph, kept []bool, sources []*values) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	e := &encoder{
		out: bufio.NewWriterSize(file, 256<<10), own: own, sources: sources,
		types: map[reflect.Type]uint64{}, texts: map[unsafe.Pointer][2]uint64{},
	}
	for _, isKept := range kept {
		e.flag(isKept)
	}
	e.number(uint64(len(own.blocks)))
	for _, b := range own.blocks {
		e.declare(b)
	}
	e.number(uint64(len(own.tables)))
	for _, t := range own.tables {
		e.typ(t.value.Type())
		e.number(uint64(t.keys.count))
		e.pointer(t.keys.start, t.keys.size())
		e.pointer(t.values.start, t.values.size())
	}
	for _, b := range own.blocks {
		for i := 0; len(b.layout.slots) > 0 && i < b.count; i++ {
			e.value(unsafe.Add(b.start, uintptr(i)*b.layout.size), b.layout)
		}
	}
	return errors.Join(e.out.Flush(), file.Close())
}

func (e *encoder) bytes(b []byte) {
	_, _ = e.out.Write(b) // Flush reports any error
	e.position += uint64(len(b))
}

func (e *encoder) number(n uint64) { e.bytes(binary.AppendUvarint(e.out.AvailableBuffer(), n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) text(s string) {
	data, length := unsafe.Pointer(unsafe.StringData(s)), uint64(len(s))
	e.number(length)
	if length >= sharedText {
		if earlier := e.texts[data]; earlier[0] >= length {
			e.number(earlier[1])
			return
		}
		e.number(0)
		e.texts[data] = [2]uint64{length, e.position}
	}
	e.bytes(bytesAt(data, uintptr(length)))
}

func (e *encoder) typ(t reflect.Type) {
	index, known := e.types[t]
	if !known {
		index = uint64(len(e.types))
		e.types[t] = index
	}
	e.number(index)
	if !known {
		e.text(t.String())
		e.text(signature(t))
	}
}

// declare says enough to allocate a block, and all of one that has no slots.
func (e *encoder) declare(b block) {
	plain := len(b.layout.slots) == 0
	e.number(uint64(b.variable))
	e.flag(b.sealed)
	e.flag(b.inFrame)
	e.flag(plain)
	if !plain {
		if b.variable == 0 {
			e.typ(b.layout.typ)
			e.number(uint64(b.count))
		}
		return
	}
	e.number(uint64(b.size()))
	// The bytes keep their alignment, so that they can be used where they lie.
	var padding [alignment]byte
	skip := (uint64(b.from()) - e.position - 1) % alignment
	e.number(skip)
	e.bytes(padding[:skip])
	e.bytes(bytesAt(b.start, b.size()))
}

func (e *encoder) pointer(p unsafe.Pointer, size uintptr) {
	switch {
	case p == nil:
		e.number(nothing)
		return
	case size == 0:
		e.number(empty)
		return
	}
	tag, g, index := ownValue, e.own, e.own.find(p, size)
	if index < 0 {
		source, i := locate(e.sources, p, size, true)
		tag, g, index = firstSource+uint64(source), &e.sources[source].graph, i
	}
	e.number(tag)
	e.number(uint64(index))
	e.number(uint64(uintptr(p) - g.blocks[index].from()))
}

func (e *encoder) value(base unsafe.Pointer, l *layout) {
	at := uintptr(0)
	for i := range l.slots {
		slot := &l.slots[i]
		e.bytes(bytesAt(unsafe.Add(base, at), slot.offset-at))
		e.slot(slot, unsafe.Add(base, slot.offset))
		at = slot.offset + slot.size
	}
	if at < l.size {
		e.bytes(bytesAt(unsafe.Add(base, at), l.size-at))
	}
}

func (e *encoder) slot(slot *slot, p unsafe.Pointer) {
	switch slot.kind {
	case pointerSlot:
		target := *(*unsafe.Pointer)(p)
		if slot.typ == locationType && sharedLocation(target) != nothing {
			e.number(sharedLocation(target))
		} else {
			e.pointer(target, slot.target().size)
		}
	case sliceSlot:
		header := (*sliceHeader)(p)
		e.pointer(header.data, uintptr(header.cap)*slot.target().size)
		e.number(uint64(header.len))
		e.number(uint64(header.cap))
	case stringSlot:
		e.text(*(*string)(p))
	case interfaceSlot:
		t, header := slot.dynamicType(p), (*interfaceHeader)(p)
		if e.flag(t != nil); t == nil {
			return
		}
		if e.typ(t); isDirect(t) {
			e.value(unsafe.Pointer(&header.data), layoutOf(t))
		} else {
			e.pointer(header.data, t.Size())
		}
	case mapSlot:
		e.table(*(*unsafe.Pointer)(p))
	case clockSlot:
		wall := (*time.Time)(p).Round(0)
		e.bytes(bytesAt(unsafe.Pointer(&wall), slot.size))
	}
}

func (e *encoder) table(p unsafe.Pointer) {
	if p == nil {
		e.number(nothing)
	} else if source, index := locateTable(e.sources, p); source >= 0 {
		e.number(firstSource + uint64(source))
		e.number(uint64(index))
	} else {
		e.number(ownValue)
		e.number(uint64(e.own.findTable(p)))
	}
}
