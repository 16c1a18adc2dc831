package tree_test

import (
	"strings"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

func TestARareLevelIsNotNamedBesideCommonOnes(t *testing.T) {
	rows := frame.Rows("job", "result")
	rows.Add("astronaut", "fail")
	for range 20 {
		rows.Add("builder", "fail")
		rows.Add("clerk", "pass")
	}
	m := learntest.Must(tree.CART{}.Grow(rows.Table(""), "result"))
	for _, shown := range []map[string]string{learntest.Must(m.Plot().Display(5)), learntest.Must(m.Rules().Display(5))} {
		if text := shown["text/plain"]; strings.Contains(text, "astronaut") || !strings.Contains(text, "builder or a rare value") {
			t.Error(text)
		}
	}
}
