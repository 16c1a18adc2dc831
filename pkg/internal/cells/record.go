package cells

import "bytes"

// record is one row as split by [splitRecord].
type record struct {
	cells    [][]byte // as written, with their quotes
	size     int      // bytes taken, with the line end
	breaks   int      // line ends inside quotes
	ended    bool     // a line end was reached
	unclosed bool     // the data ended inside quotes
}

// splitRecord splits the first row of data, and is the definition of the
// format. A quote opens a cell only at its start, after any spaces; anywhere
// else it is a plain character, as it is to a spreadsheet.
func splitRecord(data []byte, separator byte, cells [][]byte) record {
	r := record{cells: cells[:0]}
	for at := 0; ; at++ {
		for at < len(data) && data[at] == ' ' {
			at++
		}
		start := at
		if at < len(data) && data[at] == '"' {
			length := quotedLength(data[at:])
			if length < 0 {
				r.unclosed, length = true, len(data)-at
			}
			r.breaks += countLineEnds(data[at : at+length])
			at += length
		}
		for at < len(data) && data[at] != separator && !isLineEnd(data[at]) {
			at++
		}
		// One cell beyond the limit is enough to refuse the row.
		if len(r.cells) <= MaxColumns {
			r.cells = append(r.cells, data[start:at])
		}
		if at == len(data) {
			r.size = at
			return r
		}
		if data[at] != separator {
			r.ended, r.size = true, at+1
			if bytes.HasPrefix(data[at:], []byte("\r\n")) {
				r.size++
			}
			return r
		}
	}
}

// quotedLength returns the length of the quoted run that data begins with, or
// -1 if it is never closed.
func quotedLength(data []byte) int {
	for at := 1; ; at++ {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next + 1; at == len(data) || data[at] != '"' {
			return at
		}
	}
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

func countLineEnds(data []byte) int {
	count := 0
	for i, b := range data {
		if b == '\r' || b == '\n' && (i == 0 || data[i-1] != '\r') {
			count++
		}
	}
	return count
}

// wholeRows returns the length of the complete rows that data begins with. It
// looks only at the end of data, so that one goroutine can feed many.
func wholeRows(data []byte, separator byte) int {
	// A last CR may be half of a CRLF.
	data = bytes.TrimSuffix(data, []byte("\r"))
	const mostTries = 64
	for end, tries := len(data), 0; tries < mostTries; {
		if bytes.IndexByte(data[:end], '"') < 0 {
			if end == len(data) {
				return lastLineEnd(data)
			}
			break
		}
		quote := bytes.LastIndexByte(data[:end], '"')
		if quote > 0 && quote+1 < len(data) && surelyCloses(data[quote-1], data[quote+1], separator) {
			if rest := wholeRowsFrom(data[quote+1:], separator); rest > 0 {
				return quote + 1 + rest
			}
			tries++
		}
		end = quote
	}
	return wholeRowsFrom(data, separator)
}

// surelyCloses reports whether, after a quote between these two bytes, we are
// outside quotes and at the end of a cell whatever came before.
func surelyCloses(before, after, separator byte) bool {
	return (after == separator || isLineEnd(after)) &&
		before != separator && before != '"' && before != ' ' && !isLineEnd(before)
}

func wholeRowsFrom(data []byte, separator byte) int {
	if bytes.IndexByte(data, '"') < 0 {
		return lastLineEnd(data)
	}
	var r record
	for size := 0; ; size += r.size {
		if r = splitRecord(data[size:], separator, r.cells); !r.ended {
			return size
		}
	}
}

func lastLineEnd(data []byte) int {
	end := len(data)
	for end > 0 && !isLineEnd(data[end-1]) {
		end--
	}
	return end
}
