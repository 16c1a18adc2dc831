package session

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/keep"
)

// kept is what is known of the values that a declaration has computed.
type kept struct {
	keep.Record
	origin
	version   string // changes when the values may have changed
	abandoned bool   // its file cannot be read
	noted     bool   // the user knows that some of it is computed at each use
}

// origin is what a declaration's values come from, apart from files.
type origin struct {
	code, libraries string
	values          []source
}

type source struct{ name, version string }

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// planner decides, for one cell, what to restore and what to compute.
type planner struct {
	*Session
	job        *job
	executable *executable
	everywhere []*cell.Decl
	uses       map[*cell.Decl][]cell.Use
}

// inputs returns the code and the variables that running d, and its prelude, can reach.
func (p *planner) inputs(d *cell.Decl) (code []*cell.Decl, uses []cell.Use) {
	code, uses = p.scope.Inputs(d)
	for _, e := range p.prelude(d) {
		moreCode, moreUses := p.scope.Inputs(e)
		code, uses = append(code, moreCode...), append(uses, moreUses...)
	}
	return code, slices.DeleteFunc(uses, func(u cell.Use) bool { return u.Decl == d })
}

// prelude returns what runs for its effect before d is computed: before
// statements all that runs everywhere, and before a variable the older blank
// variables. Whatever could need d's own values is left out.
func (p *planner) prelude(d *cell.Decl) []*cell.Decl {
	later := func(n *cell.Decl) bool {
		if d.Kind == cell.Statements {
			return n.Kind == cell.Statements && n.ID >= d.ID
		}
		return n.Kind == cell.Statements || n.Kind == cell.Var && n.ID >= d.ID
	}
	return slices.DeleteFunc(slices.Clone(p.everywhere), func(e *cell.Decl) bool {
		blank := e.Kind == cell.Var && !e.HasValues()
		return !d.HasValues() || d.Kind == cell.Var && !blank || slices.ContainsFunc(p.scope.Needs(e), later)
	})
}

// usesOf returns the variables that d needs: those that it names, and earlier
// ones whose computation changes them, as drawing a number changes a generator.
func (p *planner) usesOf(d *cell.Decl) []cell.Use {
	if uses, ok := p.uses[d]; ok {
		return uses
	}
	_, uses := p.inputs(d)
	for _, changer := range p.changers(p.scope, p.scope.Needs(d)) {
		if changer.ID < d.ID && !slices.Contains(p.scope.Needs(changer), d) {
			uses = append(uses, cell.Use{Decl: changer, Name: changer.Names[0]})
		}
	}
	p.uses[d] = uses
	return uses
}

// changers returns the variables whose computation changes one of the declarations' values.
func (s *Session) changers(scope cell.Scope, decls []*cell.Decl) []*cell.Decl {
	var changers []*cell.Decl
	for d, k := range s.kept {
		if d.Kind == cell.Var && len(k.Changed) > 0 && scope.Owner(d.Names[0]) == d &&
			slices.ContainsFunc(decls, func(other *cell.Decl) bool { return slices.Contains(k.Changed, other.ID) }) {
			changers = append(changers, d)
		}
	}
	slices.SortFunc(changers, func(a, b *cell.Decl) int { return a.ID - b.ID })
	return changers
}

func (s *Session) withChangers(scope cell.Scope, roots []*cell.Decl) []*cell.Decl {
	for {
		needs := scope.Needs(roots...)
		more := slices.DeleteFunc(s.changers(scope, needs), func(d *cell.Decl) bool { return slices.Contains(needs, d) })
		if len(more) == 0 {
			return needs
		}
		roots = append(needs, more...)
	}
}

