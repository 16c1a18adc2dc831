package cells

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Mark is what the spelling of a number says about the file's decimal mark.
type Mark uint8

// The marks.
const (
	NotANumber Mark = iota
	NoMark          // 12
	Point           // 1.5, 1,234,567
	Comma           // 1,5, 1.234.567
	PointOrThousands
	CommaOrThousands
)

// Number is a cell read as a number.
type Number struct {
	Mark Mark
	// Value takes a doubtful mark, as in 1.234, for a decimal one.
	Value float64
	// Grouped takes it for a thousands separator.
	Grouped float64
	// Code is set for whole numbers that would not survive being numbers: those
	// with leading zeros or more than 15 digits.
	Code bool
	Unit string // such as % or €
}

// ReadNumber reads a cell's [Text] as people write numbers.
func ReadNumber(text string) Number {
	if len(text) > 400 {
		return Number{}
	}
	text = strings.Map(narrowed, text)
	start := strings.IndexFunc(text, isDigit)
	if start < 0 {
		return Number{}
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') {
		start--
	}
	end := strings.LastIndexFunc(text, isDigit) + 1
	before, after := strings.ReplaceAll(text[:start], " ", ""), strings.TrimSpace(text[end:])
	negative := strings.HasPrefix(before, "-") || strings.HasSuffix(before, "-")
	if len(before) > 0 && strings.Count(before, "-")+strings.Count(before, "+") == 1 {
		before = strings.Trim(before, "+-")
	}
	if before != "" && (after != "" || !isCurrency(before)) || after != "" && !isUnit(after) {
		return Number{}
	}
	n := readDigits(text[start:end])
	if negative {
		n.Value, n.Grouped = -n.Value, -n.Grouped
	}
	n.Unit = before + after
	n.Code = n.Code && n.Unit == "" && !negative
	return n
}

// narrowed gives full-width characters, the minus sign and thin spaces as ASCII.
func narrowed(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '−':
		return '-'
	case r > unicode.MaxASCII && unicode.IsSpace(r):
		return ' '
	}
	return r
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// AllDigits reports whether text holds nothing but digits.
func AllDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

func isCurrency(word string) bool {
	symbol := []rune(strings.TrimPrefix(strings.TrimPrefix(word, "US"), "R"))
	return len(symbol) == 1 && unicode.Is(unicode.Sc, symbol[0]) || slices.Contains([]string{"EUR", "USD", "BRL", "GBP"}, word)
}

func isUnit(word string) bool {
	return isCurrency(word) || slices.Contains([]string{
		"%", "euros", "h", "hours", "horas", "min", "days", "días", "dias", "years", "años", "anos",
		"km", "cm", "kg", "ects", "credits", "créditos", "pts", "points", "puntos", "pontos",
	}, strings.ToLower(word))
}

// readDigits reads digits with their decimal mark, grouping and exponent.
func readDigits(text string) Number {
	exponent := ""
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		text, exponent = text[:at], text[at:]
	}
	n := Number{Mark: NoMark}
	whole, fraction := text, ""
	if at := strings.LastIndexAny(text, ".,"); at >= 0 {
		decimal, other, doubtful := Point, Comma, PointOrThousands
		if text[at] == ',' {
			decimal, other, doubtful = Comma, Point, CommaOrThousands
		}
		if strings.IndexByte(text, text[at]) < at {
			n.Mark = other
		} else if whole, fraction, n.Mark = text[:at], text[at+1:], decimal; len(fraction) == 3 && exponent == "" && leadsThousands(whole) {
			n.Mark = doubtful
		}
	}
	digits, ok := ungrouped(whole)
	value, err := strconv.ParseFloat(digits+"."+fraction+exponent, 64)
	if !ok || !AllDigits(fraction) || err != nil || strings.Contains(exponent, "_") {
		return Number{}
	}
	n.Value, n.Grouped = value, value
	if n.Mark == PointOrThousands || n.Mark == CommaOrThousands {
		n.Grouped = math.Round(value * 1000)
	}
	n.Code = text == digits && exponent == "" && (len(digits) > 15 || len(digits) > 1 && digits[0] == '0')
	return n
}

func leadsThousands(digits string) bool {
	return len(digits) >= 1 && len(digits) <= 3 && digits[0] != '0' && AllDigits(digits)
}

// ungrouped returns digits without the one separator between their thousands.
func ungrouped(text string) (digits string, ok bool) {
	at := strings.IndexAny(text, "., '")
	if at < 0 {
		return text, AllDigits(text)
	}
	groups := strings.Split(text, text[at:at+1])
	misfit := func(group string) bool { return len(group) != 3 || !AllDigits(group) }
	return strings.Join(groups, ""), leadsThousands(groups[0]) && !slices.ContainsFunc(groups[1:], misfit)
}

// IsMissingMarker reports whether text is a usual way to say that a number or a
// date is missing. Spreadsheet errors count.
func IsMissingMarker(text string) bool {
	switch strings.ToLower(text) {
	case "", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", `\n`, "missing", "?", ".", "..", "...", "…", "-", "--", "–", "—",
		"nd", "n/d", "n.d.", "s/d", "sin dato", "sin datos", "sem dados", "ns/nc",
		"#n/a", "#n/d", "#div/0!", "#¡div/0!", "#value!", "#valor!", "#¡valor!", "#ref!", "#¡ref!",
		"#num!", "#¡num!", "#núm!", "#null!", "#¡nulo!", "#nulo!", "#name?", "#¿nombre?", "#nome?":
		return true
	}
	return false
}

// WithoutCodes blanks, in place, the values that any of the markers spells, such
// as -99.
func WithoutCodes(values []float64, markers []string) []float64 {
	for _, marker := range markers {
		if code := ReadNumber(marker); code.Mark != NotANumber {
			for i, v := range values {
				if v == code.Value {
					values[i] = math.NaN()
				}
			}
		}
	}
	return values
}
