package cells

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"edmlab/pkg/frame"
)

// Format is the kind of a file, told by its first bytes.
type Format uint8

// The formats.
const (
	Delimited Format = iota
	Workbook
	Parquet
	ARFF
)

// Packed data may unpack to FreeUnpackedSize, or to MaxUnpackRatio times its own
// size if that is more. Real tables shrink 5 to 30 times.
const (
	FreeUnpackedSize = 8 << 20
	MaxUnpackRatio   = 200
)

// Source is a table inside a file, which can be read any number of times.
type Source struct {
	Format Format
	Member string // its name inside a ZIP archive, or ""
	Size   int64  // unpacked, or 0 if that is not known
	Likely int64  // Size, or what a gzip claims, which may be wrong
	Packed bool
	Open   func() (io.ReadCloser, error)
}

// Find returns the table in a file. member chooses among the files of a ZIP
// archive, by name or by a pattern such as DOCENTES_*.CSV, whatever the case;
// "" means every file that looks like a table.
func Find(name string, file io.ReaderAt, size int64, member string) ([]Source, error) {
	whole := Source{Size: size, Likely: size, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(file, 0, size)), nil
	}}
	magic := make([]byte, 4)
	if _, err := file.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case string(magic) == "PK\x03\x04" || string(magic) == "PK\x05\x06":
		return inArchive(whole, file, member)
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		whole = Source{Likely: claimedSize(file, size), Packed: true, Open: func() (io.ReadCloser, error) {
			packed := io.NewSectionReader(file, 0, size)
			buffered := bufio.NewReaderSize(packed, packedReadSize)
			unpacked, err := gzip.NewReader(buffered)
			if err != nil {
				return nil, damaged(err)
			}
			// A gzip may not state its size, so it is held to what has been read of it.
			read := func() int64 {
				at, _ := packed.Seek(0, io.SeekCurrent) // it cannot fail
				return at
			}
			return &unpacking{
				ReadCloser: unpacked,
				limit:      func() int64 { return unpackLimit(read()) },
				left:       func() int64 { return size - read() + int64(buffered.Buffered()) },
			}, nil
		}}
	}
	err := whole.identify(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return []Source{whole}, err
}

// claimedSize returns the size at the end of a gzip, which is that of its last
// part only, modulo 4 GB; or 0 if it cannot be that of the whole.
func claimedSize(file io.ReaderAt, size int64) int64 {
	var end [4]byte
	_, err := file.ReadAt(end[:], size-4)
	if claimed := int64(binary.LittleEndian.Uint32(end[:])); err == nil && claimed > size && claimed < 30*size {
		return claimed
	}
	return 0
}

