package chart

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

const (
	smallText = 11
	bodyText  = 12
	titleText = 15
	leading   = 14 // from one line of small or body text to the next

	// longestText is more characters than any label has room for.
	longestText = 1000
)

// sans has the same letter widths as Arial and Helvetica, so text measured
// with it fits on any system.
var sans = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic("chart: the built-in font is damaged: " + err.Error())
	}
	return parsed
})

func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(size)}, Face: sans()}
}

func textWidth(s string, size float64) float64 {
	f := face(size)
	width := float64(f.Width(s))
	for _, r := range s {
		if r >= 0x2E80 { // East Asian letters and emoji: a full square in the viewer's own font
			width += 0.3 * size
		}
	}
	return width
}

func widest(lines []string, size float64) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, textWidth(line, size))
	}
	return width
}

// oneLine replaces what XML cannot hold, and line breaks, with spaces.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, s)
}

// shorten cuts the middle out of s until it fits, since long names often
// differ only at their ends.
func shorten(s string, size, room float64) string {
	runes := []rune(oneLine(s))
	if len(runes) <= longestText && textWidth(string(runes), size) <= room {
		return string(runes)
	}
	for keep := min(len(runes)-1, int(room/size*3)); keep > 0; keep -= 1 + keep/30 {
		cut := string(runes[:keep-keep/3]) + "…" + string(runes[len(runes)-keep/3:])
		if textWidth(cut, size) <= room {
			return cut
		}
	}
	return "…"
}

// wrap breaks s at line ends and spaces into at most most lines. whole says
// that nothing had to be cut.
func wrap(s string, size, room float64, most int) (lines []string, whole bool) {
	for paragraph := range strings.Lines(s) {
		words := strings.Fields(oneLine(paragraph))
		for len(words) > 0 {
			n := 1
			if len(lines) >= most-1 {
				n = len(words)
			}
			for n < len(words) && textWidth(strings.Join(words[:n+1], " "), size) <= room {
				n++
			}
			lines, words = append(lines, strings.Join(words[:n], " ")), words[n:]
		}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], strings.Join(lines[most-1:], " "))
	}
	whole = true
	for i, line := range lines {
		lines[i] = shorten(line, size, room)
		whole = whole && lines[i] == line
	}
	return lines, whole
}

// writeLines draws lines as a block whose middle is at y.
func writeLines(out surface, x, y float64, lines []string, p pen) {
	for i, line := range lines {
		out.text(x, y+(float64(i)-float64(len(lines)-1)/2)*leading, line, p)
	}
}

// number writes v with about three significant digits, and whole numbers in full.
func number(v float64, percent bool) string {
	if math.IsNaN(v) {
		return "missing"
	}
	if percent {
		return number(math.Round(v*1000)/10, false) + "%"
	}
	size := math.Abs(v)
	switch {
	case size >= 1e12 || size < 1e-4 && size > 0:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case v == math.Round(v) || size >= 1000:
		return fixed(v, 0)
	}
	digits := max(1, 2-int(math.Floor(math.Log10(size))))
	return strings.TrimSuffix(strings.TrimRight(fixed(v, digits), "0"), ".")
}

// fixed writes v with a true minus sign, none on zero, and commas from 10,000
// so that years stay as they are.
func fixed(v float64, digits int) string {
	s := strconv.FormatFloat(math.Abs(v), 'f', digits, 64)
	if whole, _, _ := strings.Cut(s, "."); len(whole) > 4 {
		for at := len(whole) - 3; at > 0; at -= 3 {
			s = s[:at] + "," + s[at:]
		}
	}
	if v < 0 && strings.Trim(s, "0.") != "" {
		return "−" + s
	}
	return s
}
