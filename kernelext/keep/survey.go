package keep

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sort"
	"time"
	"unsafe"
)

// block is an array in memory, perhaps of one element.
type block struct {
	start    unsafe.Pointer
	layout   *layout
	count    int
	sealed   bool // nothing can change it
	inFrame  bool // nor anything that it leads to
	variable int  // 1 + the index of the variable that it is, or 0
}

func (b block) size() uintptr { return b.layout.size * uintptr(b.count) }
func (b block) from() uintptr { return uintptr(b.start) }
func (b block) to() uintptr   { return b.from() + b.size() }

// table is a map, with its entries laid out in two blocks.
type table struct {
	value        reflect.Value
	keys, values block
}

// graph is the memory that some variables reach.
type graph struct {
	blocks []block
	tables []table

	byAddress []int32 // indices of blocks
	tableAt   map[unsafe.Pointer]int
}

// find returns the index of the block that holds all of a range, or -1.
func (g *graph) find(p unsafe.Pointer, size uintptr) int {
	if g.byAddress == nil {
		g.byAddress = make([]int32, len(g.blocks))
		for i := range g.byAddress {
			g.byAddress[i] = int32(i)
		}
		slices.SortFunc(g.byAddress, func(a, b int32) int { return cmp.Compare(g.blocks[a].from(), g.blocks[b].from()) })
	}
	after := sort.Search(len(g.byAddress), func(i int) bool { return g.blocks[g.byAddress[i]].from() > uintptr(p) })
	if after == 0 || g.blocks[g.byAddress[after-1]].to() < uintptr(p)+size {
		return -1
	}
	return int(g.byAddress[after-1])
}

func (g *graph) findTable(p unsafe.Pointer) int {
	if g.tableAt == nil {
		g.tableAt = make(map[unsafe.Pointer]int, len(g.tables))
		for i, t := range g.tables {
			g.tableAt[t.value.UnsafePointer()] = i
		}
	}
	if i, ok := g.tableAt[p]; ok {
		return i
	}
	return -1
}

// merge joins the blocks that overlap, so that memory which is shared stays
// shared. It reports whether it found one type for each.
func (g *graph) merge() bool {
	slices.SortFunc(g.blocks, func(a, b block) int {
		return cmp.Or(cmp.Compare(a.from(), b.from()), cmp.Compare(b.size(), a.size()), b.variable-a.variable)
	})
	merged, ok := g.blocks[:0], true
	for _, b := range g.blocks {
		if len(merged) == 0 || b.from() >= merged[len(merged)-1].to() {
			merged = append(merged, b)
			continue
		}
		last := &merged[len(merged)-1]
		last.sealed, last.inFrame = last.sealed && b.sealed, last.inFrame && b.inFrame
		switch size := b.to() - last.from(); {
		case b.to() <= last.to():
		case len(b.layout.slots) == 0 && len(last.layout.slots) == 0:
			last.layout, last.count = byteLayout, int(size)
		case b.layout.size == last.layout.size && size%b.layout.size == 0:
			last.count = int(size / b.layout.size)
		default:
			ok = false
		}
	}
	g.blocks, g.byAddress, g.tableAt = merged, nil, nil
	return ok
}

// survey finds the memory that one variable reaches, as far as the values that
// it was computed from.
type survey struct {
	graph
	typ       reflect.Type
	siblings  graph // the variables of the same step
	sources   []*values
	unkept    string // why it cannot be kept
	stateful  bool   // using it may change it in ways that cannot be seen
	text      int64  // bytes in strings
	columns   []string
	openFiles []string

	seen    map[visit]int
	named   map[reflect.Type]bool
	pending []block
}

type visit struct {
	start  unsafe.Pointer
	layout *layout
}

const mixedTypes = "it views the same memory as different types"

func surveyVariable(variables Variables, index int, sources []*values) *survey {
	s := &survey{sources: sources, seen: map[visit]int{}, named: map[reflect.Type]bool{}}
	for i, variable := range variables {
		pointer := reflect.ValueOf(variable.Pointer)
		b := block{start: pointer.UnsafePointer(), layout: layoutOf(pointer.Type().Elem()), count: 1, variable: i + 1}
		if i == index {
			s.typ = b.layout.typ
			s.add(b)
		}
		if b.size() > 0 {
			s.siblings.blocks = append(s.siblings.blocks, b)
		}
	}
	for len(s.pending) > 0 {
		b := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		for i := range b.count {
			s.visitSlots(unsafe.Add(b.start, uintptr(i)*b.layout.size), b.layout, b.inFrame)
		}
	}
	if !s.merge() {
		s.refuse(mixedTypes)
	}
	return s
}

func (s *survey) describe(name string) Description {
	d := Description{Name: name, Type: s.typ.String(), Bytes: s.text, Unkept: s.unkept, Columns: s.columns}
	for _, b := range s.blocks {
		d.Bytes += int64(b.size())
	}
	return d
}

func (s *survey) refuse(reason string) { s.unkept = cmp.Or(s.unkept, reason) }

func (s *survey) add(b block) {
	if b.size() == 0 {
		return
	}
	if len(b.layout.slots) > 0 {
		key := visit{b.start, b.layout}
		if s.seen[key] >= b.count {
			return
		}
		s.seen[key] = b.count
		s.pending = append(s.pending, b)
		if b.variable == 0 {
			s.needName(b.layout.typ)
		}
	}
	s.blocks = append(s.blocks, b)
}

