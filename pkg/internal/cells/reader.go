package cells

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"edmlab/internal/parallel"
)

// Dialect says how a file is laid out. The zero value has it all worked out.
type Dialect struct {
	Separator  byte
	HeaderLine int  // from 1
	Sheet      bool // the text stands for a worksheet, so places are rows, not lines
}

func (d Dialect) lines(r record) int {
	if d.Sheet {
		return 1
	}
	return 1 + r.breaks
}

// At names a line as the user's program numbers it.
func (d Dialect) At(line int) string {
	if d.Sheet {
		return fmt.Sprintf("row %d", line)
	}
	return fmt.Sprintf("line %d", line)
}

// Reader makes one pass over delimited text.
type Reader struct {
	Header

	source  io.Reader
	pending []byte // read, but not yet in a block
	atEnd   bool
	failure error // what ended the source early
}

const headSize = 64 << 10

// NewReader reads up to and including the header.
func NewReader(source io.Reader, dialect Dialect) (*Reader, error) {
	r := &Reader{source: asciiCompatible(source)}
	for size := headSize; ; size *= 4 {
		r.pending = r.fill(r.pending, size)
		if r.atEnd || size >= MaxRowSize || countLineEnds(r.pending) > 8 {
			break
		}
	}
	if r.failure != nil {
		return nil, r.failure
	}
	r.pending = bytes.TrimPrefix(r.pending, []byte("\ufeff"))
	var err error
	if r.Header, err = findHeader(r.pending, r.atEnd, dialect); err != nil {
		return nil, err
	}
	r.pending = r.pending[r.size:]
	return r, nil
}

// fill reads until buffer has size bytes or the source ends.
func (r *Reader) fill(buffer []byte, size int) []byte {
	buffer = slices.Grow(buffer, max(0, size-len(buffer))+margin+1)
	for len(buffer) < size && !r.atEnd {
		n, err := r.source.Read(buffer[len(buffer):size])
		buffer = buffer[:len(buffer)+n]
		if r.atEnd = err != nil; r.atEnd && !errors.Is(err, io.EOF) {
			r.failure = err
		}
	}
	return buffer
}

// cut puts about size bytes of whole rows in buffer, after a margin. It adds
// none at the end of the file.
func (r *Reader) cut(buffer []byte, size int) ([]byte, error) {
	buffer = append(append(buffer[:0], make([]byte, margin)...), r.pending...)
	r.pending = r.pending[:0]
	for ; ; size *= 2 {
		buffer = r.fill(buffer, margin+min(size, MaxRowSize))
		if r.atEnd && r.failure == nil {
			return buffer, nil
		}
		if whole := margin + wholeRows(buffer[margin:], r.Separator); whole > margin {
			r.pending = append(r.pending, buffer[whole:]...)
			return buffer[:whole], nil
		}
		if r.failure != nil {
			return buffer[:margin], r.failure
		}
		if size >= MaxRowSize {
			r.atEnd = true
			return buffer[:margin], fmt.Errorf("a row is longer than the limit of %d MB: look for a quote that is not closed", MaxRowSize>>20)
		}
	}
}

// Visitor receives a file's blocks. Worker numbers are below Workers.
type Visitor struct {
	Workers   int
	BlockSize int
	// Before and After are called for one block at a time, in the file's order.
	// Either may be nil.
	Before, After func(worker int, b *Block) error
	// Visit is called between them, for several blocks at once.
	Visit func(worker int, b *Block) error
}

// Each hands every row after the header to v. Of several errors, it returns the
// first in the file.
func (r *Reader) Each(v Visitor) error {
	p := pass{Reader: r, Visitor: v, line: r.dataLine}
	p.turn.L = &p.state
	parallel.For(v.Workers, p.work)
	return p.err
}

// pass is the state that the workers of [Reader.Each] share.
type pass struct {
	*Reader
	Visitor

	cutting sync.Mutex
	blocks  int

	state            sync.Mutex
	turn             sync.Cond
	placed, finished int
	row, line        int
	err              error
	errBlock         int
}

func (p *pass) work(worker int) {
	b := &Block{width: len(p.Names)}
	for {
		p.cutting.Lock()
		number := p.blocks
		p.blocks++
		var cutErr error
		b.chunk, cutErr = p.cut(b.chunk, p.BlockSize)
		p.cutting.Unlock()

		empty := len(b.chunk) == margin
		var fault *rowError
		if !empty {
			fault = b.split(p.Dialect)
		}
		ok := p.inTurn(&p.placed, number, func() error {
			switch {
			case cutErr != nil:
				return fmt.Errorf("%s: %w", p.At(p.line), cutErr)
			case fault != nil:
				return fmt.Errorf("%s: %s", p.At(p.line+fault.offset), fault.fault)
			case empty:
				return nil
			}
			b.FirstRow, b.firstLine = p.row, p.line
			p.row, p.line = p.row+b.Rows, p.line+b.span
			if p.Before == nil {
				return nil
			}
			return p.Before(worker, b)
		})
		if !ok || empty || !p.succeeds(number, p.Visit(worker, b)) {
			return
		}
		if p.After != nil && !p.inTurn(&p.finished, number, func() error { return p.After(worker, b) }) {
			return
		}
	}
}

// inTurn runs step once next has reached number, unless an earlier block failed.
func (p *pass) inTurn(next *int, number int, step func() error) bool {
	doomed := func() bool { return p.err != nil && p.errBlock < number }
	p.state.Lock()
	for *next != number && !doomed() {
		p.turn.Wait()
	}
	skip := doomed()
	p.state.Unlock()
	if skip || !p.succeeds(number, step()) {
		return false
	}
	p.state.Lock()
	defer p.state.Unlock()
	*next++
	p.turn.Broadcast()
	return true
}

func (p *pass) succeeds(number int, err error) bool {
	if err == nil {
		return true
	}
	p.state.Lock()
	defer p.state.Unlock()
	if p.err == nil || number < p.errBlock {
		p.err, p.errBlock = err, number
	}
	p.turn.Broadcast()
	return false
}
