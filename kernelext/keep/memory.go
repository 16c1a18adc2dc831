package keep

import (
	"fmt"
	"hash/maphash"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

// memory is the variables that this process has restored or computed.
type memory struct {
	steps    Steps
	plan     Plan
	values   map[int]*values
	computes bool    // the plan keeps something, so every change must be noticed
	hashed   int     // how many bytes of each step's values are checked for changes
	runs     int     // steps run so far
	prepared []Input // what the steps that ran for their effect looked at
}

// values are the variables of one step.
type values struct {
	graph          // as in the step's file
	unkept   graph // what the other variables reach
	name     string
	kept     []bool
	stateful bool

	saved, latest uint64 // fingerprints: when it matched its file, and at run number checked
	checked       int
}

func newMemory(steps Steps, plan Plan) *memory {
	m := &memory{steps: steps, plan: plan, values: map[int]*values{}}
	for _, action := range plan.Actions {
		switch {
		case action.Do == Compute:
			m.computes, m.hashed = true, math.MaxInt
		case action.Undo:
			m.hashed = math.MaxInt
		case action.Do == Observe:
			m.hashed = max(m.hashed, 4<<20) // a hint to the user is not worth a wait
		}
	}
	return m
}

func (m *memory) run(id int) {
	m.runs++
	m.steps[id].run()
}

// prepare runs a step, such as an init function, on whose effects later values may depend.
func (m *memory) prepare(id int) {
	m.prepared = append(m.prepared, inputs.watch(func() { m.run(id) }).Inputs...)
}

// load restores a step's variables, and the earlier values that they point into.
func (m *memory) load(id int) *values {
	if v := m.values[id]; v != nil {
		return v
	}
	v := &values{name: m.steps[id].Variables[0].Name}
	var err error
	v.kept, err = restore(m.plan.Dir.Values(id), &v.graph, m.steps[id].Variables, func(index int) *graph {
		return &m.load(m.plan.Uses[id][index]).graph
	})
	if err != nil {
		fail(Unloadable+strconv.Itoa(id)+" ", err)
	}
	m.adopt(id, v)
	return v
}

func (m *memory) adopt(id int, v *values) {
	m.values[id], v.checked = v, -1
	v.saved = m.fingerprint(v)
}

// redo runs a step for its variables that were not kept. The others keep the
// values that the user has seen, which a random step would not repeat.
func (m *memory) redo(action Action) {
	id := action.Step
	variables := m.steps[id].Variables
	v := &values{name: variables[0].Name, kept: make([]bool, len(variables))}
	if action.Do == Redo {
		v = m.load(id)
	}
	before := make([]reflect.Value, len(variables))
	for i, variable := range variables {
		value := reflect.ValueOf(variable.Pointer).Elem()
		before[i] = reflect.New(value.Type()).Elem()
		before[i].Set(value)
		value.SetZero()
	}
	if action.Undo {
		defer m.reloadChanged(m.intact(id))
	}
	m.run(id)
	var unkept []*survey
	for i, variable := range variables {
		if v.kept[i] {
			reflect.ValueOf(variable.Pointer).Elem().Set(before[i])
		} else if m.computes {
			unkept = append(unkept, surveyVariable(variables, i, m.sources(id)))
		}
	}
	v.setUnkept(unkept)
	m.adopt(id, v)
}

// intact returns the steps, other than one, whose values still match their files.
func (m *memory) intact(except int) []int {
	var ids []int
	for id, v := range m.values {
		if id != except && slices.Contains(v.kept, true) && m.fingerprint(v) == v.saved {
			ids = append(ids, id)
		}
	}
	return ids
}

// reloadChanged restores those of some steps' values that have changed, and
// those that may point into them. It uses new memory, so a value that was made
// from the changed ones stays as it is.
func (m *memory) reloadChanged(ids []int) {
	changed := func(id int) bool {
		return slices.Contains(ids, id) && m.fingerprint(m.values[id]) != m.values[id].saved
	}
	old := map[int]*values{}
	for _, id := range ids {
		if changed(id) || slices.ContainsFunc(m.plan.Uses[id], changed) {
			old[id] = m.values[id]
		}
	}
	for id := range old {
		delete(m.values, id)
	}
	for id, before := range old {
		v := m.load(id)
		v.unkept, v.stateful = before.unkept, before.stateful
		m.adopt(id, v)
	}
}

func (v *values) setUnkept(surveys []*survey) {
	v.unkept, _ = join(surveys)
	v.stateful = slices.ContainsFunc(surveys, func(s *survey) bool { return s.stateful })
}

// sources returns the values that a step was computed from, with nil for those
// that this process has not needed.
func (m *memory) sources(id int) []*values {
	sources := make([]*values, len(m.plan.Uses[id]))
	for i, source := range m.plan.Uses[id] {
		if sources[i] = m.values[source]; sources[i] != nil {
			m.fingerprint(sources[i])
		}
	}
	return sources
}

// observe runs a step, and records what it read and which values it changed.
func (m *memory) observe(id int) Record {
	before := map[*values]uint64{}
	for _, source := range m.sources(id) {
		if source != nil {
			before[source] = source.latest
		}
	}
	record := inputs.watch(func() { m.run(id) })
	for i, source := range m.sources(id) {
		if source != nil && (source.latest != before[source] || source.stateful && !m.steps[id].Statements) {
			record.Changed = append(record.Changed, m.plan.Uses[id][i])
		}
	}
	return record
}

// compute runs a step and keeps what it can.
func (m *memory) compute(id int) Record {
	step, record := m.steps[id], m.observe(id)
	record.Inputs = append(record.Inputs, m.prepared...)
	// A declaration that changes another variable has an effect beyond its own
	// value, so it cannot be skipped. Statements' changes end with their cell.
	sources, effect := m.sources(id), ""
	if len(record.Changed) > 0 && !step.Statements {
		effect = "computing it can change " + m.values[record.Changed[0]].name
	}
	surveys := make([]*survey, len(step.Variables))
	for i := range surveys {
		surveys[i] = surveyVariable(step.Variables, i, sources)
		surveys[i].refuse(effect)
	}
	m.adopt(id, m.keep(id, surveys, sources))
	for i, s := range surveys {
		description := s.describe(step.Variables[i].Name)
		for _, name := range s.openFiles {
			if slices.Contains(record.Written, name) {
				description.Writing = name
			}
		}
		if err, ok := step.Variables[i].Pointer.(*error); ok && *err != nil {
			description.Error = fmt.Sprint(*err)
		}
		record.Variables = append(record.Variables, description)
	}
	return record
}

// keep saves the variables that can be kept.
func (m *memory) keep(id int, surveys []*survey, sources []*values) *values {
	variables := m.steps[id].Variables
	for spreading := true; spreading; {
		spreading = false
		for i, bad := range surveys {
			for _, s := range surveys {
				if bad.unkept != "" && s.unkept == "" && s.shares(&bad.graph) {
					s.refuse("it shares memory with " + variables[i].Name + ", which cannot be kept")
					spreading = true
				}
			}
		}
	}
	v := &values{name: variables[0].Name}
	var kept, unkept []*survey
	for _, s := range surveys {
		if v.kept = append(v.kept, s.unkept == ""); s.unkept == "" {
			kept = append(kept, s)
		} else {
			unkept = append(unkept, s)
		}
	}
	var failure string
	var consistent bool
	if v.graph, consistent = join(kept); !consistent {
		failure = mixedTypes
	} else if err := save(m.plan.Dir.Values(id), &v.graph, v.kept, sources); err != nil {
		failure = "it could not be saved (" + err.Error() + ")"
	}
	if failure != "" {
		for _, s := range kept {
			s.refuse(failure)
		}
		v.graph, unkept = graph{}, surveys
	}
	v.setUnkept(unkept)
	return v
}

// join returns the memory that any of the surveys reached.
func join(surveys []*survey) (g graph, consistent bool) {
	if len(surveys) == 1 {
		return surveys[0].graph, true
	}
	tables := map[unsafe.Pointer]bool{}
	for _, s := range surveys {
		g.blocks = append(g.blocks, s.blocks...)
		for _, t := range s.tables {
			if !tables[t.value.UnsafePointer()] {
				tables[t.value.UnsafePointer()], g.tables = true, append(g.tables, t)
			}
		}
	}
	return g, g.merge()
}

// shares reports whether two graphs reach the same changeable memory.
func (g *graph) shares(other *graph) bool {
	within := func(a, b *graph) bool {
		return slices.ContainsFunc(a.blocks, func(k block) bool { return !k.sealed && b.find(k.start, 1) >= 0 })
	}
	return within(g, other) || within(other, g) ||
		slices.ContainsFunc(g.tables, func(t table) bool { return other.findTable(t.value.UnsafePointer()) >= 0 })
}

// locate finds the source, and its block, that a file may refer to for some
// memory. Memory that has changed since it was saved has to be copied instead.
// So has a frame's, unless it is reached through a frame: a slice that was
// taken out of one may have been sorted, and frames are not checked for changes.
func locate(sources []*values, p unsafe.Pointer, size uintptr, inFrame bool) (source, index int) {
	for i, v := range sources {
		if v == nil {
			continue
		}
		index := v.find(p, size)
		if index < 0 {
			continue
		}
		if framed := v.blocks[index].inFrame; framed && inFrame || !framed && v.latest == v.saved {
			return i, index
		}
	}
	return -1, -1
}

func locateTable(sources []*values, p unsafe.Pointer) (source, index int) {
	for i, v := range sources {
		if v != nil && v.latest == v.saved && v.findTable(p) >= 0 {
			return i, v.findTable(p)
		}
	}
	return -1, -1
}

var seed = maphash.MakeSeed()

// fingerprint returns a number that changes when the values do. Memory never
// moves, so it is enough to hash pointers as they are.
func (m *memory) fingerprint(v *values) uint64 {
	if m.hashed == 0 || v.checked == m.runs {
		return v.latest
	}
	v.latest, v.checked = 0, m.runs
	left := m.hashed
	hash := func(p unsafe.Pointer, size uintptr) uint64 { return maphash.Bytes(seed, bytesAt(p, size)) }
	for _, g := range []*graph{&v.graph, &v.unkept} {
		for _, b := range g.blocks {
			if size := min(int(b.size()), left); !b.sealed && size > 0 {
				v.latest, left = v.latest*31+hash(b.start, uintptr(size)), left-size
			}
		}
		for _, t := range g.tables {
			const entryCost = 256
			if left -= entryCost * t.keys.count; left < 0 {
				break
			}
			v.latest *= 31
			key, value := reflect.New(t.value.Type().Key()), reflect.New(t.value.Type().Elem())
			for entries := t.value.MapRange(); entries.Next(); {
				key.Elem().SetIterKey(entries)
				value.Elem().SetIterValue(entries)
				v.latest += (hash(key.UnsafePointer(), key.Elem().Type().Size()) | 1) * (hash(value.UnsafePointer(), value.Elem().Type().Size()) + 1)
			}
		}
	}
	return v.latest
}