func inArchive(whole Source, file io.ReaderAt, member string) ([]Source, error) {
	archive, err := OpenArchive(file, whole.Size)
	if err != nil {
		return nil, damaged(err)
	}
	var sources []Source
	var names []string
	for _, f := range archive.File {
		name := strings.ReplaceAll(Decode([]byte(f.Name)), `\`, "/")
		switch name {
		case "xl/workbook.xml":
			whole.Format = Workbook
			return []Source{whole}, nil
		case "xl/workbook.bin":
			return nil, unread("a binary Excel workbook (.xlsb)", saveFromSpreadsheet)
		case "mimetype":
			return nil, unread("an OpenDocument file (.ods)", saveFromSpreadsheet)
		case "Index/Document.iwa":
			return nil, unread("an Apple Numbers file", saveFromSpreadsheet)
		}
		if strings.HasPrefix(path.Base(name), ".") || strings.HasSuffix(name, "/") {
			continue
		}
		if names = append(names, name); isChosen(name, member) {
			sources = append(sources, Source{Member: name, Size: int64(f.UncompressedSize64), Likely: int64(f.UncompressedSize64), Packed: true,
				Open: func() (io.ReadCloser, error) { return OpenMember(f) }})
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("the archive has no %s; it holds %q", cmp.Or(member, "CSV, XLSX, Parquet or ARFF file"), names[:min(10, len(names))])
	}
	// Text files beside real tables are a read-me.
	isText := func(s Source) bool { return strings.EqualFold(path.Ext(s.Member), ".txt") }
	if tables := slices.DeleteFunc(slices.Clone(sources), isText); member == "" && len(tables) > 0 {
		sources = tables
	}
	for i := range sources {
		if err := sources[i].identify(strings.ToLower(sources[i].Member)); err != nil {
			return nil, fmt.Errorf("%s: %w", sources[i].Member, err)
		}
	}
	return sources, nil
}

func isChosen(name, member string) bool {
	if member == "" {
		return slices.Contains([]string{".csv", ".tsv", ".tab", ".txt", ".xlsx", ".parquet", ".arff"}, strings.ToLower(path.Ext(name)))
	}
	pattern, base := frame.Fold(member), path.Base(name)
	return slices.ContainsFunc([]string{name, base, strings.TrimSuffix(base, path.Ext(base))}, func(form string) bool {
		matched, _ := path.Match(pattern, frame.Fold(form))
		return matched || pattern == frame.Fold(form)
	})
}

const packedReadSize = 64 << 10

// OpenArchive opens a ZIP archive, with a quicker decompressor than the standard one.
func OpenArchive(file io.ReaderAt, size int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, packedReadSize)) })
	return archive, nil
}

// OpenMember opens a file of a ZIP archive, within the limit on unpacking.
func OpenMember(f *zip.File) (io.ReadCloser, error) {
	limit := unpackLimit(int64(min(f.CompressedSize64, 1<<50)))
	switch {
	case f.Flags&1 != 0:
		return nil, errors.New("the archive has a password: unpack it first")
	case f.UncompressedSize64 > uint64(limit):
		return nil, errUnpacksTooFar
	}
	member, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("%w: unpack the archive first", err)
	}
	return &unpacking{ReadCloser: member, limit: func() int64 { return limit }}, nil
}

func unpackLimit(packed int64) int64 { return max(FreeUnpackedSize, MaxUnpackRatio*packed) }

var errUnpacksTooFar = errors.New("it unpacks to more than the limit of 200 times its size: if it really is a table, unpack it first")

func damaged(err error) error {
	return fmt.Errorf("the archive is cut off or damaged (%w): copy or download it again", err)
}

// unpacking words the errors of a decompressor and stops it at a limit.
type unpacking struct {
	io.ReadCloser
	left  func() int64 // the packed bytes to come; nil in a ZIP archive
	size  int64
	limit func() int64
}

func (u *unpacking) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if u.size += int64(n); u.size > u.limit() {
		return n, errUnpacksTooFar
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

const saveFromSpreadsheet = "open it in a spreadsheet and save it as .xlsx or CSV"

func unread(what, advice string) error {
	return fmt.Errorf("this is %s, which edmlab does not read: %s", what, advice)
}

// identify sets the format, or names one that is not read.
func (s *Source) identify(name string) error {
	r, err := s.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	start, err := io.ReadAll(io.LimitReader(r, 512))
	if err != nil {
		return err
	}
	begins := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) })
	}
	extension := path.Ext(name)
	words := strings.ToLower(Tidy(string(start)))
	switch {
	case begins("PAR1\x15") || begins("PAR1") && extension == ".parquet":
		s.Format = Parquet
	case begins("PK\x03\x04"):
		s.Format = Workbook
	case extension == ".arff" || strings.HasPrefix(words, "@relation"):
		s.Format = ARFF
	case begins("\xd0\xcf\x11\xe0"):
		return unread("an old Excel workbook (.xls) or one with a password", saveFromSpreadsheet+", without a password")
	case begins("$FL2", "$FL3") || extension == ".sav":
		return unread("an SPSS file (.sav)", "save it as CSV with File > Export")
	case begins("<stata_dta>") || extension == ".dta":
		return unread("a Stata file (.dta)", "save it as CSV with export delimited")
	case extension == ".sas7bdat" || extension == ".rds" || extension == ".rdata" || extension == ".ods":
		return unread("a "+extension+" file", "save it as CSV from the program that made it")
	case begins("%PDF-"):
		return unread("a PDF", "ask for the table as .xlsx or CSV")
	case begins("7z\xbc\xaf", "Rar!", "BZh91AY", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "\x1f\x8b"):
		return unread("a kind of archive", "unpack it first")
	case strings.HasPrefix(words, "<!doctype") || strings.HasPrefix(words, "<html") || strings.HasPrefix(words, "<?xml") || strings.HasPrefix(words, "<table"):
		return unread("a web page or XML", saveFromSpreadsheet)
	case extension == ".json" || extension == ".jsonl":
		return unread("JSON", "save it as CSV")
	case !begins("\xff\xfe", "\xfe\xff") && bytes.IndexByte(start[:lineLength(start)], 0) >= 0 || begins("\xff\xfe\x00\x00"):
		return unread("a binary file, or text in an unusual encoding", "save it as CSV (UTF-8)")
	}
	return nil
}

func lineLength(text []byte) int {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}
