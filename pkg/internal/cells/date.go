package cells

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"edmlab/pkg/frame"
)

// Date is a cell read as a date, in days since 1970. A reading that is
// impossible is NaN; the two differ only for the likes of 03/04/2021.
type Date struct{ DayFirst, MonthFirst float64 }

// ReadDate reads a cell's [Text] as people write dates, with or without a time
// of day. A time zone is passed over, so the date stays the one written.
func ReadDate(text string) (Date, bool) {
	if len(text) < 6 || len(text) > 64 {
		return Date{}, false
	}
	text, clock, ok := cutClock(strings.ToLower(text))
	if !ok {
		return Date{}, false
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/-., ", r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "de" || part == "del" || part == "of" })
	if len(parts) == 4 && isWeekday(parts[0]) {
		parts = parts[1:]
	}
	if len(parts) != 3 {
		return Date{}, false
	}
	var d Date
	a, b, c := parts[0], parts[1], parts[2]
	switch {
	case len(a) == 4 && AllDigits(a):
		d.DayFirst = days(a, b, c)
		d.MonthFirst = d.DayFirst
	case !AllDigits(b) && monthNumber(b) > 0:
		d.DayFirst = days(c, b, a)
		d.MonthFirst = d.DayFirst
	case !AllDigits(a):
		d.DayFirst = days(c, a, b)
		d.MonthFirst = d.DayFirst
	case len(c) == 2 && strings.Contains(text, ".") && len(a)+len(b) < 4:
		return Date{}, false // a section number, such as 1.2.10
	default:
		d = Date{days(c, b, a), days(c, a, b)}
	}
	d.DayFirst, d.MonthFirst = d.DayFirst+clock, d.MonthFirst+clock
	return d, !math.IsNaN(d.DayFirst) || !math.IsNaN(d.MonthFirst)
}

// cutClock takes any time of day off the end of text, as a fraction of a day.
func cutClock(text string) (date string, clock float64, ok bool) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, 0, true
	}
	date = strings.TrimRightFunc(text[:colon], isDigit)
	rest := strings.NewReplacer(" ", "", "a.m.", "am", "p.m.", "pm", "utc", "z").Replace(text[len(date):])
	if zone := strings.IndexAny(rest, "z+-"); zone >= 0 {
		rest = rest[:zone]
	}
	for _, layout := range []string{"15:04:05", "15:04", "3:04:05pm", "3:04pm"} {
		if t, err := time.Parse(layout, rest); err == nil {
			return strings.TrimSuffix(date, "t"), frame.Day(t.AddDate(1970, 0, 0)), true
		}
	}
	return "", 0, false
}

// days returns a date's number, or NaN if there is no such date.
func days(yearText, monthText, dayText string) float64 {
	year, yearErr := strconv.Atoi(yearText)
	for _, ordinal := range []string{"st", "nd", "rd", "th", "º"} {
		dayText = strings.TrimSuffix(dayText, ordinal)
	}
	day, dayErr := strconv.Atoi(dayText)
	month := monthNumber(monthText)
	if len(yearText) == 2 {
		// Students' births and enrolments lie in the past, bar a few planned ends.
		if year += 2000; year >= 2050 {
			year -= 100
		}
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if yearErr != nil || dayErr != nil || len(dayText) > 2 || year < 1000 || year > 9999 || int(t.Month()) != month || t.Day() != day {
		return math.NaN()
	}
	return frame.Day(t)
}

// monthNumber reads a month's number or its name, whole or shortened, in
// English, Spanish or Portuguese. It returns 0 for anything else.
func monthNumber(text string) int {
	if AllDigits(text) && len(text) <= 2 {
		month, _ := strconv.Atoi(text)
		return month
	}
	return 1 + slices.IndexFunc([]string{
		"january enero janeiro", "february febrero fevereiro", "march marzo marco", "april abril", "may mayo maio",
		"june junio junho", "july julio julho", "august agosto", "september septiembre setiembre setembro",
		"october octubre outubro", "november noviembre novembro", "december diciembre dezembro",
	}, func(names string) bool { return beginsOneOf(names, text) })
}

func isWeekday(text string) bool {
	return beginsOneOf("monday tuesday wednesday thursday friday saturday sunday lunes martes miercoles jueves viernes sabado domingo", text)
}

func beginsOneOf(words, text string) bool {
	return len(text) >= 3 && unicode.IsLetter(rune(text[0])) && strings.Contains(" "+words, " "+frame.Fold(text))
}
