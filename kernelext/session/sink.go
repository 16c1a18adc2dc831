package session

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"edmlab/internal/record"
)

// The most that one cell may show. More would exhaust the browser or the memory.
const (
	maxText     = 8 << 20
	maxDisplays = 10_000
	maxRich     = 256 << 20 // bytes in displays
)

// sink is the one way by which a cell's output leaves the session.
type sink struct {
	mutex          sync.Mutex
	output         Output
	known          map[string]bool // the session's display ids
	capture        *os.File        // gets a copy of the text
	text, displays int
	rich           int
	full           bool // of displays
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
		if text, ok := d.Data[mime].(string); ok && k.capture != nil && d.Data[record.ProgressType] == nil {
			_, _ = k.capture.WriteString(text + "\n")
			break
		}
	}
	if d.Update = k.known[d.ID]; !d.Update {
		k.displays, k.rich = k.displays+1, k.rich+d.size()
	}
	switch {
	case k.output == nil:
	case d.Update || k.displays <= maxDisplays && k.rich <= maxRich:
		if d.ID != "" {
			k.known[d.ID], d.Result = true, false
		}
		k.output.Display(d)
	case !k.full:
		k.full = true
		k.output.Stream("stderr", fmt.Sprintf("This cell has passed %d displays or %d MB of them, and the rest are left out.\n", maxDisplays, maxRich>>20))
	}
}

func (d Display) size() (bytes int) {
	for _, content := range d.Data {
		switch content := content.(type) {
		case string:
			bytes += len(content)
		case []byte:
			bytes += len(content)
		}
	}
	return bytes
}

// progress returns a function that keeps one line of the cell's output up to date.
func (j *job) progress() func(text string) {
	id := "progress-" + rand.Text()
	return func(text string) {
		j.sink.display(Display{ID: id, Data: map[string]any{"text/plain": text, record.ProgressType: text}})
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
