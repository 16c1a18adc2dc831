package course

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"edmlab/internal/record"
	"edmlab/kernelext/proc"
	"edmlab/kernelext/session"
)

// cellShare is how many endless cells use up a submission's time.
const cellShare = 4

var errTooLong = errors.New("it ran past the time limit")

// sitting runs one notebook's cells in an empty folder of their own.
type sitting struct {
	session  *session.Session
	scratch  *proc.Scratch
	deadline time.Time
	perCell  time.Duration
	cells    int
}

func sit(options session.Options, limit time.Duration) (*sitting, error) {
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	s := &sitting{scratch: scratch, deadline: time.Now().Add(limit), perCell: limit / cellShare}
	// Lessons are marked on the built-in data, whatever the teacher has installed.
	options.Dir, options.Env = scratch.Dir, []string{record.Variable + "=" + s.records(), "EDMLAB_DATA=" + scratch.Dir}
	if s.session, err = session.Open(options); err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return s, nil
}

func (s *sitting) close() error { return errors.Join(s.session.Close(), s.scratch.Close()) }

func (s *sitting) records() string { return filepath.Join(s.scratch.Dir, ".records") }

// run carries on past a cell that fails, and returns each cell's failure or nil.
func (s *sitting) run(ctx context.Context, sources []string) []error {
	failures := make([]error, len(sources))
	for next := 0; next < len(sources); next++ {
		stopped, err := s.runUntilFailure(ctx, sources[next:])
		next += stopped
		failures[next] = err
	}
	return failures
}

func (s *sitting) runUntilFailure(ctx context.Context, sources []string) (last int, _ error) {
	ctx, release := context.WithDeadline(ctx, s.deadline)
	defer release()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	clock := time.AfterFunc(s.perCell, stop)
	defer clock.Stop()
	cells := make([]session.Cell, len(sources))
	for i, source := range sources {
		s.cells++
		cells[i] = session.Cell{Number: s.cells, Source: source, Output: unseen{}, Started: func() { last = i; clock.Reset(s.perCell) }}
	}
	err := s.session.ExecuteAll(ctx, cells)
	if err != nil && ctx.Err() != nil {
		return last, errTooLong
	}
	if failure, ok := errors.AsType[*session.Error](err); ok {
		return last, errors.New(failure.Message) // its cell numbers are nobody's
	}
	return last, err
}

// mark runs the checks, and returns a mark for each of their exercises.
func (s *sitting) mark(ctx context.Context, checks []string) ([]Mark, error) {
	failures := s.run(ctx, checks)
	entries, err := record.Read(s.records())
	slices.Reverse(entries)
	var marks []Mark
	for i, check := range checks {
		for _, name := range exercisesIn(check) {
			latest := slices.IndexFunc(entries, func(e record.Entry) bool { return e.Kind == record.Mark && e.Name == name })
			switch {
			case failures[i] != nil:
				marks = append(marks, Mark{name, "The check could not finish: " + failures[i].Error()})
			case latest < 0:
				marks = append(marks, Mark{name, "The program ended before the check did."})
			default:
				marks = append(marks, Mark{name, entries[latest].Text})
			}
		}
	}
	return marks, err
}

// unseen discards what cells show.
type unseen struct{}

func (unseen) Stream(string, string)   {}
func (unseen) Display(session.Display) {}