// order lists the roots and all the values that they need, each after its own needs.
func (p *planner) order(roots ...*cell.Decl) ([]*cell.Decl, error) {
	var order []*cell.Decl
	done := map[*cell.Decl]bool{}
	var visit func(*cell.Decl) error
	visit = func(d *cell.Decl) error {
		if _, seen := done[d]; seen {
			return nil
		}
		done[d] = false
		for _, use := range p.usesOf(d) {
			if finished, seen := done[use.Decl]; seen && !finished {
				return &cell.Problem{Cell: d.Cell(), Line: d.Line(), Message: fmt.Sprintf(
					"this uses %s, but cell %d computes %[1]s from what is declared here: give one of them a new name", use.Name, use.Decl.Cell())}
			}
			if err := visit(use.Decl); err != nil {
				return err
			}
		}
		done[d], order = true, append(order, d)
		return nil
	}
	for _, d := range roots {
		if err := visit(d); err != nil {
			return nil, err
		}
	}
	return order, nil
}

func (p *planner) originOf(d *cell.Decl) origin {
	code, _ := p.inputs(d)
	var texts, exports []string
	for _, c := range code {
		texts = append(texts, c.Text())
		for _, path := range p.executable.program.ImportsOf(c) {
			if pkg := p.module.Package(path); pkg != nil {
				exports = append(exports, pkg.Export)
			}
		}
	}
	o := origin{code: digest(texts), libraries: digest(exports)}
	for _, use := range p.usesOf(d) {
		s := source{name: use.Name}
		if k := p.kept[use.Decl]; k != nil {
			s.version = k.version
		}
		o.values = append(o.values, s)
	}
	return o
}

// stale says why d's values must be computed, or "" if the kept ones stand.
func (p *planner) stale(d *cell.Decl) string {
	k := p.kept[d]
	if k == nil {
		return "it was not finished"
	}
	now := p.originOf(d)
	if now.code != k.code {
		return "its code has changed"
	}
	if now.libraries != k.libraries {
		return "a package that it uses has changed"
	}
	for _, value := range slices.Concat(now.values, k.values) {
		if !slices.Contains(k.values, value) || !slices.Contains(now.values, value) {
			return value.name + " has changed"
		}
	}
	for _, input := range k.Inputs {
		if input.Changed(p.dir, p.getenv) {
			return input.String() + " has changed"
		}
	}
	return ""
}

// runJob brings the values that a cell needs up to date, and runs the cell.
func (s *Session) runJob(ctx context.Context, j *job, e *executable) error {
	own := slices.DeleteFunc(slices.Clone(j.parsed.Decls), func(d *cell.Decl) bool { return !runs(d) })
	if len(own) == 0 && len(s.scope.Everywhere()) == 0 {
		return nil
	}
	p := &planner{s, j, e, s.scope.Everywhere(), map[*cell.Decl][]cell.Use{}}
	order, err := p.order(p.inTurn(own)...)
	if err != nil {
		return err
	}
	if err := p.refuseToReopen(order); err != nil {
		return err
	}
	isOld := func(d *cell.Decl) bool { return d.HasValues() && !slices.Contains(own, d) }
	for i, d := range order {
		if !slices.ContainsFunc(order[i:], func(d *cell.Decl) bool { return isOld(d) && p.stale(d) != "" }) {
			break
		}
		// Each is computed in a process of its own, so that whatever else it
		// changes does not reach this cell.
		if !d.HasValues() || p.stale(d) == "" {
			continue
		}
		if isOld(d) {
			j.note("Computing %s again, because %s.", p.names(d), p.stale(d))
		}
		if err := p.run(ctx, []*cell.Decl{d}, isOld(d)); err != nil {
			return err
		}
		clear(p.uses)
	}
	err = p.run(ctx, slices.DeleteFunc(p.inTurn(own), func(d *cell.Decl) bool {
		return d.HasValues() && p.kept[d] != nil && !slices.Contains(p.everywhere, d)
	}), false)
	if err == nil {
		p.noteSurprises(own)
	}
	return err
}

