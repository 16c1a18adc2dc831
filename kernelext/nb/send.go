package nb

import (
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"edmlab/internal/record"
)

const (
	plainType    = "text/plain"
	htmlType     = "text/html"
	markdownType = "text/markdown"
	svgType      = "image/svg+xml"
)

// bundle is one display's content by MIME type.
type bundle = map[string]string

var screen struct {
	sync.Mutex
	pipes *gonbPipes
	last  string // the id of the latest display
}

// direct reports whether the program runs outside any kernel.
func direct() bool { return os.Getenv("GONB_PIPE") == "" }

func lastDisplay() string {
	screen.Lock()
	defer screen.Unlock()
	return screen.last
}

// send shows content. An id that has been used before replaces that display.
func send(content bundle, id string) {
	screen.Lock()
	defer screen.Unlock()
	screen.last = id
	if direct() {
		Must(fmt.Println(content[plainType]))
		return
	}
	if screen.pipes == nil {
		screen.pipes = Must(openGoNB())
	}
	Check(screen.pipes.send(content, id))
}

// Progress returns a function for long work to call as it goes, from any
// goroutine. It draws a bar in Jupyter, and on the terminal under `edmlab run`.
func Progress(label string) func(done, total int) {
	id := fmt.Sprint("progress-", rand.Uint64()) // crypto/rand would add 30 packages to every link
	var lock sync.Mutex
	var drawn time.Time
	return func(done, total int) {
		lock.Lock()
		defer lock.Unlock()
		if direct() || done < total && time.Since(drawn) < 200*time.Millisecond {
			return
		}
		drawn = time.Now()
		text := fmt.Sprintf("%s: %d of %d", label, done, total)
		bar := fmt.Sprintf(`<label><progress value="%d" max="%d"></progress> %s</label>`, done, total, html.EscapeString(text))
		send(bundle{htmlType: bar, plainType: text, record.ProgressType: text}, id)
	}
}
