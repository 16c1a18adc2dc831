package session

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"edmlab/internal/unitenv"
	"edmlab/kernelext/cell"
	"edmlab/kernelext/keep"
	"edmlab/kernelext/proc"
)

// The messages of GoNB's display protocol. Gob matches structs by field name.
type (
	displayData struct {
		Data, Metadata map[string]any
		DisplayID      string
	}
	commValue struct {
		Address string
		Request bool
		Value   any
	}
	commSubscription struct {
		Address     string
		Unsubscribe bool
	}
	inputRequest struct {
		Prompt   string
		Password bool
	}
)

var registerMessages = sync.OnceFunc(func() {
	const prefix = "github.com/janpfeifer/gonb/gonbui/protocol."
	gob.RegisterName(prefix+"CommValue", commValue{})
	gob.RegisterName(prefix+"CommSubscription", commSubscription{})
	gob.RegisterName(prefix+"InputRequest", inputRequest{})
	for _, value := range []any{map[string]any{}, []any{}, map[string]int{}, map[string]float64{}, map[string]string{}} {
		gob.Register(value)
	}
})

// start runs a program with a plan, and waits for it.
func (s *Session) start(ctx context.Context, j *job, e *executable, plan keep.Plan) error {
	cmd := exec.Command(e.path, j.args...)
	cmd.Dir = s.dir
	_ = os.Remove(s.folder.Crash())
	c, err := newConsole(ctx, j, cmd, &traceFilter{crashFile: s.folder.Crash()})
	if err != nil {
		return err
	}
	defer c.close()
	plan.Mark = c.mark
	plan.Keyboard = j.Ask != nil && slices.ContainsFunc(e.program.Decls, func(d *cell.Decl) bool {
		return d.Mentions("os", "Stdin") || d.Mentions("fmt", "Scan")
	})
	if j.Ask == nil {
		_ = c.keyboard.Close()
	}
	planFile, err := plan.Write()
	if err != nil {
		return err
	}
	displays, displayPath, displaysEnded, err := proc.Pipe(cmd, true)
	if err != nil {
		return err
	}
	defer displays.Close()
	replies, replyPath, repliesEnded, err := proc.Pipe(cmd, false)
	if err != nil {
		displaysEnded()
		return err
	}
	defer replies.Close()
	cmd.Env = append(slices.Clone(s.env), j.env(), keep.PlanVariable+"="+planFile, "GONB_PIPE="+displayPath, "GONB_PIPE_BACK="+replyPath)
	cmd.Env = append(cmd.Env, s.versions(e.program)...)

	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		c.relay(displays, replies)
	}()
	err = s.scratch.Run(ctx, cmd)
	displaysEnded()
	repliesEnded()
	select {
	case <-relayed:
	case <-time.After(time.Second): // a child that left its group still holds the pipe
		_ = displays.Close()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		crash, _ := os.ReadFile(s.folder.Crash())
		return crashError(j.Number, string(crash), exit)
	}
	return err
}

// versions tells package resume which code a program holds.
func (s *Session) versions(program *cell.Program) []string {
	var exports, texts []string
	for _, path := range slices.Sorted(slices.Values(program.Imports())) {
		if pkg := s.module.Package(path); pkg != nil {
			exports = append(exports, filepath.Base(pkg.Export))
		}
	}
	for _, d := range program.Decls {
		texts = append(texts, d.Text())
	}
	return []string{unitenv.Libraries + "=" + digest(exports), unitenv.Cells + "=" + digest(texts)}
}

// relay passes on a program's displays, each after what was printed before it.
func (c *console) relay(displays io.Reader, replies io.Writer) {
	registerMessages()
	decoder, encoder := gob.NewDecoder(displays), gob.NewEncoder(replies)
	noWidgets := sync.OnceFunc(func() {
		c.job.note("This kernel has no widget channel, so the browser will never answer. If the cell waits, interrupt it.")
	})
	for {
		var message displayData
		if err := decoder.Decode(&message); err != nil {
			if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, os.ErrClosed) {
				c.job.note("The rest of this cell's displays are lost: %v.", err)
				_, _ = io.Copy(io.Discard, displays)
			}
			return
		}
		if value, ok := message.Data["gonb/comm_value"].(commValue); ok {
			if value.Address == "#gonbui/sync" {
				_ = encoder.Encode(commValue{Address: "#gonbui/sync_ack", Value: value.Value})
			}
			continue
		}
		c.catchUp()
		if request, ok := message.Data["gonb/jupyter_input"].(inputRequest); ok {
			c.ask(request.Prompt, request.Password)
		} else if message.Data["gonb/comm_subscribe"] != nil {
			noWidgets()
		} else if !c.stdout.quiet.Load() {
			c.job.sink.display(Display{Data: message.Data, Metadata: message.Metadata, ID: message.DisplayID, Result: c.answerNext.Swap(false)})
		}
	}
}

// shell runs a command for a cell. Its failure is shown, and is not the cell's.
func (s *Session) shell(ctx context.Context, j *job, cmd *exec.Cmd) error {
	input := cmd.Stdin
	c, err := newConsole(ctx, j, cmd, nil)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Env = input, append(slices.Clone(s.env), "PWD="+cmd.Dir)
	err = s.scratch.Run(ctx, cmd)
	c.close()
	if err != nil && ctx.Err() == nil {
		j.note("%v", err)
	}
	return ctx.Err()
}
