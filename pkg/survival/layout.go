package survival

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
)

// Layout says how a file records who left, and when. Set one of Duration, Term
// and Start.
type Layout struct {
	// Duration is a column of how long each student was followed.
	Duration string
	// Term is the column of terms or years in a file with a row for each student
	// and term enrolled. It needs ID.
	Term string
	// Start and End are columns of dates. End is empty for those still enrolled.
	Start, End string

	// ID is the column that names the student.
	ID string
	// Status is the column that says how follow-up ended. With Term it is
	// optional, and may be a yes-or-no mark of graduation or the date of it. With
	// Start it is optional, and without it every End is a dropout.
	Status string
	// Dropout lists the values of Status that mean leaving; a yes-or-no column
	// needs none. Graduated lists those that mean finishing; unset, it is the
	// values that begin like "graduated" in English, Spanish or Portuguese. Any
	// other value means still enrolled.
	Dropout, Graduated []string

	// Until is when observation ends: a duration, a term or an ISO date. Unset, it
	// is the latest in the file. With Duration and no Status, those who lasted
	// longer are still enrolled and the rest dropped out.
	Until string
	// AbsentTerms is how many terms away, with no return, count as leaving; 0 means 2.
	AbsentTerms int
}

// The values of a cohort's status column.
const (
	StatusDropout   = "dropout"
	StatusGraduated = "graduated"
	StatusEnrolled  = "enrolled"
)

var statusNames = []string{censored: StatusEnrolled, dropout: StatusDropout, graduated: StatusGraduated}

// Cohort is one row for each student, with a duration and a status.
type Cohort struct {
	Rows *frame.Frame
	// Columns names the duration and status in Rows.
	Columns Columns
	// Others names the columns of Rows that the layout gave no part.
	Others []string
	// Account says what became of every row of the file, or of every student in a
	// file of terms.
	Account *frame.Frame
}

// followUp is what a layout makes of a frame. A NaN time leaves the row out.
type followUp struct {
	rows  *frame.Frame
	unit  string
	times []float64
	exits []exit
	// reasons says in words why each row reads as it does.
	reasons []string
	notes   []string
}

func newFollowUp(rows *frame.Frame, unit string) *followUp {
	n := rows.Len()
	return &followUp{rows: rows, unit: unit, times: make([]float64, n), exits: make([]exit, n), reasons: make([]string, n)}
}

func (f *followUp) set(i int, time float64, how exit, reason string) {
	f.times[i], f.exits[i], f.reasons[i] = time, how, reason
}

func (f *followUp) leaveOut(i int, reason string) { f.set(i, math.NaN(), censored, reason) }

const pastTheEnd = "still there when observation ended"

// Cohort reads d as the layout describes it.
func (l Layout) Cohort(d *frame.Frame) (*Cohort, error) {
	var follow func(*frame.Frame) (*followUp, error)
	switch given := len(named(l.Duration, l.Term, l.Start)); {
	case given != 1:
		return nil, fmt.Errorf("say how the file records time with exactly one of: duration (with status), term (with id), or start (with end); its columns are %s", strings.Join(d.Names(), ", "))
	case l.Term != "":
		follow = l.fromTerms
	case l.Start != "":
		follow = l.fromDates
	default:
		follow = l.fromDurations
	}
	f, err := follow(d)
	if err != nil {
		return nil, err
	}
	others, err := f.rows.Drop(named(l.Duration, l.Term, l.Start, l.End, l.ID, l.Status)...)
	if err != nil {
		return nil, err
	}
	kept, err := f.rows.Drop(named(l.Duration, l.Status)...)
	if err != nil {
		return nil, err
	}
	columns := Columns{Time: unused(kept, f.unit), Event: unused(kept, "status"), Dropout: []string{StatusDropout}, Graduated: []string{StatusGraduated}}
	codes := make([]int32, len(f.exits))
	reading := make([]string, len(f.exits))
	var followed []int
	for i, how := range f.exits {
		if codes[i], reading[i] = int32(how), "left out"; !math.IsNaN(f.times[i]) {
			followed, reading[i] = append(followed, i), statusNames[how]
		}
	}
	rows, err := kept.With(frame.Numbers(columns.Time, f.times), frame.Coded(columns.Event, codes, statusNames))
	if err != nil {
		return nil, err
	}
	account, err := frame.Table("", frame.Categories("read as", reading), frame.Categories("because", f.reasons)).Aggregate([]string{"read as", "because"})
	if err != nil {
		return nil, err
	}
	if lost := len(codes) - len(followed); lost > 0 {
		f.notes = append(f.notes, fmt.Sprintf("Left out for having no usable time or status: %d of %d.", lost, len(codes)))
	}
	account = account.Titled("How the records were read").Noted(d.Notes()...).Noted(f.notes...)
	return &Cohort{rows.Take(followed).Noted(f.notes...), columns, others.Names(), account}, nil
}

