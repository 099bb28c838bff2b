package pylib

import (
	"regexp"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

var (
	percentSyntax = pattern(`(?s)%(\([^)]*\))?([-+ #0]*)(\*|\d*)(\.\*|\.\d*)?[hlL]?(.?)`)
	fieldSyntax   = pattern(`\{\{|\}\}|\{([^{}!:.\[]*)((?:\.\w+|\[[^\]]+\])*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]`)
	accessSyntax  = pattern(`\.(\w+)|\[([^\]]+)\]`)
)

// rewrite replaces each match with what replace makes of its groups.
func rewrite(re *regexp.Regexp, s string, replace func(groups []string) string) string {
	return re.ReplaceAllStringFunc(s, func(match string) string { return replace(re.FindStringSubmatch(match)) })
}

// interpolate is template % operand.
func interpolate(template string, operand value) string {
	args, isTuple := operand.(tuple)
	if !isTuple {
		args = tuple{operand}
	}
	next := func() (v value) {
		if len(args) == 0 {
			panic(failf("not enough arguments for format string"))
		}
		v, args = args[0], args[1:]
		return v
	}
	size := func(digits string) int {
		if digits == "*" {
			digits = strconv.Itoa(toInt(next()))
		}
		return must(strconv.Atoi("0" + digits))
	}
	out := rewrite(percentSyntax(), template, func(m []string) string {
		if m[0] == "%%" {
			return "%"
		}
		flag := func(name string) bool { return strings.Contains(m[2], name) }
		s := spec{width: bounded(size(m[3])), precision: -1, verb: m[5], alternate: flag("#"), zero: flag("0") && !flag("-")}
		if m[4] != "" {
			s.precision = bounded(size(m[4][1:]))
		}
		if flag("-") {
			s.align = "<"
		} else if !s.zero || oneOf(s.verb, "src") {
			s.align, s.zero = ">", false
		}
		if flag("+") {
			s.sign = "+"
		} else if flag(" ") {
			s.sign = " "
		}
		if m[1] != "" {
			return s.percent(index(operand, str(m[1][1:len(m[1])-1])))
		}
		return s.percent(next())
	})
	if len(args) > 0 && !is[starlark.Mapping](operand) {
		panic(failf("too many arguments for format string"))
	}
	return out
}

func (s spec) percent(v value) string {
	switch s.verb {
	case "s":
		return s.text(Str(v))
	case "r":
		return s.text(Repr(v))
	case "c":
		if is[str](v) && length(v) == 1 {
			return s.text(text(v))
		}
		return s.text(character(toInt(v)))
	case "d", "i", "u", "o", "x", "X":
		if is[decimal](v) {
			v = truncated(v)
		}
		n, err := starlark.NumberToInt(number(v))
		if err != nil {
			panic(failf("%%%s format requires a number: %w", s.verb, err))
		}
		return s.integer(n)
	case "e", "E", "f", "F", "g", "G":
		return s.float(toFloat(v))
	}
	panic(failf("unknown conversion %%%s; write %%%% for a percent sign", s.verb))
}

// A filler holds the arguments of str.format.
type filler struct {
	args  tuple
	named value
	used  int
}

func (f *filler) fill(template string) string {
	return rewrite(fieldSyntax(), template, func(m []string) string {
		switch m[0] {
		case "{{", "}}":
			return m[0][:1]
		case "{", "}":
			panic(failf("format: unmatched %q; write it twice for the brace itself", m[0]))
		}
		v := f.field(m[1])
		for _, access := range accessSyntax().FindAllStringSubmatch(m[2], -1) {
			if access[1] != "" && !is[*starlark.Dict](v) {
				v = attribute(v, access[1])
			} else if i, err := strconv.Atoi(access[2]); err == nil {
				v = index(v, integer(i))
			} else {
				v = index(v, str(access[1]+access[2]))
			}
		}
		return format(converted(v, m[3]), f.fill(m[4]))
	})
}

func (f *filler) field(name string) value {
	i, err := strconv.Atoi(name)
	if name == "" {
		i = f.used
		f.used++
	} else if err != nil {
		return index(f.named, str(name))
	}
	if i < 0 || i >= len(f.args) {
		panic(failf("format: there is no argument %d", i))
	}
	return f.args[i]
}

func attribute(v value, name string) value {
	if owner, ok := v.(starlark.HasAttrs); ok {
		if found := must(owner.Attr(name)); found != nil {
			return found
		}
	}
	panic(failf("%s has no .%s field or method", v.Type(), name))
}
