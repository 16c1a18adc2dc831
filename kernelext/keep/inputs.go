package keep

import (
	"hash/crc64"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"edmlab/internal/unitenv"
)

// Input is something outside the program that a step looked at.
type Input struct {
	Kind  InputKind
	Name  string // a relative path starts at the cell's working directory
	Stamp string
}

// InputKind says how a step looked.
type InputKind int

const (
	Environment InputKind = iota
	Status                // of a file: whether it exists, its size and its time
	Content               // of a file or a folder
)

// Changed reports whether the step would now see something else.
func (in Input) Changed(dir string, getenv func(string) string) bool {
	if in.Kind == Environment {
		return getenv(in.Name) != in.Stamp
	}
	return stampFile(resolve(dir, in.Name), in.Kind) != in.Stamp
}

// String names the input for a message.
func (in Input) String() string {
	switch {
	case in.Kind == Environment:
		return "$" + in.Name
	case in.Name == ".":
		return "the working folder"
	}
	return in.Name
}

// Accept makes the input stand for the file as it is now, if it is one of those named.
func (in *Input) Accept(dir string, names []string) {
	path := resolve(dir, in.Name)
	if in.Kind != Environment && slices.ContainsFunc(names, func(name string) bool { return resolve(dir, name) == path }) {
		in.Stamp = stampFile(path, in.Kind)
	}
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Files up to this size are compared by content, because an edit may keep both
// size and time, and saving a file unchanged should not cost a model.
const hashedSize = 1 << 20

func stampFile(name string, kind InputKind) string {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "absent"
	case info.IsDir() && kind == Content:
		entries, _ := os.ReadDir(name)
		var names strings.Builder
		for _, entry := range entries {
			names.WriteString("/" + entry.Name())
		}
		return "folder" + names.String()
	case !info.Mode().IsRegular():
		return info.Mode().Type().String()
	case kind == Content && info.Size() <= hashedSize:
		if file, err := os.Open(name); err == nil {
			defer file.Close()
			sum := crc64.New(crc64.MakeTable(crc64.ECMA))
			_, _ = io.Copy(sum, file)
			return strconv.FormatUint(sum.Sum64(), 16)
		}
	}
	return strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10) + " " + identity(info)
}

// Logger is what package os tells of every file and variable that is looked at,
// which is how "go test" knows when a cached result is stale. The same hook sees
// files that are read deep inside libraries.
type Logger interface {
	Getenv(key string)
	Stat(file string)
	Open(file string)
	Chdir(dir string)
}

// watcher gathers the inputs of one step at a time.
type watcher struct {
	mutex   sync.Mutex
	files   map[string]Input  // nil between steps
	env     map[string]Input  //
	written map[string]string // the status of files when they were opened, perhaps to be written
	moved   bool              // the working directory has changed
}

// watch records the files that run writes, and whatever else it looks at.
func (w *watcher) watch(run func()) (record Record) {
	w.mutex.Lock()
	w.files, w.env, w.written = map[string]Input{}, map[string]Input{}, map[string]string{}
	w.mutex.Unlock()
	run()
	w.mutex.Lock()
	files, env, written := w.files, w.env, w.written
	w.files = nil
	w.mutex.Unlock()
	for name, before := range written {
		if stampFile(name, Status) != before {
			delete(files, name)
			record.Written = append(record.Written, name)
		}
	}
	record.Inputs = slices.AppendSeq(slices.Collect(maps.Values(files)), maps.Values(env))
	slices.SortFunc(record.Inputs, func(a, b Input) int { return strings.Compare(a.Name, b.Name) })
	return record
}

func (w *watcher) Getenv(key string) {
	if strings.HasPrefix(key, "GONB_PIPE") || key == "EDMLAB_CELL" { // these differ in every cell
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.files != nil {
		w.env[key] = Input{Environment, key, startingEnv()[EnvKey(key)]}
	}
}

// EnvKey returns the form in which two names of one environment variable are equal.
func EnvKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// startingEnv is the environment that the kernel gave, whatever the cell sets.
var startingEnv = func() func() map[string]string {
	environ := os.Environ()
	return sync.OnceValue(func() map[string]string {
		env := map[string]string{}
		for _, pair := range environ {
			key, value, _ := strings.Cut(pair, "=")
			env[EnvKey(key)] = value
		}
		return env
	})
}()

func (w *watcher) Chdir(string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.moved = true
}

func (w *watcher) Stat(name string) { w.see(name, Status, calledBy("os.Rename", "os.MkdirAll")) }

func (w *watcher) Open(name string) { w.see(name, Content, !calledBy("os.Open", "os.openDir")) }

// calledBy reports whether one of some functions called the logger. The hook
// does not say whether a file is about to be read or written.
func calledBy(functions ...string) bool {
	var callers [6]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if slices.Contains(functions, frame.Function) {
			return true
		}
	}
	return false
}

// see stamps a file before it is read, so that a change while the step runs is
// noticed. Stamping calls the logger again, which finds the file claimed.
func (w *watcher) see(name string, kind InputKind, mayWrite bool) {
	if strings.Contains(name, unitenv.Mark) {
		return
	}
	for _, special := range []string{"/dev/", "/proc/", "/sys/", `\\.\`} {
		if strings.HasPrefix(name, special) && !strings.HasPrefix(name, "/dev/shm/") {
			return
		}
	}
	w.mutex.Lock()
	if w.moved {
		name = absolute(name)
	}
	name = filepath.Clean(name)
	files, written := w.files, w.written
	_, tracked := written[name]
	claim, track := files != nil && files[name].Kind < kind, files != nil && mayWrite && !tracked
	if claim {
		files[name] = Input{Kind: kind, Name: name}
	}
	w.mutex.Unlock()
	if claim {
		stamp := stampFile(name, kind)
		w.mutex.Lock()
		if w.files != nil && files[name].Kind == kind {
			files[name] = Input{kind, name, stamp}
		}
		w.mutex.Unlock()
	}
	if track {
		stamp := stampFile(name, Status)
		w.mutex.Lock()
		if w.files != nil {
			written[name] = stamp
		}
		w.mutex.Unlock()
	}
}

// absolute avoids os.Getwd, which would call the logger.
func absolute(name string) string {
	if dir, err := syscall.Getwd(); err == nil {
		return resolve(dir, name)
	}
	return name
}
