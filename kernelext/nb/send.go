package nb

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
)

const (
	plainType    = "text/plain"
	htmlType     = "text/html"
	markdownType = "text/markdown"
	svgType      = "image/svg+xml"
)

const (
	// markerVariable holds the text with which edmlab's kernel tells a display from other standard output.
	markerVariable = "EDMLAB_DISPLAY"
	// cellVariable changes between cells that share a process.
	cellVariable = "EDMLAB_CELL"
)

// bundle is one display's content by MIME type.
type bundle = map[string]string

var screen struct {
	sync.Mutex
	gonb *gonbPipes
	last string // the id of the latest display
}

// direct reports whether the program runs outside any kernel.
func direct() bool { return os.Getenv(markerVariable) == "" && os.Getenv("GONB_PIPE") == "" }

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
	switch marker := os.Getenv(markerVariable); {
	case marker != "":
		line := Must(json.Marshal(map[string]any{"data": content, "id": id}))
		Must(fmt.Printf("%s%s\n", marker, line))
	case direct():
		Must(fmt.Println(content[plainType]))
	default:
		if screen.gonb == nil {
			screen.gonb = Must(openGoNB())
		}
		Check(screen.gonb.send(content, id))
	}
}
