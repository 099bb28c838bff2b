package js

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var isoDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[+-]\d\d)?\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?` +
		`(?:[Tt]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:[Zz]|[+-]\d\d:?\d\d)?)?$`)
})

// dateToken matches a number, a word, a remark in brackets, or any one character.
var dateToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+|[^\x00-@\pZ\x{feff}]+|\([^)]*\)?|(?s:.)`)
})

var (
	monthPrefixes = [...]string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}
	zoneHours     = map[string]int{
		"z": 0, "ut": 0, "utc": 0, "gmt": 0, "edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
	}
)

// standardDate rewrites a date in ISO form, or as nothing if V8 would refuse it.
// The standard leaves other forms to the engine, and goja finds a day in "Q3 2024", "10.0.0.1" and "1709634030".
func standardDate(text string) string {
	if isoDate().MatchString(text) {
		return strings.ToUpper(text)
	}
	if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == '-' && isoDate().MatchString(text[:len(time.DateOnly)]) {
		return "" // An offset with no time, which would pass for one.
	}
	d := looseDate{tokens: dateToken().FindAllString(strings.ToLower(text), -1)}
	for len(d.tokens) > 0 {
		if !d.read(d.next()) {
			return ""
		}
	}
	year, month, day := d.calendar()
	clock, ok := d.timeOfDay()
	if !ok || len(d.day) == 0 || year > 999_999 || month < 1 || month > 12 || day < 1 || day > 31 {
		return ""
	}
	moment := time.Date(year, time.Month(month), day, 0, -d.zoneSign*d.zoneMinutes, 0, 0, time.UTC).Add(clock)
	return fmt.Sprintf("%+07d%s", moment.Year(), moment.Format("-01-02T15:04:05.000Z"))
}

// A looseDate gathers the parts of a date that is not in ISO form.
type looseDate struct {
	tokens                []string
	day                   []int // up to three numbers, as written
	clock                 []int // hours, minutes, seconds, milliseconds
	namedMonth            int
	meridiem              string
	zoneSign, zoneMinutes int // the sign is 0 until a zone is read
	sawNumber             bool
}

func (d *looseDate) peek() string {
	if len(d.tokens) == 0 {
		return ""
	}
	return d.tokens[0]
}

func (d *looseDate) next() string {
	token := d.peek()
	d.tokens = d.tokens[min(1, len(d.tokens)):]
	return token
}

func (d *looseDate) skip(token string) bool { return d.peek() == token && d.next() == token }

func isNumeral(token string) bool { return token != "" && '0' <= token[0] && token[0] <= '9' }

func numeral(token string) int {
	n, _ := strconv.ParseInt(token, 10, 32) // Too large a number saturates, and is refused later.
	return int(n)
}

// read takes in a token, and reports whether the text may still be a date.
func (d *looseDate) read(token string) bool {
	switch sign := token == "+" || token == "-"; {
	case isNumeral(token):
		d.sawNumber = true
		return d.readNumber(numeral(token))
	case sign && (len(d.clock) > 0 || d.zoneSign != 0 && d.zoneMinutes == 0):
		return d.readOffset(token)
	case sign || token == ")":
		return !d.sawNumber
	case token[0] >= 'A' && strings.Trim(token, "\u00a0\u2009\u202f\u3000\ufeff") != "":
		return d.readWord(token)
	}
	return true
}

func (d *looseDate) readNumber(n int) bool {
	if d.skip(":") {
		d.clock = append(d.clock, n)
		return len(d.clock) <= 4
	}
	fraction := d.skip(".")
	if len(d.clock) == 0 || len(d.clock) > 3 || n >= [...]int{1: 60, 2: 60, 3: 1000}[len(d.clock)] {
		d.day = append(d.day, n)
		d.skip("-")
		return len(d.day) <= 3
	}
	d.clock = append(d.clock, n)
	ended := slices.Contains([]string{"", "z", "+", "-"}, strings.TrimSpace(d.peek()))
	if fraction {
		ended = isNumeral(d.peek())
		d.clock = append(d.clock, numeral((d.next() + "000")[:3]))
	}
	d.clock = append(d.clock, 0, 0)[:4]
	return ended
}

// readOffset reads what follows the sign in +2, +0200 or +02:00.
func (d *looseDate) readOffset(sign string) bool {
	digits := d.next()
	d.zoneSign, d.zoneMinutes = numeral(sign+"1"), 60*numeral(digits)
	if d.skip(":") {
		minutes := d.next()
		d.zoneMinutes += numeral(minutes)
		return isNumeral(digits) && isNumeral(minutes) && numeral(minutes) < 60
	}
	if len(digits) > 2 {
		d.zoneMinutes = numeral(digits)/100*60 + numeral(digits)%100
	}
	return isNumeral(digits) && len(digits) <= 4
}

// readWord lets an unknown word pass only ahead of all numbers, as a weekday is.
func (d *looseDate) readWord(word string) bool {
	month := slices.Index(monthPrefixes[:], word[:min(3, len(word))]) + 1
	switch hours, isZone := zoneHours[word]; {
	case (word == "am" || word == "pm") && len(d.clock) > 0:
		d.meridiem = word
	case month > 0:
		d.namedMonth = month
		d.skip("-")
	case isZone && d.sawNumber:
		d.zoneSign, d.zoneMinutes = 1, 60*hours
	default:
		return !d.sawNumber && !isNumeral(d.peek())
	}
	return true
}

// calendar puts the numbers in order. The first is the year if it cannot be a day, and each that is missing is 1.
func (d *looseDate) calendar() (year, month, day int) {
	n := slices.Concat(d.day, []int{1, 1, 1})
	switch yearFirst := n[0] < 1 || n[0] > 31; {
	case d.namedMonth > 0 && yearFirst:
		year, month, day = n[0], d.namedMonth, n[1]
	case d.namedMonth > 0:
		year, month, day = n[1], d.namedMonth, n[0]
	case yearFirst:
		year, month, day = n[0], n[1], n[2]
	default:
		year, month, day = n[2], n[0], n[1]
	}
	if year < 50 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	return year, month, day
}

func (d *looseDate) timeOfDay() (time.Duration, bool) {
	n := slices.Concat(d.clock, []int{0, 0, 0, 0})
	if n[0] > 24 || n[0] > 12 && d.meridiem != "" || n[1] > 59 || n[2] > 59 || n[3] > 999 {
		return 0, false
	}
	switch d.meridiem {
	case "am":
		n[0] %= 12
	case "pm":
		n[0] = n[0]%12 + 12
	}
	elapsed := time.Duration(((n[0]*60+n[1])*60+n[2])*1000+n[3]) * time.Millisecond
	return elapsed, elapsed <= 24*time.Hour
}
