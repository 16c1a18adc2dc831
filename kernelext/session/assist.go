package session

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/gopls"
)

// Question is a place in a cell that is being typed. Unlike the session's own,
// its methods may run while a cell does.
type Question struct {
	start  int // of the word that is being typed
	word   string
	known  []gopls.Choice // what the session can offer by itself
	server *gopls.Client  // nil where gopls cannot help
	file   string
	offset int
	help   string // what Describe says without gopls
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Question asks about a byte offset in a cell's source.
func (s *Session) Question(ctx context.Context, source string, cursor int) *Question {
	before := source[:cursor]
	q := &Question{start: len(strings.TrimRightFunc(before, isNamePart))}
	offer := func(kind string, texts []string) {
		for _, text := range texts {
			q.known = append(q.known, gopls.Choice{Text: text, Kind: kind})
		}
	}
	_, code, _ := cell.Split(before)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	switch inString := cell.OpenString(code); {
	case inString >= 0:
		q.start = inString
		offer("column", s.columns(before[inString-1] == '"'))
	case strings.HasPrefix(line, "%") && !strings.Contains(line, " "):
		q.start = cursor - len(line)
		offer("magic", commandNames)
	default:
		if !strings.HasSuffix(before[:q.start], ".") {
			offer("variable", s.scope.Keys(cell.Var, cell.Statements))
			offer("function", s.scope.Keys(cell.Func))
			offer("constant", s.scope.Keys(cell.Const))
			offer("type", s.scope.Keys(cell.Type))
			offer("module", s.scope.Keys(cell.Import))
		}
		rest := source[cursor:]
		if d := s.scope.Owner(source[q.start : len(source)-len(strings.TrimLeftFunc(rest, isNamePart))]); d != nil {
			q.help = strings.TrimSpace(d.Text())
		}
		if q.server = s.languageServer(); q.server != nil {
			q.file, q.offset = s.scope.Draft(source, cursor, func(name string, members []string) string {
				return s.module.FindNear(ctx, name, members)
			})
		}
	}
	q.word = before[q.start:]
	return q
}

// columns returns the column names of the data frames in kept values.
func (s *Session) columns(escaped bool) []string {
	names := map[string]bool{}
	for _, k := range s.kept {
		for _, v := range k.Variables {
			for _, name := range v.Columns {
				if quoted := strconv.Quote(name); escaped {
					name = quoted[1 : len(quoted)-1]
				}
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Complete returns the offset from which to replace the text before the cursor,
// and what could replace it.
func (q *Question) Complete(ctx context.Context) (start int, choices []gopls.Choice) {
	if q.server != nil {
		choices, _ = q.server.Complete(ctx, q.file, q.offset)
	}
	if len(choices) == 0 {
		choices = slices.Clone(q.known)
	}
	return q.start, slices.DeleteFunc(choices, func(c gopls.Choice) bool {
		generated := c.Kind != "column" && (hiddenName.MatchString(c.Text) || strings.Contains(c.Text, "~"))
		return generated || !strings.HasPrefix(strings.ToLower(c.Text), strings.ToLower(q.word))
	})
}

// Describe returns the documentation of what is at the cursor, or "".
func (q *Question) Describe(ctx context.Context) string {
	if q.server != nil {
		if text, _ := q.server.Describe(ctx, q.file, q.offset); text != "" {
			return text
		}
	}
	return q.help
}

// PrepareHelp has gopls load what the notebook imports, without waiting for it.
func (s *Session) PrepareHelp(ctx context.Context) {
	go s.Question(ctx, "", 0).Complete(ctx)
}

// helper is a running gopls.
type helper struct {
	client *gopls.Client
	module string // the go.mod that it started with
	stop   func()
	ended  chan struct{}
}

func (h *helper) close() {
	if h != nil {
		h.stop()
		<-h.ended
	}
}

// languageServer returns gopls, started afresh if it has died or the cells'
// modules have changed, or nil if it is not installed.
func (s *Session) languageServer() *gopls.Client {
	mod, sum, err := s.module.Standalone()
	if s.helper != nil && s.helper.module == string(mod) {
		select {
		case <-s.helper.ended:
		default:
			return s.helper.client
		}
	}
	s.helper.close()
	s.helper = nil
	path, dir := gopls.Find(), filepath.Join(s.scratch.Dir, "draft")
	if path == "" || err != nil || os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	for name, content := range map[string][]byte{"go.mod": mod, "go.sum": sum, "draft.go": []byte("package main\n")} {
		if os.WriteFile(filepath.Join(dir, name), content, 0o600) != nil {
			return nil
		}
	}
	cmd := exec.Command(path)
	cmd.Dir, cmd.Env = dir, append(s.module.Env(), "GOWORK=off", "GOPROXY=off", "PWD="+dir, "TMPDIR="+s.scratch.Dir)
	to, err := cmd.StdinPipe()
	if err != nil {
		return nil
	}
	from, err := cmd.StdoutPipe()
	if err != nil {
		return nil
	}
	ctx, stop := context.WithCancel(context.Background())
	h := &helper{gopls.NewClient(filepath.Join(dir, "draft.go"), to, from), string(mod), stop, make(chan struct{})}
	go func() {
		defer close(h.ended)
		_ = s.scratch.Run(ctx, cmd)
		_ = from.Close()
	}()
	s.helper = h
	return h.client
}