// refuseToReopen fails a cell that uses a file which earlier statements left
// open for writing. Running os.Create again would empty it.
func (p *planner) refuseToReopen(decls []*cell.Decl) error {
	for _, d := range decls {
		for _, use := range p.usesOf(d) {
			if v, _ := p.description(use); v.Writing != "" && use.Decl.Kind == cell.Statements {
				return &cell.Problem{Cell: d.Cell(), Line: d.Line(), Message: fmt.Sprintf(
					"%s was writing %s, which was closed when cell %d ended: open, write and close a file in one cell", use.Name, v.Writing, use.Decl.Cell())}
			}
		}
	}
	return nil
}

// description returns what is known of a variable, if it has been computed.
func (s *Session) description(use cell.Use) (keep.Description, bool) {
	if k := s.kept[use.Decl]; k != nil {
		for _, v := range k.Variables {
			if v.Name == use.Name {
				return v, true
			}
		}
	}
	return keep.Description{}, false
}

// inTurn puts steps in the order of a Go program: variables, init functions, main.
func (p *planner) inTurn(steps []*cell.Decl) []*cell.Decl {
	var all []*cell.Decl
	for _, kind := range []cell.Kind{cell.Var, cell.Init, cell.Statements, cell.Main} {
		for _, d := range slices.Concat(p.everywhere, steps) {
			if d.Kind == kind && !slices.Contains(all, d) {
				all = append(all, d)
			}
		}
	}
	return all
}

func (p *planner) names(d *cell.Decl) string {
	names := slices.DeleteFunc(slices.Clone(d.Names), func(name string) bool { return p.scope.Owner(name) != d })
	if len(names) == 0 {
		return "the earlier " + strings.Join(d.Names, ", ")
	}
	return strings.Join(names, ", ")
}

// run starts one process that runs the steps, after restoring what they use.
func (p *planner) run(ctx context.Context, steps []*cell.Decl, quiet bool) error {
	roots := steps
	if len(steps) == 1 {
		roots = append(p.prelude(steps[0]), steps...)
	}
	plan := keep.Plan{Dir: p.folder, Uses: map[int][]int{}}
	var loads []keep.Action
	var computed []*cell.Decl
	planned := map[*cell.Decl]keep.Verb{}
	var add func(d *cell.Decl, verb keep.Verb)
	add = func(d *cell.Decl, verb keep.Verb) {
		if old, ok := planned[d]; ok && (old != keep.Load || verb == keep.Load) {
			return
		}
		planned[d] = verb
		if verb == keep.Load {
			loads = append(loads, keep.Action{Do: verb, Step: d.ID})
			return
		}
		for _, use := range p.usesOf(d) {
			add(use.Decl, p.verbFor(use, steps))
		}
		again := verb == keep.Redo || verb == keep.Repeat
		undo := again && d.Kind == cell.Statements && len(p.kept[d].Changed) > 0
		silent := quiet || again && !slices.Contains(p.everywhere, d) || !slices.Contains(steps, d) && verb == keep.Run
		plan.Actions = append(plan.Actions, keep.Action{Do: verb, Step: d.ID, Quiet: silent, Undo: undo})
		if verb == keep.Compute {
			computed = append(computed, d)
		}
	}
	for _, d := range roots {
		add(d, p.verbFor(cell.Use{Decl: d}, steps))
	}
	// Restoring comes first, while the values that others point into are untouched.
	loads = slices.DeleteFunc(loads, func(a keep.Action) bool {
		return slices.ContainsFunc(plan.Actions, func(b keep.Action) bool { return a.Step == b.Step })
	})
	plan.Actions = append(loads, plan.Actions...)
	needed, err := p.order(roots...)
	if err != nil {
		return err
	}
	for _, d := range needed {
		sources, _ := p.order(d)
		for _, source := range sources[:len(sources)-1] {
			plan.Uses[d.ID] = append(plan.Uses[d.ID], source.ID)
		}
	}
	for _, d := range computed {
		p.discard(d)
	}
	err = p.start(ctx, p.job, p.executable, plan)
	p.collect(computed)
	if p.giveUp(err) {
		return p.run(ctx, steps, quiet)
	}
	for _, d := range computed {
		if err == nil && d.Kind == cell.Statements && p.kept[d] == nil {
			const message = "os.Exit ended the cell before its variables could be kept: write return nil to end it early"
			return &Error{Cell: d.Cell(), Name: "Exit", Message: message, Traceback: []string{message}}
		}
	}
	return err
}

