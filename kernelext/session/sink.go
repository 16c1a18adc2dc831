package session

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

// The most that one cell may show. More would exhaust the browser or the memory.
const (
	maxText     = 8 << 20
	maxDisplays = 10_000
)

// sink is the one way by which a cell's output leaves the session.
type sink struct {
	mutex          sync.Mutex
	output         Output
	known          map[string]bool // the session's display ids
	capture        *os.File        // gets a copy of the text
	text, displays int
}

func (k *sink) stream(name, text string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.capture != nil {
		_, _ = k.capture.WriteString(text)
	}
	room := maxText - k.text
	k.text += len(text)
	if k.output == nil || room < 0 {
		return
	}
	k.output.Stream(name, strings.ToValidUTF8(text[:min(len(text), room)], "\uFFFD"))
	if len(text) > room {
		k.output.Stream("stderr", fmt.Sprintf("\nThis cell has printed more than %d MB, and the rest is left out. %%capture FILE saves all of it.\n", maxText>>20))
	}
}

func (k *sink) display(d Display) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, mime := range []string{"text/plain", "text/markdown", "text/html"} {
		if text, ok := d.Data[mime].(string); ok && k.capture != nil {
			_, _ = k.capture.WriteString(text + "\n")
			break
		}
	}
	if d.Update = k.known[d.ID]; !d.Update {
		k.displays++
	}
	switch {
	case k.output == nil:
	case d.Update || k.displays <= maxDisplays:
		if d.ID != "" {
			k.known[d.ID], d.Result = true, false
		}
		k.output.Display(d)
	case k.displays == maxDisplays+1:
		k.output.Stream("stderr", fmt.Sprintf("This cell has made more than %d displays, and the rest are left out.\n", maxDisplays))
	}
}

// note tells the user something on the kernel's behalf.
func (j *job) note(format string, args ...any) {
	j.sink.stream("stderr", fmt.Sprintf(format, args...)+"\n")
}

func (j *job) print(format string, args ...any) {
	j.sink.stream("stdout", fmt.Sprintf(format, args...)+"\n")
}

func (j *job) finish(started time.Time) {
	if j.timed {
		j.print("Wall time: %v", time.Since(started).Round(time.Millisecond))
	}
	if j.sink.capture != nil {
		_ = j.sink.capture.Close()
	}
}