func named(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func unused(d *frame.Frame, name string) string {
	for len(frame.Match(d.Names(), name)) > 0 {
		name += " (followed)"
	}
	return name
}

var (
	graduationWords = regexp.MustCompile(`^(gradua|complet|egres|titula|formad|conclu|diploma|finaliz)`)
	// These begin alike, but describe a student who has yet to finish: graduando, concluinte, completing.
	stillFinishing = regexp.MustCompile(`(nd[oa]|nte|ing)s?$`)
)

func meansGraduated(status string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(status), " ")
	return graduationWords.MatchString(frame.Fold(status)) && !stillFinishing.MatchString(frame.Fold(first))
}

// statuses reads the Status column, and words the reason for each row.
func (l Layout) statuses(d *frame.Frame) (exits []exit, reasons []string, err error) {
	status, err := d.Col(l.Status)
	if err != nil {
		return nil, nil, err
	}
	codes, levels := status.Factor()
	columns := Columns{Event: l.Status, Dropout: l.Dropout, Graduated: l.Graduated}
	wording := make([]string, len(levels))
	for code, level := range levels {
		wording[code] = fmt.Sprintf("%s is %s", status.Name(), level)
		if len(l.Graduated) == 0 && meansGraduated(level) && len(frame.Match(l.Dropout, level)) == 0 {
			columns.Graduated = append(columns.Graduated, level)
		}
	}
	reasons = make([]string, len(codes))
	for i, code := range codes {
		if code >= 0 {
			reasons[i] = wording[code]
		}
	}
	exits, err = columns.readExits(d, l.Term == "" && len(l.Dropout) == 0)
	return exits, reasons, err
}

func (l Layout) fromDurations(d *frame.Frame) (*followUp, error) {
	times, err := durations(d, l.Duration)
	if err != nil {
		return nil, err
	}
	until, err := strconv.ParseFloat(cmp.Or(l.Until, "Inf"), 64)
	if err != nil || !(until >= 0) {
		return nil, fmt.Errorf("until is %q, but with a duration it must be a number such as 6 or 7.5", l.Until)
	}
	exits, reasons := slices.Repeat([]exit{dropout}, d.Len()), slices.Repeat([]string{"ended before observation did"}, d.Len())
	if l.Status != "" {
		if exits, reasons, err = l.statuses(d); err != nil {
			return nil, err
		}
	} else if l.Until == "" {
		return nil, errors.New("name the status column, which tells who dropped out from who is still enrolled; if there is none, set until to the duration beyond which a student counts as still enrolled")
	}
	f := newFollowUp(d, times.Name())
	for i, t := range times.Floats() {
		switch {
		case math.IsNaN(t):
			f.leaveOut(i, times.Name()+" is missing")
		case t > until:
			f.set(i, until, censored, pastTheEnd)
		case reasons[i] == "":
			f.leaveOut(i, l.Status+" is missing")
		default:
			f.set(i, t, exits[i], reasons[i])
		}
	}
	return f, nil
}
