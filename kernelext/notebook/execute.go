package notebook

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"edmlab/internal/record"
	"edmlab/kernelext/session"
)

// Progress says how far a run has come.
type Progress struct {
	Cell, Cells int    // the code cell now running, from 1, and how many there are
	Detail      string // from nb.Progress
}

// Options says how to execute a notebook.
type Options struct {
	Session  session.Options
	LeaveOut string          // cells with this tag are neither run nor kept
	Skip     func(Cell) bool // chooses cells for session.Cell.Skip; may be nil
	Progress func(Progress)  // may be nil
}

// Execute runs the code cells in order and returns a copy of the notebook that
// holds their outputs. If a cell fails, the copy ends with that cell, and the
// error names it by its place in n, from 1.
func (n *Notebook) Execute(ctx context.Context, options Options) (*Notebook, error) {
	executed := &Notebook{Metadata: n.Metadata, Cells: make([]Cell, 0, len(n.Cells))}
	run := &execution{displays: map[string][]*output{}, report: options.Progress}
	var cells []session.Cell
	for i, cell := range n.Cells {
		if options.LeaveOut != "" && cell.Tagged(options.LeaveOut) {
			continue
		}
		cell.Outputs, cell.Count = nil, nil
		if cell.Type == Code && strings.TrimSpace(string(cell.Source)) != "" {
			sink := &sink{execution: run, index: len(executed.Cells), count: len(cells) + 1}
			run.sinks = append(run.sinks, sink)
			cell.Count = []byte(strconv.Itoa(sink.count))
			cells = append(cells, session.Cell{Number: i + 1, Source: string(cell.Source), Output: sink, Started: sink.start,
				Skip: options.Skip != nil && options.Skip(cell)})
		}
		executed.Cells = append(executed.Cells, cell)
	}
	s, err := session.Open(options.Session)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	err = s.ExecuteAll(ctx, cells)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, sink := range run.sinks {
		for _, out := range sink.outputs {
			out.Text = Text(out.text.String())
			executed.Cells[sink.index].Outputs = append(executed.Cells[sink.index].Outputs, out.Output)
		}
	}
	if err != nil {
		executed.Cells = executed.Cells[:run.running.index+1]
		return executed, n.explain(err, run.running)
	}
	return executed, nil
}

// explain puts the place of a failure first, then the line itself and any further faults.
func (n *Notebook) explain(err error, failed *sink) error {
	failure, ok := errors.AsType[*session.Error](err)
	if !ok || failure.Cell < 1 || failure.Cell > len(n.Cells) {
		return err
	}
	place, quote, more := fmt.Sprintf("cell %d", failure.Cell), failed.complaint(), ""
	if failure.Name == "Panic" || failure.Name == "CompileError" {
		for _, line := range failure.Traceback[min(1, len(failure.Traceback)):] {
			more += "\n" + line
		}
	}
	if lines := strings.Split(string(n.Cells[failure.Cell-1].Source), "\n"); failure.Line >= 1 && failure.Line <= len(lines) {
		place += fmt.Sprintf(", line %d", failure.Line)
		quote = fmt.Sprintf("\n%4d | %s", failure.Line, strings.TrimSpace(lines[failure.Line-1]))
	}
	return fmt.Errorf("%s: %s%s%s", place, failure.Message, quote, more)
}

// execution gathers the outputs of all cells, since one cell may update another's display.
type execution struct {
	lock     sync.Mutex
	sinks    []*sink
	running  *sink
	displays map[string][]*output
	report   func(Progress)
}

type output struct {
	Output
	text strings.Builder
}

// sink receives one cell's outputs.
type sink struct {
	*execution
	index, count int
	outputs      []*output
}

func (s *sink) start() {
	s.running = s
	s.progress("")
}

func (s *sink) progress(detail string) {
	if s.report != nil {
		s.report(Progress{s.count, len(s.sinks), detail})
	}
}

func (s *sink) Stream(name, text string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.outputs) == 0 || s.outputs[len(s.outputs)-1].Stream != name {
		s.outputs = append(s.outputs, &output{Output: Output{Type: "stream", Stream: name}})
	}
	s.outputs[len(s.outputs)-1].text.WriteString(text)
}

func (s *sink) Display(display session.Display) {
	s.lock.Lock()
	defer s.lock.Unlock()
	data := map[string]Text{}
	for mime, content := range display.Data {
		switch content := content.(type) {
		case string:
			data[mime] = Text(content)
		case []byte:
			data[mime] = Text(base64.StdEncoding.EncodeToString(content))
		}
	}
	if detail, ok := data[record.ProgressType]; ok {
		s.progress(string(detail))
		return
	}
	if len(data) == 0 {
		return
	}
	shown := Output{Type: "display_data", Data: data, Metadata: orEmpty(display.Metadata)}
	if display.Update {
		for _, earlier := range s.displays[display.ID] {
			earlier.Output = shown
		}
		return
	}
	s.outputs = append(s.outputs, &output{Output: shown})
	if display.ID != "" {
		s.displays[display.ID] = append(s.displays[display.ID], s.outputs[len(s.outputs)-1])
	}
}

// complaint returns the end of what the cell wrote to standard error.
func (s *sink) complaint() string {
	const mostLines = 20
	for _, out := range slices.Backward(s.outputs) {
		if out.Stream == "stderr" {
			lines := strings.Split(strings.TrimSpace(out.text.String()), "\n")
			return "\n" + strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
		}
	}
	return ""
}
