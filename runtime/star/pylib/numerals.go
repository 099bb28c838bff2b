package pylib

import (
	"strconv"
	"strings"
)

var digitSeparator = pattern(`(\d)_(\d)`)

// numeral strips what Python allows around and between the digits of a number.
func numeral(s str) string {
	t := strings.TrimSpace(string(s))
	for strings.Contains(t, "_") && digitSeparator().MatchString(t) {
		t = digitSeparator().ReplaceAllString(t, "$1$2")
	}
	return t
}

func makeInt(c *call) value {
	s, isText := c.arg[0].(str)
	switch {
	case c.arg[0] == nil:
		return integer(0)
	case isText:
		if strings.TrimSpace(string(s)) == "" {
			panic(failf("int: the text is empty"))
		}
		return c.plain("int", str(numeral(s)), c.or(1, integer(10)))
	case c.has(1):
		panic(failf("int: can't convert non-string with explicit base"))
	case is[decimal](c.arg[0]):
		return truncated(c.arg[0])
	}
	return c.plain("int", c.arg[0])
}

func makeFloat(c *call) value {
	if c.arg[0] == nil {
		return float(0)
	}
	s, isText := c.arg[0].(str)
	if is[decimal](c.arg[0]) {
		return float(toFloat(c.arg[0]))
	}
	if !isText {
		return c.plain("float", c.arg[0])
	}
	f, err := strconv.ParseFloat(numeral(s), 64)
	if err != nil && finite(f) || strings.ContainsAny(string(s), "xX") {
		panic(failf("float: could not convert %.60q to a number", string(s)))
	}
	return float(f)
}
