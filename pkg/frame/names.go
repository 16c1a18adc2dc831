package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"edmlab/pkg/internal/slice"
)

// Fold returns the key under which a typed name matches: lower case, without
// accents, spaces or underscores.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, unaccented(s))
}

// Match returns the index of the name that equals typed, or else of every name
// that folds to the same key.
func Match(names []string, typed string) []int {
	if exact := slices.Index(names, typed); exact >= 0 {
		return []int{exact}
	}
	var fits []int
	key := Fold(typed)
	for i, name := range names {
		if Fold(name) == key {
			fits = append(fits, i)
		}
	}
	return fits
}

// Find returns the index of the one name that typed matches. what says in the
// error what the names are, such as "column"; the error lists the near names.
func Find(what string, names []string, typed string) (int, error) {
	fits := Match(names, typed)
	switch {
	case len(fits) == 1:
		return fits[0], nil
	case len(fits) > 1:
		return -1, fmt.Errorf("%q fits more than one %s (%s): spell one exactly", typed, what, quoteAll(gather(names, fits, "")))
	case len(names) == 0:
		return -1, fmt.Errorf("no %s %q: there are none", what, typed)
	default:
		return -1, fmt.Errorf("no %s %q; the nearest names are %s", what, typed, quoteAll(nearest(names, typed)))
	}
}

// Words splits a name such as StudentID or id_student at punctuation and
// capitals, and gives each word as [Fold] does.
func Words(name string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		before = r
	}
	return slice.Map(strings.FieldsFunc(spaced.String(), func(r rune) bool {
		return r == 'º' || !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	}), Fold)
}

func nearest(names []string, typed string) []string {
	const listed = 5
	key := Fold(typed)
	distance := make(map[string]int, len(names))
	for _, name := range names {
		folded := Fold(name)
		distance[name] = editDistance(folded, key)
		if strings.Contains(folded, key) {
			distance[name] = 1
		}
	}
	near := slices.Clone(names)
	slices.SortStableFunc(near, func(a, b string) int { return distance[a] - distance[b] })
	return near[:min(listed, len(near))]
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func quoteAll(names []string) string { return strings.Join(slice.Map(names, strconv.Quote), ", ") }

// Compare orders labels as people do: case and accents count only to break
// ties, and runs of digits go by their value, so "term 2" precedes "Term 10".
func Compare(a, b string) int {
	x, y := unaccented(a), unaccented(b)
	for x != "" && y != "" {
		if isDigit(x[0]) && isDigit(y[0]) {
			var m, n string
			m, x = cutNumber(x)
			n, y = cutNumber(y)
			if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
				return order
			}
			continue
		}
		if order := int(lower(x[0])) - int(lower(y[0])); order != 0 {
			return order
		}
		x, y = x[1:], y[1:]
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

func unaccented(s string) string {
	for i := range len(s) {
		if s[i] > unicode.MaxASCII {
			return strings.Map(func(r rune) rune {
				if unicode.Is(unicode.Mn, r) {
					return -1
				}
				return unicode.ToLower(r)
			}, norm.NFD.String(s))
		}
	}
	return s
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// cutNumber splits s after its leading digits, which lose their leading zeros.
func cutNumber(s string) (digits, rest string) {
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return strings.TrimLeft(s[:end], "0"), s[end:]
}