// needName checks that another process could find a type.
func (s *survey) needName(t reflect.Type) {
	if !s.named[t] {
		s.named[t] = true
		if findType(t.String(), signature(t)) != t {
			s.refuse("its type " + t.String() + " has no name of its own")
		}
	}
}

// reach adds the memory that a pointer, slice or interface leads to, unless it
// belongs to an earlier value.
func (s *survey) reach(b block) {
	if b.start == nil || b.size() == 0 {
		return
	}
	if owner, _ := locate(s.sources, b.start, b.size(), b.inFrame); owner >= 0 {
		return
	}
	for _, source := range s.sources {
		if source != nil && !b.sealed && source.unkept.find(b.start, b.size()) >= 0 {
			s.refuse("it shares memory with " + source.name + ", which cannot be kept")
		}
	}
	s.add(b)
}

func (s *survey) visitSlots(base unsafe.Pointer, l *layout, inFrame bool) {
	for i := range l.slots {
		slot := &l.slots[i]
		p := unsafe.Add(base, slot.offset)
		switch slot.kind {
		case pointerSlot:
			s.visitPointer(slot, *(*unsafe.Pointer)(p), inFrame)
		case sliceSlot:
			header := (*sliceHeader)(p)
			s.reach(block{start: header.data, layout: slot.target(), count: header.cap, sealed: inFrame, inFrame: inFrame})
		case stringSlot:
			s.text += int64(len(*(*string)(p)))
		case interfaceSlot:
			s.visitInterface(slot, p, inFrame)
		case mapSlot:
			s.visitMap(reflect.NewAt(slot.typ, p).Elem(), inFrame)
		case opaqueSlot:
			if !isZero(p, slot.size) {
				s.refuse("it holds " + slot.what)
				if slot.typ == fileType && isOpen((*os.File)(p)) {
					s.openFiles = append(s.openFiles, filepath.Clean((*os.File)(p).Name()))
				}
				// A function is only code, unless it is a closure.
				s.stateful = s.stateful || slot.typ.Kind() != reflect.Func || onHeap(*(*unsafe.Pointer)(p))
			}
		}
	}
}

func isOpen(file *os.File) bool {
	raw, err := file.SyscallConn()
	return err == nil && raw.Control(func(uintptr) {}) == nil
}

func (s *survey) visitPointer(slot *slot, target unsafe.Pointer, inFrame bool) {
	if target == nil || slot.typ == locationType && sharedLocation(target) != nothing {
		return
	}
	l := slot.target()
	inFrame = inFrame || l.sealed
	if l.sealed && len(s.columns) < 1000 {
		if frame, ok := reflect.NewAt(l.typ, target).Interface().(interface{ Names() []string }); ok {
			s.columns = append(s.columns, frame.Names()...)
		}
	}
	b := block{start: target, layout: l, count: 1, sealed: inFrame, inFrame: inFrame}
	if owner, _ := locate(s.sources, target, l.size, inFrame); owner < 0 && l.size > 0 && !inFrame && belongsToPackage(target, slot.typ) && s.siblings.find(target, l.size) < 0 {
		s.refuse("it points to another package-level variable, of type " + l.typ.String())
		return
	}
	s.reach(b)
}

func (s *survey) visitInterface(slot *slot, p unsafe.Pointer, inFrame bool) {
	t := slot.dynamicType(p)
	if t == nil {
		return
	}
	s.needName(t)
	header := (*interfaceHeader)(p)
	if !isDirect(t) {
		s.reach(block{start: header.data, layout: layoutOf(t), count: 1, sealed: true, inFrame: inFrame})
		return
	}
	s.visitSlots(unsafe.Pointer(&header.data), layoutOf(t), inFrame)
}

func (s *survey) visitMap(m reflect.Value, inFrame bool) {
	key := visit{start: m.UnsafePointer()}
	if m.IsNil() || s.seen[key] > 0 {
		return
	}
	s.seen[key] = 1
	if owner, _ := locateTable(s.sources, key.start); owner >= 0 {
		return
	}
	for _, source := range s.sources {
		if source != nil && source.unkept.findTable(key.start) >= 0 {
			s.refuse("it shares a map with " + source.name + ", which cannot be kept")
		}
	}
	s.needName(m.Type())
	t := layOut(m)
	t.keys.inFrame, t.values.inFrame = inFrame, inFrame
	s.tables = append(s.tables, t)
	s.add(t.keys)
	s.add(t.values)
}

// layOut copies a map's entries into two arrays.
func layOut(m reflect.Value) table {
	n := m.Len()
	keys, values := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n), reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	for entries, i := m.MapRange(), 0; entries.Next(); i++ {
		keys.Index(i).SetIterKey(entries)
		values.Index(i).SetIterValue(entries)
	}
	array := func(slice reflect.Value) block {
		return block{start: slice.UnsafePointer(), layout: layoutOf(slice.Type().Elem()), count: n, sealed: true}
	}
	// The copy of the map's header outlives a change to the variable that held it.
	return table{reflect.ValueOf(m.Interface()), array(keys), array(values)}
}

// sharedLocation returns the tag of a time zone that every process has.
func sharedLocation(p unsafe.Pointer) uint64 {
	switch (*time.Location)(p) {
	case time.Local:
		return localZone
	case time.UTC:
		return utcZone
	}
	return nothing
}
