package tabfile

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sort"
	"sync"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/cells"
	"edmlab/pkg/internal/intern"
)

const (
	blockSize = 256 << 10
	// tileRows is how many rows are converted together, column by column, so
	// that their text stays in the fastest cache.
	tileRows = 128
)

// rawColumn is a column on its way in. Plain numbers are converted at once. Any
// other column is gathered as codes into its distinct spellings, which are
// judged when all are known.
type rawColumn struct {
	index  int
	mark   byte // the decimal mark of a plain column; 0 for a coded one
	person bool // the cells identify people, so few repeat, and each row gets its own code
	floats []float64
	codes  []int32
	texts  []string
	progress
}

// progress is what has been learned of a plain column.
type progress struct {
	decimals cells.Decimals
	firstOdd int // the first row that is not plain
}

type worker struct {
	progress     []progress
	dictionaries []intern.Dictionary
}

// span records a block after its text is gone.
type span struct {
	cells.Place
	rows, worker int
}

// gathering is one pass over a file.
type gathering struct {
	header  cells.Header
	source  cells.Source
	columns []*rawColumn
	workers []worker

	growing        sync.RWMutex // held for reading while cells are stored
	capacity, rows int
	size           int64

	spans []span
	short []cells.ShortRow
	blank int
	tails []*cells.Block
}

// gather fills the columns from the rest of r. rows is their number, if known.
func gather(r *cells.Reader, source cells.Source, columns []*rawColumn, rows int) (*gathering, error) {
	g := &gathering{header: r.Header, source: source, columns: columns, workers: make([]worker, runtime.GOMAXPROCS(0))}
	if source.Size > 0 {
		g.workers = g.workers[:parallel.Workers(int(source.Size/blockSize)+1)]
	}
	for w := range g.workers {
		g.workers[w] = worker{
			progress:     slices.Repeat([]progress{{firstOdd: math.MaxInt}}, len(columns)),
			dictionaries: make([]intern.Dictionary, len(columns)),
		}
	}
	g.resize(rows)
	size := max(blockSize, 256*len(r.Names))
	if source.Size > 0 {
		size = int(min(int64(size), source.Size+1))
	}
	err := r.Each(cells.Visitor{Workers: len(g.workers), BlockSize: size, Before: g.admit, Visit: g.store})
	if err != nil {
		return nil, err
	}
	parallel.For(len(columns), g.finish)
	return g, nil
}

// admit makes room for a block.
func (g *gathering) admit(worker int, b *cells.Block) error {
	g.rows += b.Rows
	g.blank += b.Blank
	g.size += int64(b.Size)
	for _, short := range b.Short {
		g.short = append(g.short, cells.ShortRow{Row: b.FirstRow + short.Row, Cells: short.Cells})
	}
	if b.Rows == 0 {
		return nil
	}
	g.spans = append(g.spans, span{b.Place, b.Rows, worker})
	if b.Rows >= footRows {
		g.tails = g.tails[:0]
	}
	g.tails = append(g.tails[max(0, len(g.tails)-footRows):], b.Tail(footRows))
	if len(g.short) > 0 && g.short[0].Row < g.rows-footRows {
		return g.shortRowError()
	}
	if g.rows > g.capacity {
		g.resize(g.likelyRows())
	}
	return nil
}

// likelyRows projects the rows so far on to the whole file, a little generously.
func (g *gathering) likelyRows() int {
	if g.size > g.source.Likely {
		return g.rows + g.rows/2
	}
	// The first rows may be far shorter than the rest, so trust them only so far.
	const trustedCells = 10 << 20
	projected := int(float64(g.rows) * float64(g.source.Likely) / float64(g.size) * 1.02)
	if projected > max(64*g.rows, trustedCells/len(g.columns)) {
		return 4 * g.rows
	}
	return max(g.rows, g.capacity+g.capacity/8, projected)
}

func (g *gathering) resize(capacity int) {
	g.growing.Lock()
	defer g.growing.Unlock()
	g.capacity = capacity
	// Clearing fresh memory costs about as much as parsing into it.
	parallel.For(len(g.columns), func(j int) {
		c := g.columns[j]
		if c.person {
			c.texts = resized(c.texts, capacity)
		}
		if c.mark == 0 {
			c.codes = resized(c.codes, capacity)
		} else {
			c.floats = resized(c.floats, capacity)
		}
	})
}

func resized[T any](values []T, length int) []T {
	room := make([]T, length)
	copy(room, values)
	return room
}

func (g *gathering) store(worker int, b *cells.Block) error {
	g.growing.RLock()
	defer g.growing.RUnlock()
	w := g.workers[worker]
	for from := 0; from < b.Rows; from += tileRows {
		start, end := b.FirstRow+from, b.FirstRow+min(b.Rows, from+tileRows)
		for j, c := range g.columns {
			if c.person {
				b.Texts(c.index, from, c.texts[start:end])
			} else if c.mark == 0 {
				b.Codes(c.index, from, &w.dictionaries[j], c.codes[start:end])
			} else if p := &w.progress[j]; p.firstOdd > start {
				if done := b.Numbers(c.index, from, c.mark, c.floats[start:end], &p.decimals); start+done < end {
					p.firstOdd = start + done
				}
			}
		}
	}
	return nil
}

// finish joins what the workers found of a column.
func (g *gathering) finish(j int) {
	c := g.columns[j]
	if c.mark != 0 {
		c.floats, c.firstOdd = c.floats[:g.rows], math.MaxInt
		for _, w := range g.workers {
			c.decimals |= w.progress[j].decimals
			c.firstOdd = min(c.firstOdd, w.progress[j].firstOdd)
		}
		return
	}
	c.codes = c.codes[:g.rows]
	if c.person {
		c.texts = c.texts[:g.rows]
		for row := range c.codes {
			c.codes[row] = int32(row)
		}
		return
	}
	all := &g.workers[0].dictionaries[j]
	recode := make([][]int32, len(g.workers))
	for w := 1; w < len(g.workers); w++ {
		own := &g.workers[w].dictionaries[j]
		recode[w] = make([]int32, own.Len())
		for code := range recode[w] {
			recode[w][code] = all.Code(own.Cell(code))
		}
		*own = intern.Dictionary{}
	}
	for _, s := range g.spans {
		if s.worker > 0 {
			recodeInPlace(c.codes[s.FirstRow:s.FirstRow+s.rows], recode[s.worker])
		}
	}
	c.texts, _ = cells.Texts(all)
	*all = intern.Dictionary{}
}

func recodeInPlace(codes, recode []int32) {
	for i, code := range codes {
		codes[i] = recode[code]
	}
}

// line returns the line of the file that holds a row.
func (g *gathering) line(row int) int {
	s := g.spans[sort.Search(len(g.spans), func(i int) bool { return g.spans[i].FirstRow > row })-1]
	return s.Line(row - s.FirstRow)
}

// at names the place of a row in messages.
func (g *gathering) at(row int) string { return g.header.At(g.line(row)) }

func (g *gathering) shortRowError() error {
	return fmt.Errorf("%s: %s", g.at(g.short[0].Row), cells.Misfit(g.short[0].Cells, len(g.header.Names)))
}

// lastRows returns the cells of the last rows, the very last first.
func (g *gathering) lastRows() [][]string {
	var rows [][]string
	for _, tail := range slices.Backward(g.tails) {
		for row := tail.Rows - 1; row >= 0 && len(rows) < footRows; row-- {
			rows = append(rows, tail.Row(row))
		}
	}
	return rows
}
