package cells

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Decimals records how many decimal places plain numbers had, a bit for each
// count. An exponent, or more than 30 places, sets the last.
type Decimals uint32

// Doubtful reports whether every decimal mark could be a thousands separator,
// going by the three digits after it.
func (d Decimals) Doubtful() bool { return d&^1 == 1<<3 }

// Marked reports whether any number had a decimal mark.
func (d Decimals) Marked() bool { return d&^1 != 0 }

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Numbers converts a column's cells from row from on into out, while they are
// plain: digits with a sign, mark and exponent, or empty, or NA. It returns how
// many it converted; the next cell needs [ReadNumber].
func (b *Block) Numbers(column, from int, mark byte, out []float64, seen *Decimals) int {
	for done := 0; done < len(out); done += 64 {
		run := out[done:min(len(out), done+64)]
		ends := b.ends[(from+done)*b.width+column:]
		for left := shortNumbers(b.data, ends, b.width, mark, run, seen); left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left)
			value, places, plain := plainNumber(b.data[ends[i*b.width]+1:ends[i*b.width+1]], mark)
			if !plain {
				return done + i
			}
			run[i] = value
			*seen |= 1 << places
		}
	}
	return len(out)
}

func firstBits(count int) uint64 { return 1<<count - 1 }

const everyByte = 0x0101010101010101

// plainNumber converts any plain cell.
func plainNumber(cell []byte, mark byte) (value float64, places int, plain bool) {
	for len(cell) > 0 && (cell[len(cell)-1] == '\r' || cell[len(cell)-1] == ' ') {
		cell = cell[:len(cell)-1]
	}
	if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = cell[1 : len(cell)-1]
	}
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	if len(cell) == 0 || string(cell) == "NA" {
		return math.NaN(), 0, true
	}
	sign := uint64(0)
	if cell[0] == '-' {
		sign, cell = 1<<63, cell[1:]
	}
	mantissa, whole := appendDigits(0, cell)
	end := whole
	if end < len(cell) && cell[end] == mark {
		if mantissa, places = appendDigits(mantissa, cell[end+1:]); places == 0 {
			return 0, 0, false
		}
		end += 1 + places
	}
	digits := whole + places
	if whole > 0 && cell[0] == '0' {
		digits--
	}
	switch {
	case end == 0 || whole > 1 && cell[0] == '0' || whole > 15 && end == len(cell) && places == 0:
		return 0, 0, false
	case end < len(cell) || digits >= len(powersOfTen):
		if value, plain = unusualNumber(cell, whole, end); !plain {
			return 0, 0, false
		}
		if places > 0 {
			places = 31
		}
	case mantissa < 1<<53:
		value = float64(int64(mantissa)) / powersOfTen[places]
	default:
		value = quotient(mantissa, uint64(powersOfTen[places]))
	}
	return math.Float64frombits(math.Float64bits(value) | sign), places, true
}

// appendDigits carries on a number with the digits that text begins with.
func appendDigits(number uint64, text []byte) (longer uint64, digits int) {
	for digits+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[digits:]) ^ '0'*everyByte
		if nonDigits(word) != 0 {
			break
		}
		number, digits = number*1e8+eightDigits(word), digits+8
	}
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		number = number*10 + uint64(text[digits]-'0')
	}
	return number, digits
}

// nonDigits returns the top bit of each byte of word that is above nine.
func nonDigits(word uint64) uint64 {
	return (word&(0x7f*everyByte) + 0x76*everyByte | word) & (0x80 * everyByte)
}

// eightDigits returns the number whose digits are word's bytes, lowest first.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// quotient returns a/b correctly rounded: it divides to 62 bits or more, and
// lets the last bit stand for any remainder.
func quotient(a, b uint64) float64 {
	shiftA, shiftB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<shiftA, b<<shiftB
	q, remainder := bits.Div64(a>>2, a<<62, b)
	scale := math.Float64frombits(uint64(1023-62-shiftA+shiftB) << 52)
	return float64(int64(q|min(remainder, 1))) * scale
}

// unusualNumber converts a cell with an exponent at end, or with many digits.
func unusualNumber(cell []byte, whole, end int) (float64, bool) {
	if len(cell) > 400 || end < len(cell) && cell[end]|0x20 != 'e' || bytes.IndexByte(cell, '_') >= 0 {
		return 0, false
	}
	text := append(make([]byte, 0, 32), cell...)
	if whole < end {
		text[whole] = '.'
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

// PlainMark reports whether [Block.Numbers] would take a cell, and with which
// decimal mark; 0 means that it has none.
func PlainMark(text string) (mark byte, plain bool) {
	for _, mark := range []byte(".,") {
		if _, places, plain := plainNumber([]byte(text), mark); plain && places == 0 {
			return 0, true
		} else if plain {
			return mark, true
		}
	}
	return 0, false
}
