package session

import (
	"bytes"
	"os"

	"edmlab/kernelext/keep"
)

// traceFilter takes the runtime's dump of every goroutine out of a program's
// standard error, since the cell's error gives the message and the lines. The
// runtime writes each piece of it to standard error and then to the crash file.
type traceFilter struct {
	crashFile string
	held      []byte
}

// pass returns the part of some text that is known not to be the dump.
func (f *traceFilter) pass(text []byte) []byte {
	f.held = append(f.held, text...)
	if info, err := os.Stat(f.crashFile); err == nil && info.Size() > 0 {
		return nil
	}
	text = bytes.TrimSuffix(f.held, []byte(keep.Panicked))
	f.held = bytes.Clone(f.held[len(text):])
	return text
}

// rest returns what was held back and has turned out not to be the dump.
func (f *traceFilter) rest() []byte {
	crash, _ := os.ReadFile(f.crashFile)
	if bytes.HasSuffix(crash, f.held) {
		return nil
	}
	return bytes.TrimSuffix(f.held, crash)
}
