package plain

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type node struct {
	name     string
	weights  []float64
	small    [2]float32
	count    int16
	mask     uint64
	on       bool
	byName   map[string][]int32
	set      map[int]struct{}
	next, up *node
	extra    any
	cache    func() `save:"-"`
}

type leaf struct{ depth int }

func init() {
	Register(&node{})
	Register(leaf{})
}

func sample() *node {
	root := &node{
		name: "año", weights: []float64{0.1, math.Inf(-1)}, small: [2]float32{1.5, -2}, count: -7, mask: math.MaxUint64, on: true,
		byName: map[string][]int32{"a": {1, -2}, "b": {}, "c": nil}, set: map[int]struct{}{3: {}, 4: {}}, extra: leaf{3},
	}
	root.next = &node{up: root}
	return root
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	out, err := Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRoundTripKeepsFieldsAndSharedPointers(t *testing.T) {
	cached := sample()
	cached.cache = func() {}
	back, err := Unmarshal(marshal(t, cached))
	if err != nil {
		t.Fatal(err)
	}
	if got := back.(*node); !reflect.DeepEqual(got, sample()) || got.next.up != got {
		t.Errorf("got %+v", got)
	}
}

func TestEqualValuesGiveEqualBytes(t *testing.T) {
	first := marshal(t, sample())
	for range 20 {
		if !bytes.Equal(first, marshal(t, sample())) {
			t.Fatal("the bytes depend on the order of a map")
		}
	}
}

func TestRefusals(t *testing.T) {
	type stranger struct{}
	if _, err := Marshal(&node{extra: stranger{}}); err == nil || !strings.Contains(err.Error(), "stranger is not registered") {
		t.Errorf("unregistered type: %v", err)
	}
	if _, err := Identity(struct{ f func() }{}); err == nil {
		t.Error("a function was taken for plain data")
	}
	saved := marshal(t, leaf{1})
	type leaf struct{ depth, width int }
	Register(leaf{depth: 1, width: 1})
	defer Register(sample().extra)
	if _, err := Unmarshal(saved); err == nil || !strings.Contains(err.Error(), "another version") {
		t.Errorf("changed fields: %v", err)
	}
}

func TestDamagedBytesNeverPanic(t *testing.T) {
	whole := marshal(t, sample())
	for n := range whole {
		if _, err := Unmarshal(whole[:n]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(whole))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		damaged := bytes.Clone(whole)
		for range 3 {
			damaged[rapid.IntRange(0, len(whole)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "to")
		}
		if value, err := Unmarshal(damaged); err != nil && value != nil {
			t.Fatal("a value came with the error")
		}
	})
}
