package eval

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/pkg/frame"
)

const (
	defaultFolds = 5
	defaultShare = 0.25   // of the rows, to hold out
	mostFits     = 10_000 // bounds folds × repeats
)

// A Fold lists, in the frame's order, the rows to fit on and the rows to score.
type Fold struct {
	Train, Test []int
	Repeat      int // counted from 0; no row is scored twice in one repeat
}

// A Plan is a list of folds. A Plan made by hand is a Splitter too.
type Plan struct {
	Folds    []Fold
	Reserved []string // columns that made the folds and are kept from the models
	Name     string   // such as "5 stratified folds"
}

// A Splitter cuts a frame into folds for learning target.
type Splitter interface {
	Split(d *frame.Frame, target string) (*Plan, error)
}

// Split returns p itself, once it has checked that every fold lies within d and
// scores no row that it trains on.
func (p *Plan) Split(d *frame.Frame, _ string) (*Plan, error) {
	if len(p.Folds) == 0 {
		return nil, fmt.Errorf("the plan has no folds")
	}
	trainedIn := make([]int, d.Len())
	for i, fold := range p.Folds {
		if len(fold.Train) == 0 || len(fold.Test) == 0 {
			return nil, fmt.Errorf("fold %d needs both training and test rows", i+1)
		}
		for at, row := range slices.Concat(fold.Train, fold.Test) {
			switch {
			case row < 0 || row >= d.Len():
				return nil, fmt.Errorf("fold %d names row %d, and the data have %d rows", i+1, row+1, d.Len())
			case at < len(fold.Train):
				trainedIn[row] = i + 1
			case trainedIn[row] == i+1:
				return nil, fmt.Errorf("fold %d both trains on row %d and scores it", i+1, row+1)
			}
		}
	}
	return p, nil
}

// Stratified deals each class evenly over the folds. A number target is dealt
// at random.
type Stratified struct {
	Folds   int // 0 means 5
	Repeats int // 0 means 1
	Seed    uint64
}

// Split makes the folds. A class with fewer rows than folds is an error.
func (s Stratified) Split(d *frame.Frame, target string) (*Plan, error) {
	folds, repeats, err := foldCounts(s.Folds, s.Repeats)
	if err != nil {
		return nil, err
	}
	y, err := readStrata(d, target)
	if err != nil {
		return nil, err
	}
	if err := y.fill(folds); err != nil {
		return nil, err
	}
	plan := &Plan{Name: planName(folds, repeats, "stratified folds")}
	for repeat := range repeats {
		foldOf, dealt := make([]int, d.Len()), 0
		for _, rows := range y.shuffled(s.Seed, repeat) {
			for _, row := range rows {
				foldOf[row] = dealt % folds
				dealt++
			}
		}
		plan.add(foldOf, folds, repeat)
	}
	return plan, nil
}

// Grouped keeps all the rows of a group, such as a student or a school, in one
// fold, and spreads the classes as evenly as the groups allow. A row with no
// group is a group by itself. The models do not see Column.
type Grouped struct {
	Column  string
	Folds   int // 0 means 5
	Repeats int // 0 means 1
	Seed    uint64
}

// Split makes the folds. A class with fewer rows than folds is an error.
func (g Grouped) Split(d *frame.Frame, target string) (*Plan, error) {
	folds, repeats, err := foldCounts(g.Folds, g.Repeats)
	if err != nil {
		return nil, err
	}
	if g.Column == "" {
		return nil, fmt.Errorf("grouped folds need the name of the column to group by")
	}
	shares := slices.Repeat([]float64{1 / float64(folds)}, folds)
	groups, err := readGroups(d, target, g.Column, folds)
	if err != nil {
		return nil, err
	}
	if err := groups.y.fill(folds); err != nil {
		return nil, err
	}
	plan := &Plan{Reserved: []string{groups.name}, Name: planName(folds, repeats, "folds grouped by "+groups.name)}
	for repeat := range repeats {
		plan.add(groups.deal(shares, g.Seed, repeat), folds, repeat)
	}
	return plan, nil
}

// ByTime scores each of the latest periods with a model fitted on the periods
// before it. Numbers and dates run in order of value, and labels in the order of
// their levels. The models see neither Column nor Group.
type ByTime struct {
	Column string
	Folds  int    // periods to score; 0 means the latest alone
	Group  string // if set, a group that is being scored is left out of training
}

