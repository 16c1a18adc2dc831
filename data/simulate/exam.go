package simulate

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The true effects in an Exam, in points of the score. No other input has any,
// though several rise over the years, or with a school's hidden trait.
const (
	ExamMotherEffect  = 4.0  // for each year of the mother's schooling
	ExamTeacherEffect = 12.0 // for each year of the teachers' mean schooling
	ExamLabEffect     = 8.0  // of having a science laboratory
)

// Exam is a national exam with its school census, written in the layout of Brazil's
// microdata of 2019. Each school has a hidden, lasting trait that raises both its
// inputs and its scores, and each year has a shock that all schools share.
type Exam struct {
	Schools    int
	Candidates int     // rows in each year's exam file
	Leavers    float64 // the share of them who have left school, and so name none
	Seed       uint64
}

// NationalExam returns an exam with a country's number of schools.
func NationalExam(candidates int, seed uint64) Exam {
	return Exam{Schools: 28_000, Candidates: candidates, Leavers: 0.7, Seed: seed}
}

// WriteYear saves a year's exam and census in dir/<year>, under their official names.
func (e Exam) WriteYear(dir string, year int) error {
	dir = filepath.Join(dir, strconv.Itoa(year))
	return cmp.Or(os.MkdirAll(dir, 0o755),
		Save(filepath.Join(dir, fmt.Sprintf("MICRODADOS_ENEM_%d.csv", year)), year, e.WriteCandidates),
		Save(filepath.Join(dir, "ESCOLAS.CSV"), year, e.WriteSchools),
		Save(filepath.Join(dir, "DOCENTES_NORDESTE.CSV"), year, e.WriteTeachers))
}

// Save writes a year of one of an [Exam]'s tables to a file.
func Save(path string, year int, write func(w io.Writer, year int) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(write(file, year), file.Close())
}

// stream returns the random numbers of one thing, whatever else has been drawn.
func (e Exam) stream(kind, number, year int) *rand.Rand {
	const odd = 0x9E3779B97F4A7C15 // spreads neighbouring keys apart
	return rand.New(rand.NewPCG((e.Seed+1)*odd+uint64(kind), uint64(number<<12+year)*odd))
}

// The kinds of stream.
const (
	ofSchool = iota
	ofTeacher
	ofYear
	ofCandidates
)

// sheet writes delimited text.
type sheet struct {
	out       *bufio.Writer
	separator byte
	line      []byte
}

func newSheet(w io.Writer, separator byte, header string) *sheet {
	s := &sheet{out: bufio.NewWriterSize(w, 1<<18), separator: separator}
	s.text(strings.Fields(header)...)
	s.endRow()
	return s
}

func (s *sheet) text(cells ...string) {
	for _, cell := range cells {
		s.line = append(append(s.line, cell...), s.separator)
	}
}

func (s *sheet) whole(cells ...int) {
	for _, cell := range cells {
		s.line = append(strconv.AppendInt(s.line, int64(cell), 10), s.separator)
	}
}

func (s *sheet) tenths(v float64) {
	n := int(math.Round(10 * v))
	s.line = append(strconv.AppendInt(s.line, int64(n/10), 10), '.', byte('0'+n%10), s.separator)
}

func (s *sheet) empty(cells int) {
	for range cells {
		s.line = append(s.line, s.separator)
	}
}

func (s *sheet) endRow() {
	s.line[len(s.line)-1] = '\n'
	_, _ = s.out.Write(s.line) // Flush reports a failure
	s.line = s.line[:0]
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// rung rounds v to one of 0 to count-1.
func rung(v float64, count int) int { return min(max(int(math.Round(v)), 0), count-1) }
