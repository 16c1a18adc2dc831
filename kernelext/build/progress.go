package build

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// patience is how long the go command may work before the wait is explained.
const patience = 3 * time.Second

// progress reads the standard error of "go list -v", which names each module
// that is downloaded and each package that is compiled.
type progress struct {
	report   func(text string)
	started  time.Time
	compiled int
	shown    bool
	partial  []byte
	others   strings.Builder // the remaining lines
}

func (p *progress) Write(text []byte) (int, error) {
	p.partial = append(p.partial, text...)
	for {
		line, rest, whole := bytes.Cut(p.partial, []byte("\n"))
		if !whole {
			return len(text), nil
		}
		p.read(string(line))
		p.partial = rest
	}
}

func (p *progress) read(line string) {
	if module, ok := strings.CutPrefix(line, "go: downloading "); ok {
		p.show("downloading " + module)
	} else if line != "" && !strings.ContainsAny(line, " \t") {
		p.compiled++
		p.show(fmt.Sprintf("compiling package %d, only this once", p.compiled))
	} else {
		p.others.WriteString(line + "\n")
	}
}

func (p *progress) show(text string) {
	if p.report != nil && time.Since(p.started) > patience {
		p.shown = true
		p.report(text)
	}
}

func (p *progress) finish() {
	if p.shown {
		p.report(fmt.Sprintf("compiled %d packages in %.0f s", p.compiled, time.Since(p.started).Seconds()))
	}
}
