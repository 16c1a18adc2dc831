package frame

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
)

type wireColumn struct {
	Name, Blank   string
	Kind          Kind
	Floats        []float64
	Codes         []int32
	Levels, Texts []string
	Share         bool
}

type wireFrame struct {
	Columns []wireColumn
	Title   string
	Notes   []string
	Summary bool
	People  []float64
	Shown   int
}

// MarshalBinary returns the whole frame, with its kinds, title and notes, for
// another edmlab process.
func (d *Frame) MarshalBinary() ([]byte, error) {
	wire := wireFrame{Title: d.title, Notes: d.notes, Summary: d.summary, Shown: d.shown}
	if d.people != nil {
		wire.People = d.people.floats
	}
	for _, c := range d.columns {
		wire.Columns = append(wire.Columns, wireColumn{c.name, c.blank, c.kind, c.floats, c.codes, c.levels, c.texts, c.share})
	}
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(wire)
	return buffer.Bytes(), err
}

// UnmarshalBinary sets d to what [Frame.MarshalBinary] returned.
func (d *Frame) UnmarshalBinary(encoded []byte) error {
	var wire wireFrame
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&wire); err != nil {
		return fmt.Errorf("damaged table: %w", err)
	}
	columns := make([]*Column, len(wire.Columns))
	for j, w := range wire.Columns {
		var c *Column
		switch w.Kind {
		case Number:
			c = Numbers(w.Name, w.Floats)
		case Date:
			c = Days(w.Name, w.Floats)
		case Text:
			c = Texts(w.Name, w.Texts)
		default:
			if slices.ContainsFunc(w.Codes, func(code int32) bool { return int(code) >= len(w.Levels) }) {
				return fmt.Errorf("damaged table: column %q has codes beyond its levels", w.Name)
			}
			c = Coded(w.Name, w.Codes, w.Levels)
		}
		c.blank, c.share = w.Blank, w.Share
		columns[j] = c
	}
	decoded, err := New(columns...)
	if err != nil {
		return fmt.Errorf("damaged table: %w", err)
	}
	decoded.title, decoded.notes, decoded.summary, decoded.shown = wire.Title, wire.Notes, wire.Summary, wire.Shown
	if wire.People != nil {
		decoded = decoded.Behind(wire.People)
	}
	*d = *decoded
	return nil
}
