// Package jupyter serves a session over Jupyter's messaging protocol, version
// 5.4, and registers the kernel with Jupyter.
package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/session"
)

// Kernel holds what Serve needs.
type Kernel struct {
	Connection Connection
	Session    session.Options
	Version    string
	// Interrupts, if set, delivers the interrupts that come as signals.
	Interrupts <-chan os.Signal
}

// server is a kernel at work.
type server struct {
	*wire
	version string
	session *session.Session
	stop    func()
	answers chan *message // from the keyboard

	// Requests are read as they come, so that their times tell which were queued behind a failure.
	arrivals chan *message
	queue    []*message

	count    int            // of executions
	sources  map[int]string // of cells, by count
	failedAt time.Time      // cells that were queued before this are aborted

	mutex     sync.Mutex
	interrupt func() // ends the running cell
}

// Serve runs the kernel until it is told to shut down or the context ends.
func (k Kernel) Serve(ctx context.Context) (err error) {
	sockets, closeSockets := context.WithCancel(context.WithoutCancel(ctx))
	w, err := listen(sockets, k.Connection)
	if err != nil {
		closeSockets()
		return err
	}
	defer w.close()
	defer closeSockets()
	s := &server{
		wire: w, version: k.Version, sources: map[int]string{}, interrupt: func() {},
		answers: make(chan *message, 1), arrivals: make(chan *message, 1<<14),
	}
	if s.session, err = session.Open(k.Session); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.session.Close()) }()
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()

	go w.echoHeartbeat(sockets)
	go w.receive(sockets, w.shell, func(m *message) { s.arrivals <- m })
	go w.receive(sockets, w.control, s.handleControl)
	go w.receive(sockets, w.stdin, func(m *message) {
		select {
		case s.answers <- m:
		default:
		}
	})
	go func() {
		for range k.Interrupts {
			s.interruptCell()
		}
	}()
	w.status(nil, "starting")
	s.serve(ctx)
	return nil
}

func (s *server) serve(ctx context.Context) {
	var pause <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-pause:
			s.session.PrepareHelp(ctx)
		case m := <-s.arrivals:
			s.queue = append(s.queue, m)
		}
		for len(s.queue) > 0 && ctx.Err() == nil {
			m := s.queue[0]
			s.queue = s.queue[1:]
			s.status(m, "busy")
			s.handleShell(ctx, m)
			s.status(m, "idle")
			// Only editors name their cells. Get ready for their first Tab while the user reads.
			if cellID(m) != "" {
				pause = time.After(2 * time.Second)
			}
		}
	}
}

func (s *server) handleShell(ctx context.Context, m *message) {
	switch m.Type {
	case "execute_request":
		s.execute(ctx, m)
	case "complete_request", "inspect_request":
		s.assist(ctx, m)
	case "is_complete_request":
		var request struct{ Code string }
		_ = json.Unmarshal(m.content, &request)
		s.reply(m, completeness(request.Code))
	case "history_request":
		s.reply(m, object{"history": []any{}})
	case "comm_info_request":
		s.reply(m, object{"comms": object{}})
	case "comm_open":
		var request struct {
			ID string `json:"comm_id"`
		}
		_ = json.Unmarshal(m.content, &request)
		s.publish(m, "comm_close", object{"comm_id": request.ID, "data": object{}})
	default:
		s.handleControl(m)
	}
}

func (s *server) handleControl(m *message) {
	switch m.Type {
	case "kernel_info_request":
		s.reply(m, object{
			"protocol_version": protocolVersion, "implementation": Name, "implementation_version": s.version,
			"banner": "edmlab: Go for educational data mining. %help lists the commands.", "debugger": false,
			"help_links": []object{{"text": "Go", "url": "https://go.dev/doc/"}},
			"language_info": object{
				"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go",
				"codemirror_mode": "go", "pygments_lexer": "go",
			},
		})
	case "interrupt_request":
		s.interruptCell()
		s.reply(m, object{})
	case "shutdown_request":
		var request struct{ Restart bool }
		_ = json.Unmarshal(m.content, &request)
		s.reply(m, object{"restart": request.Restart})
		s.stop()
	}
}

func (s *server) interruptCell() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.interrupt()
}

func completeness(code string) object {
	if unfinished, depth := cell.Unfinished(code); unfinished {
		return object{"status": "incomplete", "indent": strings.Repeat("\t", depth)}
	}
	if _, err := cell.Parse(0, code); err != nil {
		return object{"status": "invalid"}
	}
	return object{"status": "complete"}
}

// assist answers Tab and Shift-Tab. The answer may wait for gopls to start,
// which must not hold up cells.
func (s *server) assist(ctx context.Context, m *message) {
	var request struct {
		Code   string
		Cursor int `json:"cursor_pos"` // in code points
	}
	_ = json.Unmarshal(m.content, &request)
	runes := []rune(request.Code)
	cursor := len(string(runes[:min(max(request.Cursor, 0), len(runes))]))
	question := s.session.Question(ctx, request.Code, cursor)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		if m.Type == "inspect_request" {
			text, data := question.Describe(ctx), object{}
			if text != "" {
				data["text/plain"] = text
			}
			s.reply(m, object{"found": text != "", "data": data, "metadata": object{}})
			return
		}
		start, choices := question.Complete(ctx)
		from, to := utf8.RuneCountInString(request.Code[:start]), utf8.RuneCountInString(request.Code[:cursor])
		matches, types := []string{}, []object{}
		for _, c := range choices {
			matches = append(matches, c.Text)
			types = append(types, object{"text": c.Text, "type": c.Kind, "signature": c.Detail, "start": from, "end": to})
		}
		s.reply(m, object{"matches": matches, "cursor_start": from, "cursor_end": to, "metadata": object{"_jupyter_types_experimental": types}})
	}()
}
