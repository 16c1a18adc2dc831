package session

import (
	"slices"
	"strings"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/keep"
)

// noteSurprises tells the user what a cell's statements did that is easy to miss.
func (p *planner) noteSurprises(own []*cell.Decl) {
	for _, d := range own {
		if d.Kind != cell.Statements {
			continue
		}
		record, _ := p.folder.Record(d.ID) // there is none if the cell called os.Exit
		if !d.HasValues() {
			p.folder.Remove(d.ID)
		}
		p.noteChanges(d, record)
		for _, v := range record.Variables {
			if v.Name == "err" && v.Error != "" && !d.Reads(v.Name) {
				p.job.note("err holds an error: %s", v.Error)
			}
		}
	}
}

// noteChanges says that changing an earlier cell's variable does not last.
func (p *planner) noteChanges(d *cell.Decl, record keep.Record) {
	suspects := d.Changed()
	if len(suspects) == 0 {
		// Without an assignment, all that is known is which declaration's values changed.
		_, uses := p.scope.Inputs(d)
		for _, use := range uses {
			if slices.Contains(record.Changed, use.Decl.ID) {
				suspects = append(suspects, use.Name)
			}
		}
	}
	suspects = slices.DeleteFunc(suspects, func(name string) bool { return p.scope.Owner(name) == d })
	if len(suspects) == 0 {
		return
	}
	which, example := strings.Join(suspects, " or "), suspects[0]
	if len(suspects) > 3 {
		which, example = "an earlier cell's variable", "name"
	}
	p.job.note("A change to %s lasts until the end of this cell. To keep it, declare the variable again: %s := …", which, example)
}

// noteUndeclared explains a failure that comes from writing x = 1 for x := 1.
func (j *job) noteUndeclared(failure *Error) {
	name, undefined := strings.CutPrefix(failure.Message, "undefined: ")
	if undefined && slices.ContainsFunc(j.parsed.Decls, func(d *cell.Decl) bool { return slices.Contains(d.Changed(), name) }) {
		j.note("To make a new variable, write %s := …", name)
	}
}
