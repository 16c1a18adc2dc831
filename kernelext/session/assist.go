package session

import (
	"cmp"
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"edmlab/kernelext/build"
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
	name   string // the whole word at the cursor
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
		// In a formula, a name starts after an operator.
		q.start = inString
		if sign := strings.LastIndexAny(before[inString:], "~+"); sign >= 0 && strings.Contains(before[inString:], "~") {
			q.start = cursor - len(strings.TrimLeft(before[inString+sign+1:], " "))
		}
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
			if q.start < cursor {
				offer("module", s.module.Names(ctx))
			}
		}
		q.name = source[q.start : len(source)-len(strings.TrimLeftFunc(source[cursor:], isNamePart))]
		if d := s.scope.Owner(q.name); d != nil {
			q.help = strings.TrimSpace(d.Text())
		}
		if q.server = s.languageServer(); q.server != nil {
			q.file, q.offset = s.scope.Draft(source, cursor, s.helper.imported, func(name string, members []string) string {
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
	seen := map[string]bool{}
	return q.start, slices.DeleteFunc(append(choices, q.known...), func(c gopls.Choice) bool {
		defer func() { seen[c.Text] = true }()
		generated := c.Kind != "column" && (hiddenName.MatchString(c.Text) || strings.Contains(c.Text, "~"))
		return generated || seen[c.Text] || !strings.HasPrefix(strings.ToLower(c.Text), strings.ToLower(q.word))
	})
}

// Describe returns the documentation of what is at the cursor, or "".
func (q *Question) Describe(ctx context.Context) string {
	if q.server == nil {
		return q.help
	}
	if q.name != "" {
		if text, _ := q.server.Describe(ctx, q.file, q.offset); text != "" {
			return text
		}
	}
	text, _ := q.server.DescribeCall(ctx, q.file, q.offset)
	return cmp.Or(text, q.help)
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

	imported map[string]bool // by any draft so far
}

// usualImports are loaded from the start, so that their first completion is quick.
var usualImports = []string{"fmt", "math", "os", "slices", "strings", cell.ShowPackage, "edmlab/pkg/chart", "edmlab/pkg/frame"}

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
	cmd.Dir, cmd.Env = dir, append(s.module.Env(), "GOWORK=off", "GOPROXY=off", "GOFLAGS=-tags="+build.Tag, "PWD="+dir, "TMPDIR="+s.scratch.Dir)
	to, err := cmd.StdinPipe()
	if err != nil {
		return nil
	}
	from, err := cmd.StdoutPipe()
	if err != nil {
		return nil
	}
	ctx, stop := context.WithCancel(context.Background())
	h := &helper{gopls.NewClient(filepath.Join(dir, "draft.go"), to, from), string(mod), stop, make(chan struct{}), map[string]bool{}}
	for _, path := range usualImports {
		h.imported[path] = true
	}
	go func() {
		defer close(h.ended)
		_ = s.scratch.Run(ctx, cmd)
		_ = from.Close()
	}()
	s.helper = h
	return h.client
}
