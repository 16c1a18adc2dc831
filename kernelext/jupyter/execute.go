package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"edmlab/kernelext/session"
)

func cellID(m *message) string {
	var metadata struct {
		CellID string `json:"cellId"`
	}
	_ = json.Unmarshal(m.metadata, &metadata)
	return metadata.CellID
}

type executeRequest struct {
	Code         string
	Silent       bool
	StoreHistory bool `json:"store_history"`
	AllowStdin   bool `json:"allow_stdin"`
	StopOnError  bool `json:"stop_on_error"`
}

func readRequest(m *message) (executeRequest, error) {
	request := executeRequest{StoreHistory: true, StopOnError: true}
	err := json.Unmarshal(m.content, &request)
	return request, err
}

func (r executeRequest) counts() bool { return r.StoreHistory && !r.Silent }

// queuedCells returns the cells that wait their turn, as after Run All.
func (s *server) queuedCells() []session.Cell {
	for len(s.arrivals) > 0 {
		s.queue = append(s.queue, <-s.arrivals)
	}
	const most = 200
	var cells []session.Cell
	for _, m := range s.queue[:min(len(s.queue), most)] {
		if request, err := readRequest(m); m.Type == "execute_request" && err == nil && request.counts() {
			cells = append(cells, session.Cell{Number: s.count + len(cells) + 1, Source: request.Code, Identity: cellID(m)})
		}
	}
	return cells
}

func (s *server) execute(ctx context.Context, m *message) {
	request, err := readRequest(m)
	if err != nil {
		s.reply(m, object{"status": "error", "execution_count": s.count, "ename": "Error", "evalue": err.Error(), "traceback": []string{}})
		return
	}
	if m.arrived.Before(s.failedAt) {
		s.reply(m, object{"status": "aborted", "execution_count": s.count})
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mutex.Lock()
	s.interrupt = cancel
	s.mutex.Unlock()

	if request.counts() {
		s.count++
	}
	s.sources[s.count] = request.Code
	out := &output{server: s, request: m}
	c := session.Cell{Number: s.count, Source: request.Code, Identity: cellID(m)}
	if !request.Silent {
		c.Output = out
		s.publish(m, "execute_input", object{"code": request.Code, "execution_count": s.count})
	}
	if request.AllowStdin {
		c.Ask = out.ask
	}
	err = s.session.Execute(ctx, c, s.queuedCells()...)
	out.flush()
	failure, failed := errors.AsType[*session.Error](err)
	if !failed {
		s.reply(m, object{"execution_count": s.count, "payload": []any{}, "user_expressions": object{}})
		return
	}
	content := object{"ename": failure.Name, "evalue": failure.Message, "traceback": s.quote(failure)}
	if !request.Silent {
		s.publish(m, "error", content)
	}
	if request.StopOnError && !request.Silent {
		// A quick failure can overtake the cells that were sent along with it.
		time.Sleep(time.Until(m.arrived.Add(50 * time.Millisecond)))
		s.failedAt = time.Now()
	}
	content["status"], content["execution_count"] = "error", s.count
	s.reply(m, content)
}

// quote returns a failure's traceback with the line at fault, which may be in a
// cell that has been edited since.
func (s *server) quote(failure *session.Error) []string {
	lines := strings.Split(s.sources[failure.Cell], "\n")
	if failure.Line < 1 || failure.Line > len(lines) {
		return failure.Traceback
	}
	return append(failure.Traceback, fmt.Sprintf("%4d | %s", failure.Line, strings.TrimSpace(lines[failure.Line-1])))
}

// Text is gathered for this long, or to this size, because clients drop or
// choke on floods of small messages.
const (
	gatherTime = 40 * time.Millisecond
	gatherSize = 256 << 10
)

// output publishes what a cell shows.
type output struct {
	*server
	request *message

	lock    sync.Mutex
	name    string
	text    strings.Builder
	updates []session.Display // the latest of each
	timer   *time.Timer
}

func (o *output) Stream(name, text string) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if name != o.name || o.text.Len() >= gatherSize {
		o.send()
	}
	o.name = name
	o.text.WriteString(text)
	o.sendSoon()
}

func (o *output) Display(d session.Display) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if d.Update {
		o.updates = append(slices.DeleteFunc(o.updates, func(old session.Display) bool { return old.ID == d.ID }), d)
		o.sendSoon()
		return
	}
	o.send()
	o.show(d)
}

func (o *output) show(d session.Display) {
	kind, content := "display_data", object{"data": orEmpty(d.Data), "metadata": orEmpty(d.Metadata)}
	if d.ID != "" {
		content["transient"] = object{"display_id": d.ID}
	}
	if d.Update {
		kind = "update_display_data"
	} else if d.Result {
		kind, content["execution_count"] = "execute_result", o.count
	}
	o.publish(o.request, kind, content)
}

func orEmpty(o object) object {
	if o == nil {
		return object{}
	}
	return o
}

func (o *output) sendSoon() {
	if o.timer == nil {
		o.timer = time.AfterFunc(gatherTime, o.flush)
	}
}

func (o *output) flush() {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.send()
}

func (o *output) send() {
	if o.timer != nil {
		o.timer.Stop()
	}
	if o.text.Len() > 0 {
		o.publish(o.request, "stream", object{"name": o.name, "text": o.text.String()})
	}
	for _, d := range o.updates {
		o.show(d)
	}
	o.text.Reset()
	o.timer, o.updates = nil, nil
}

// ask gets a line from the user's keyboard.
func (o *output) ask(ctx context.Context, prompt string, password bool) (string, error) {
	o.flush()
	select {
	case <-o.answers: // a late answer to a cell that has ended
	default:
	}
	o.wire.send(o.stdin, o.request.route, o.request, "input_request", object{"prompt": prompt, "password": password})
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case m := <-o.answers:
		var answer struct{ Value string }
		err := json.Unmarshal(m.content, &answer)
		if answer.Value == "\x04" { // Ctrl-D
			err = io.EOF
		}
		return answer.Value, err
	}
}