// Split makes the folds, earliest first.
func (t ByTime) Split(d *frame.Frame, target string) (*Plan, error) {
	column, err := d.Col(t.Column)
	if err != nil {
		return nil, err
	}
	period, labels := column.Factor()
	if row := slices.Index(period, -1); row >= 0 {
		return nil, fmt.Errorf("row %d has no %q, so it cannot be placed in time: fill it in or leave the row out", row+1, column.Name())
	}
	present := slices.Compact(slices.Sorted(slices.Values(period)))
	folds := cmp.Or(t.Folds, 1)
	if folds < 0 || folds >= len(present) {
		return nil, fmt.Errorf("%q has %d periods, too few to score %d and train on an earlier one", column.Name(), len(present), folds)
	}
	plan := &Plan{Reserved: []string{column.Name()}, Name: fmt.Sprintf("the latest %d of %d periods of %s", folds, len(present), column.Name())}
	groups, err := readGroups(d, target, t.Group, 2)
	if err != nil {
		return nil, err
	}
	if t.Group != "" {
		plan.Reserved = append(plan.Reserved, groups.name)
		plan.Name += ", no " + groups.name + " on both sides"
	}
	for _, now := range present[len(present)-folds:] {
		var fold Fold
		for _, rows := range groups.rows {
			scored := slices.ContainsFunc(rows, func(row int) bool { return period[row] == now })
			for _, row := range rows {
				if period[row] == now {
					fold.Test = append(fold.Test, row)
				} else if period[row] < now && !scored {
					fold.Train = append(fold.Train, row)
				}
			}
		}
		if len(fold.Train) == 0 {
			return nil, fmt.Errorf("every %q seen before %s appears again then, which leaves nothing to train on", groups.name, labels[now])
		}
		slices.Sort(fold.Train)
		slices.Sort(fold.Test)
		plan.Folds = append(plan.Folds, fold)
	}
	return plan, nil
}

// HoldOut sets aside a stratified share of the rows, once.
type HoldOut struct {
	Share float64 // of the rows to score; 0 means 0.25
	Group string  // if set, a group's rows stay on one side, and the models do not see the column
	Seed  uint64
}

// Split makes the one fold. Without groups, every class is on both sides.
func (h HoldOut) Split(d *frame.Frame, target string) (*Plan, error) {
	share := cmp.Or(h.Share, defaultShare)
	if !(share > 0 && share < 1) {
		return nil, fmt.Errorf("the share to hold out is %g, and must lie between 0 and 1", share)
	}
	groups, err := readGroups(d, target, h.Group, 2)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Name: fmt.Sprintf("%.3g%% of the rows held out", 100*share)}
	side := make([]int, d.Len())
	if h.Group != "" {
		plan.Reserved, plan.Name = []string{groups.name}, plan.Name+", grouped by "+groups.name
		side = groups.deal([]float64{share, 1 - share}, h.Seed, 0)
	} else {
		if err := groups.y.need(2, "a training and a test set", "merge it with another class"); err != nil {
			return nil, err
		}
		for _, rows := range groups.y.shuffled(h.Seed, 0) {
			for _, row := range rows[heldOutOf(len(rows), share):] {
				side[row] = 1
			}
		}
	}
	plan.add(side, 1, 0)
	return plan, nil
}

func heldOutOf(n int, share float64) int { return max(1, min(n-1, int(math.Round(share*float64(n))))) }

// Sets are the two sides of a split.
type Sets struct {
	Train, Test *frame.Frame
	Students    []int32 // of the rows of Test, as in [Scored]
}

// Sets returns the training and test rows as frames, without Group.
func (h HoldOut) Sets(d *frame.Frame, target string) (Sets, error) {
	inputs, plan, err := prepare(d, target, h)
	if err != nil {
		return Sets{}, err
	}
	return plan.Folds[0].groupedSets(inputs, d, target, h.Group)
}

// prepare returns the folds and the columns of d that a model may see.
func prepare(d *frame.Frame, target string, split Splitter, hidden ...string) (*frame.Frame, *Plan, error) {
	if split == nil {
		split = Stratified{}
	}
	plan, err := split.Split(d, target)
	if err != nil {
		return nil, nil, err
	}
	inputs, err := d.Drop(slices.Concat(plan.Reserved, hidden)...)
	return inputs, plan, err
}

func (p *Plan) add(foldOf []int, folds, repeat int) {
	for number := range folds {
		fold := Fold{Repeat: repeat}
		for row, in := range foldOf {
			if in == number {
				fold.Test = append(fold.Test, row)
			} else {
				fold.Train = append(fold.Train, row)
			}
		}
		p.Folds = append(p.Folds, fold)
	}
}

// testToTrain is the ratio that the corrected t-test needs.
func (p *Plan) testToTrain() float64 {
	var test, train int
	for _, fold := range p.Folds {
		test, train = test+len(fold.Test), train+len(fold.Train)
	}
	return float64(test) / float64(train)
}

func foldCounts(folds, repeats int) (int, int, error) {
	folds, repeats = cmp.Or(folds, defaultFolds), cmp.Or(repeats, 1)
	if folds < 2 || repeats < 1 || folds > mostFits/repeats {
		return 0, 0, fmt.Errorf("%d folds and %d repeats will not do: use 2 or more folds, 1 or more repeats and at most %d fits", folds, repeats, mostFits)
	}
	return folds, repeats, nil
}

func planName(folds, repeats int, kind string) string {
	if repeats > 1 {
		return fmt.Sprintf("%d repeats of %d %s", repeats, folds, kind)
	}
	return fmt.Sprintf("%d %s", folds, kind)
}

func shuffle[T any](values []T, random *rand.Rand) {
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
}

func (p *Plan) sameFolds(other *Plan) bool {
	return slices.EqualFunc(p.Folds, other.Folds, func(a, b Fold) bool { return slices.Equal(a.Test, b.Test) })
}
