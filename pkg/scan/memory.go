package scan

import (
	"context"

	"edmlab/pkg/frame"
)

// On runs the query on rows that are already in memory, so that one preparation
// serves both a frame and files. names is as in [File.Names].
func (q Query) On(d *frame.Frame, names map[string]string) (*Result, error) {
	r := &run{Query: q, ctx: context.Background(), left: make([]int, 1+len(q.Steps))}
	if err := r.prepare(); err != nil {
		return nil, err
	}
	own, err := r.namesIn(File{Names: names})
	if err != nil {
		return nil, err
	}
	columns, err := r.fromTyped(d, own)
	if err != nil {
		return nil, err
	}
	b, err := r.process(columns)
	if err == nil {
		err = r.add(b)
	}
	if err != nil {
		return nil, err
	}
	return r.result()
}
