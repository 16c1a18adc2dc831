package prep

import (
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

func init() {
	learn.Register(&transform{}, typicalValues{}, &donors{}, &refiller{}, axes{}, indicators{}, bands{})
}

// rewriter returns the columns that replace each of the aligned inputs.
type rewriter interface {
	rewrite(inputs []*frame.Column) ([][]*frame.Column, error)
}

// transform rewrites the inputs that training saw, and keeps other columns.
type transform struct {
	schema   learn.Schema
	rewriter rewriter
}

func (t *transform) Apply(d *frame.Frame) (*frame.Frame, error) {
	inputs, notes, err := t.schema.Align(d)
	if err != nil {
		return nil, err
	}
	rewritten, err := t.rewriter.rewrite(inputs)
	if err != nil {
		return nil, err
	}
	return replace(d.Noted(notes...), t.schema, rewritten)
}

// replace puts the new columns where the schema's inputs stood in d.
func replace(d *frame.Frame, schema learn.Schema, rewritten [][]*frame.Column) (*frame.Frame, error) {
	originals, err := d.Cols(schema.Names()...)
	if err != nil {
		return nil, err
	}
	replacements := map[*frame.Column][]*frame.Column{}
	for j, c := range originals {
		replacements[c] = rewritten[j]
	}
	var columns []*frame.Column
	for _, c := range d.Columns() {
		if replacement, ok := replacements[c]; ok {
			columns = append(columns, replacement...)
		} else {
			columns = append(columns, c)
		}
	}
	out, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return out.Noted(d.Notes()...), nil
}

// fit is the Fit of every step that treats training rows like any others.
func fit(d *frame.Frame, target string, build func(*learn.Training) (rewriter, error)) (*frame.Frame, learn.Transform, error) {
	training, err := learn.Prepare(d, target)
	if err != nil {
		return nil, nil, err
	}
	r, err := build(training)
	if err != nil {
		return nil, nil, err
	}
	t := &transform{training.Schema, r}
	train, err := t.Apply(d)
	if err != nil {
		return nil, nil, err
	}
	return train, t, nil
}

// each rewrites the inputs one for one.
func each(inputs []*frame.Column, rewrite func(j int, c *frame.Column) *frame.Column) [][]*frame.Column {
	rewritten := make([][]*frame.Column, len(inputs))
	for j, c := range inputs {
		rewritten[j] = []*frame.Column{rewrite(j, c)}
	}
	return rewritten
}
