package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"edmlab/kernelext/session"
)

// transcript is a cell's output as text. What goes to standard error is put in
// [brackets], a display follows "> ", and a last expression follows "= ".
type transcript struct{ out, err strings.Builder }

func (t *transcript) Stream(name, text string) {
	if name == "stderr" {
		t.err.WriteString(text)
	} else {
		t.out.WriteString(text)
	}
}

func (t *transcript) Display(d session.Display) {
	if !strings.HasPrefix(d.ID, "progress-") { // a busy machine compiles slowly
		fmt.Fprintln(&t.out, map[bool]string{false: ">", true: "="}[d.Result], d.Data["text/plain"])
	}
}

func (t *transcript) String() string {
	text := t.out.String()
	if t.err.Len() > 0 {
		text = "[" + strings.TrimSpace(t.err.String()) + "]\n" + text
	}
	return strings.TrimSpace(text)
}

type notebook struct {
	*session.Session
	t     testing.TB
	dir   string
	count int
}

// open starts a session whose folders have spaces and accents in their names.
func open(t testing.TB, options session.Options) *notebook {
	t.Helper()
	options.Dir = filepath.Join(t.TempDir(), "año lectivo")
	if err := os.Mkdir(options.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	options.Env = append(options.Env, "GOPROXY=off")
	s, err := session.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return &notebook{Session: s, t: t, dir: options.Dir}
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "é ")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	_ = os.Setenv("GOTMPDIR", dir)
	m.Run()
}

// step is a cell and its transcript, in which … stands for any text.
type step struct{ source, want string }

var identity = regexp.MustCompile(`^// id (\w+)`)

// play runs cells, each knowing of those after it, and checks their transcripts.
// A failure ends a transcript as "Name at cell:line: message".
func (n *notebook) play(steps ...step) {
	n.t.Helper()
	cells := make([]session.Cell, len(steps))
	for i, s := range steps {
		n.count++
		cells[i] = session.Cell{Number: n.count, Source: s.source, Identity: identity.FindString(s.source)}
	}
	for i, s := range steps {
		got := n.execute(n.t.Context(), cells[i], cells[i+1:]...)
		if !regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(s.want), "…", ".*") + `$`).MatchString(got) {
			n.t.Errorf("cell %d:\n%s\n--- gave\n%.2000s\n--- want\n%s", cells[i].Number, s.source, got, s.want)
		}
	}
}

func (n *notebook) execute(ctx context.Context, c session.Cell, queued ...session.Cell) string {
	out := new(transcript)
	c.Output = out
	if failure, ok := errors.AsType[*session.Error](n.Execute(ctx, c, queued...)); ok {
		fmt.Fprintf(&out.out, "%s at %d:%d: %s", failure.Name, failure.Cell, failure.Line, failure.Message)
	}
	return out.String()
}

func (n *notebook) write(name, content string) {
	n.t.Helper()
	name = filepath.Join(n.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		n.t.Fatal(err)
	}
}
