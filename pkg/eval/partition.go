package eval

import (
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

// A Partition keeps choosing a model apart from scoring it: choose on the Folds
// of Trial, refit on Train, and score once on Test. No frame holds a grouping column.
type Partition struct {
	Sets
	Trial *frame.Frame // Train, or a stratified sample of it
	Folds *Plan        // of Trial

	grouped       *frame.Frame // Trial with its grouping column
	group, target string
}

// Folds returns folds of Clean: grouped by Group if there is one, else stratified.
func (s *Screening) Folds(folds int, seed uint64) Splitter { return foldsBy(s.Group, folds, 1, seed) }

func foldsBy(group string, folds, repeats int, seed uint64) Splitter {
	if group != "" {
		return Grouped{Column: group, Folds: folds, Repeats: repeats, Seed: seed}
	}
	return Stratified{Folds: folds, Repeats: repeats, Seed: seed}
}

// Partition holds out a quarter of Clean, with each student on one side of
// every cut. Trial has about trialRows rows, or all of Train if that is 0 or
// more than there are; sampling leaves a rare class a hundred rows if it has them.
func (s *Screening) Partition(folds, trialRows int, seed uint64) (*Partition, error) {
	if err := s.enoughOfEachClass(folds); err != nil {
		return nil, err
	}
	inputs, outer, err := prepare(s.Clean, s.target, HoldOut{Group: s.Group, Seed: seed})
	if err != nil {
		return nil, err
	}
	held := outer.Folds[0]
	trial, err := sample(s.Clean.Take(held.Train), s.target, trialRows, seed)
	if err != nil {
		return nil, err
	}
	p := &Partition{grouped: trial, group: s.Group, target: s.target}
	if p.Sets, err = held.groupedSets(inputs, s.Clean, s.target, s.Group); err != nil {
		return nil, err
	}
	if p.Trial, p.Folds, err = p.cut(folds, 1, seed); err != nil {
		return nil, fmt.Errorf("with a quarter of the rows set aside for testing, %w", err)
	}
	return p, nil
}

// enoughOfEachClass names at once every class that cannot have a student in each
// fold and in the quarter held out.
func (s *Screening) enoughOfEachClass(folds int) error {
	students, err := readGroups(s.Clean, s.target, s.Group, 2)
	if err != nil {
		return err
	}
	folds, _, err = foldCounts(folds, 1)
	if err != nil {
		return err
	}
	y := students.y
	counts := make([]int, len(y.Classes))
	for _, rows := range students.rows {
		for _, class := range slices.Compact(slices.Sorted(slices.Values(slice.Pick(y.of, rows)))) {
			counts[class]++
		}
	}
	var rare []string
	mostFolds := folds
	for class, n := range counts {
		if training := n - heldOutOf(n, defaultShare); training < folds {
			rare, mostFolds = append(rare, y.Classes[class]), min(mostFolds, training)
		}
	}
	if rare == nil {
		return nil
	}
	remedy := "merge them with another class in the file"
	if len(y.Classes)-len(rare) >= 2 {
		remedy = fmt.Sprintf("set omit to %q to leave their rows out, or %s", strings.Join(rare, ","), remedy)
	}
	if mostFolds >= 2 {
		remedy = fmt.Sprintf("set folds to %d, or %s", mostFolds, remedy)
	}
	return fmt.Errorf("too few students have the values %q of %q for %d folds and a test set: %s", rare, y.Target, folds, remedy)
}

// Repeated returns as many folds of Trial as Folds has, cut afresh for each repeat.
func (p *Partition) Repeated(repeats int, seed uint64) (*Plan, error) {
	_, plan, err := p.cut(len(p.Folds.Folds), repeats, seed)
	return plan, err
}

func (p *Partition) cut(folds, repeats int, seed uint64) (*frame.Frame, *Plan, error) {
	trial, plan, err := prepare(p.grouped, p.target, foldsBy(p.group, folds, repeats, seed))
	if err == nil {
		plan.Reserved = nil
	}
	return trial, plan, err
}

func sample(d *frame.Frame, target string, size int, seed uint64) (*frame.Frame, error) {
	const leastOfAClass = 100
	if size <= 0 || size >= d.Len() {
		return d, nil
	}
	y, err := readStrata(d, target)
	if err != nil {
		return nil, err
	}
	var kept []int
	for _, rows := range y.shuffled(seed, 0) {
		due := int(ratio(size, d.Len()) * float64(len(rows)))
		kept = append(kept, rows[:min(len(rows), max(due, leastOfAClass))]...)
	}
	slices.Sort(kept)
	return d.Take(kept), nil
}

// Fold returns the rows of one of Folds, counted from 0, for a trial too costly
// to repeat on them all.
func (p *Partition) Fold(i int) Sets { return p.Folds.Folds[i].sets(p.Trial) }

func (f Fold) sets(d *frame.Frame) Sets { return Sets{Train: d.Take(f.Train), Test: d.Take(f.Test)} }

// groupedSets cuts inputs, and finds the students by the column group of d.
func (f Fold) groupedSets(inputs, d *frame.Frame, target, group string) (Sets, error) {
	s := f.sets(inputs)
	if group == "" {
		return s, nil
	}
	students, err := readGroups(d, target, group, 1)
	numbers := make([]int32, d.Len())
	for number, rows := range students.rows {
		for _, row := range rows {
			numbers[row] = int32(number)
		}
	}
	s.Students = slice.Pick(numbers, f.Test)
	return s, err
}

// Try fits learner on Train and scores Test.
func (s Sets) Try(learner learn.Learner, target string) (*Scored, error) {
	model, err := learner.Fit(s.Train, target)
	if err != nil {
		return nil, err
	}
	return s.Score(model, target)
}

// Score scores Test with a model that was fitted on Train.
func (s Sets) Score(model learn.Model, target string) (*Scored, error) {
	scored, err := Score(model, s.Test, target)
	if err == nil {
		scored.Students = s.Students
	}
	return scored, err
}