// verbFor chooses how a process gets a variable, or runs a step.
func (p *planner) verbFor(use cell.Use, steps []*cell.Decl) keep.Verb {
	d, k := use.Decl, p.kept[use.Decl]
	switch {
	case !d.HasValues() && d.Kind == cell.Statements:
		return keep.Observe
	case !d.HasValues():
		return keep.Run
	case slices.Contains(p.everywhere, d) && k != nil && p.stale(d) == "":
		return keep.Repeat
	case k == nil || slices.Contains(steps, d):
		return keep.Compute
	}
	v, _ := p.description(use)
	if v.Unkept == "" {
		return keep.Load
	}
	if !k.noted {
		p.job.note("%s is computed again in each cell that uses it, because %s.", v.Name, v.Unkept)
	}
	k.noted = true
	if slices.ContainsFunc(k.Variables, func(v keep.Description) bool { return v.Unkept == "" }) {
		return keep.Redo
	}
	return keep.Repeat
}

// collect takes up the records that a process left, even one that then failed.
func (p *planner) collect(computed []*cell.Decl) {
	for _, d := range computed {
		record, err := p.folder.Record(d.ID)
		if err != nil {
			continue
		}
		k := &kept{Record: record}
		p.kept[d] = k
		k.origin = p.originOf(d)
		k.version = digest(k.code, k.libraries, k.values, p.contents(d, k))
		p.acceptWrites(d, record.Written)
	}
}

// acceptWrites lets the values that d came from stand although d overwrote
// their files. Otherwise each use of d would apply its change to them once more.
func (p *planner) acceptWrites(d *cell.Decl, written []string) {
	sources, _ := p.order(d)
	for _, source := range sources {
		if k := p.kept[source]; k != nil {
			for i := range k.Inputs {
				k.Inputs[i].Accept(p.dir, written)
			}
		}
	}
}

// contents returns a text that differs when the values differ. For small ones it
// is the same when they are the same, so that running a cell of parameters
// again disturbs only what depends on those that changed.
func (p *planner) contents(d *cell.Decl, k *kept) string {
	const small = 1 << 20
	if info, err := os.Stat(p.folder.Values(d.ID)); err != nil || info.Size() > small {
		return rand.Text()
	}
	content, err := os.ReadFile(p.folder.Values(d.ID))
	if err != nil {
		return rand.Text()
	}
	if slices.ContainsFunc(k.Variables, func(v keep.Description) bool { return v.Unkept != "" }) {
		return fmt.Sprintf("%#v%s", k.Inputs, content)
	}
	return string(content)
}

// giveUp stops keeping a step's values if they could not be restored, and reports whether it did.
func (p *planner) giveUp(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	rest, ok := strings.CutPrefix(failure.Message, keep.Unloadable)
	step, reason, _ := strings.Cut(rest, " ")
	for d, k := range p.kept {
		if ok && d.ID == number(step) && !k.abandoned {
			k.abandoned, k.noted = true, false
			for i := range k.Variables {
				k.Variables[i].Unkept = "it could not be restored (" + reason + ")"
			}
			return true
		}
	}
	return false
}

func (s *Session) discard(d *cell.Decl) {
	delete(s.kept, d)
	s.folder.Remove(d.ID)
}

// discardUnneeded deletes the values that no name leads to any more.
func (s *Session) discardUnneeded() {
	unneeded := maps.Clone(s.kept)
	for _, d := range s.scope.Needs(s.scope.Decls()...) {
		delete(unneeded, d)
	}
	for d := range unneeded {
		s.discard(d)
	}
}
