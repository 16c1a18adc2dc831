package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"edmlab/kernelext/keep"
)

// The session writes these into a process's own streams. When one comes out,
// so has everything that the process wrote before.
const (
	caughtUp keep.Signal = 'c'
	ended    keep.Signal = 'e'
)

// console is the standard streams of one process.
type console struct {
	ctx            context.Context
	cancel         func()
	job            *job
	mark           string
	stdout, stderr stream
	stdin          *os.File
	keyboard       *os.File
	answerNext     atomic.Bool
	asking         atomic.Bool
	answered       atomic.Int64
	busy           sync.WaitGroup
}

type stream struct {
	name           string
	reader, writer *os.File
	quiet          atomic.Bool
	reached        chan struct{}
	traces         *traceFilter // may be nil
}

func newConsole(ctx context.Context, j *job, cmd *exec.Cmd, traces *traceFilter) (*console, error) {
	c := &console{job: j, mark: "\x00" + rand.Text()}
	c.stdout.name, c.stderr.name = "stdout", "stderr"
	c.stderr.traces = traces
	var errs [3]error
	c.stdin, c.keyboard, errs[0] = os.Pipe()
	c.stdout.reader, c.stdout.writer, errs[1] = os.Pipe()
	c.stderr.reader, c.stderr.writer, errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		c.closeFiles()
		return nil, err
	}
	c.ctx, c.cancel = context.WithCancel(ctx)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.stdin, c.stdout.writer, c.stderr.writer
	for _, s := range c.streams() {
		s.reached = make(chan struct{}, 1)
		c.busy.Go(func() { c.pump(s) })
	}
	return c, nil
}

func (c *console) streams() []*stream { return []*stream{&c.stdout, &c.stderr} }

// catchUp waits until all that the process has printed has been passed on.
func (c *console) catchUp() {
	for _, s := range c.streams() {
		if _, err := s.writer.WriteString(c.mark + string(caughtUp)); err == nil {
			<-s.reached
		}
	}
}

func (c *console) close() {
	c.cancel()
	for _, s := range c.streams() {
		_, _ = s.writer.WriteString(c.mark + string(ended))
	}
	c.busy.Wait()
	c.closeFiles()
}

func (c *console) closeFiles() {
	for _, file := range []*os.File{c.stdin, c.keyboard, c.stdout.reader, c.stdout.writer, c.stderr.reader, c.stderr.writer} {
		_ = file.Close()
	}
}

// pump passes on a stream's text and obeys its signals.
func (c *console) pump(s *stream) {
	defer close(s.reached)
	mark := []byte(c.mark)
	show := func(text []byte) {
		if len(text) > 0 && !s.quiet.Load() {
			c.job.sink.stream(s.name, string(text))
		}
	}
	emit := show
	if s.traces != nil {
		emit = func(text []byte) { show(s.traces.pass(text)) }
		defer func() { show(s.traces.rest()) }()
	}
	buffer := make([]byte, 64<<10)
	for held := 0; ; {
		n, err := s.reader.Read(buffer[held:])
		if err != nil {
			return
		}
		text := buffer[:held+n]
		for {
			before, after, _ := bytes.Cut(text, mark)
			if len(after) == 0 {
				break
			}
			emit(before)
			if after[0] == ended {
				return
			}
			c.obey(s, after[0])
			text = after[1:]
		}
		whole := wholeText(text, mark)
		emit(text[:whole])
		held = copy(buffer, text[whole:])
	}
}

// wholeText returns the length of text without an unfinished signal or character at its end.
func wholeText(text, mark []byte) int {
	for i := max(0, len(text)-len(mark)); i < len(text); i++ {
		if bytes.HasPrefix(mark, text[i:]) || !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

func (c *console) obey(s *stream, signal keep.Signal) {
	switch signal {
	case caughtUp:
		s.reached <- struct{}{}
	case keep.Quiet, keep.Loud:
		s.quiet.Store(signal == keep.Quiet)
	case keep.Answer:
		c.answerNext.Store(!s.quiet.Load())
	case keep.WantsLine:
		// The signal repeats, and one may have been on its way when the last line was typed.
		if time.Since(time.UnixMilli(c.answered.Load())) > 150*time.Millisecond {
			c.ask("", false)
		}
	}
}

// ask has the user type a line for the process, unless one is already being typed.
func (c *console) ask(prompt string, password bool) {
	if c.job.Ask == nil || c.asking.Swap(true) {
		return
	}
	c.busy.Go(func() {
		line, err := c.job.Ask(c.ctx, prompt, password)
		c.answered.Store(time.Now().UnixMilli())
		c.asking.Store(false)
		if err != nil {
			_ = c.keyboard.Close()
			return
		}
		go func() { _, _ = io.WriteString(c.keyboard, line+"\n") }()
	})
}
