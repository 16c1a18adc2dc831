package main

import (
	"strings"
	"testing"
)

func TestPageTakesTheFastestPeerAndKeepsOtherRows(t *testing.T) {
	result := func(name string, ours float64) comparison {
		return comparison{
			task: task{name: name, targets: map[size]float64{small: 4}}, size: small, ours: timing{Milliseconds: ours},
			peers: []peerTiming{{"slow", timing{Milliseconds: 90}}, {"quick", timing{Milliseconds: 30}}},
		}
	}
	page := "before\n" + tableMark + tableMark + "after\n"
	for _, results := range [][]comparison{{result("a", 1), result("b", 5)}, {result("a", 10)}} {
		var err error
		if page, err = withResults(page, results); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{"before\n", "| a | S |  | 10 | quick | 30 | 3× | 4×, **missed** |", "| b | S |  | 5 | quick | 30 | 6× | 4× |", "after\n"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in\n%s", want, page)
		}
	}
	if strings.Count(page, "| a | S |") != 1 {
		t.Errorf("the old row stayed:\n%s", page)
	}
}

func TestNoPeerGivesNoRatio(t *testing.T) {
	if r := (comparison{ours: timing{Milliseconds: 1}}).record(); r.Peer != "missing" || r.Ratio != nil {
		t.Errorf("got %+v", r)
	}
}
