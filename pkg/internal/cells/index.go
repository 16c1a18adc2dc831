package cells

// stride is how many bytes the indexer takes at a time.
const stride = 64

// indexPlain writes to ends the offset in data, plus base, of each separator and
// LF outside quotes, and returns how many of each there were. It gives up on
// text that needs [splitRecord]: a lone CR, a line end inside quotes, or a quote
// that opens in the middle of a cell.
func indexPlain(data []byte, separator byte, base uint32, ends []uint32) (count, lines int, regular bool) {
	quoted, previous := false, byte('\n')
	for i, b := range data {
		if previous == '\r' && b != '\n' {
			return 0, 0, false
		}
		switch b {
		case '"':
			if !quoted && previous != separator && previous != '\n' && previous != '"' {
				return 0, 0, false
			}
			quoted = !quoted
		case '\n':
			if quoted {
				return 0, 0, false
			}
			lines++
			fallthrough
		case separator:
			if !quoted {
				ends[count] = base + uint32(i)
				count++
			}
		}
		previous = b
	}
	return count, lines, true
}
