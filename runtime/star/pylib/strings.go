package pylib

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func stringTable() table {
	t := table{
		"format(*, **)": func(c *call) value {
			return str((&filler{args: c.rest, named: makeDict(&call{th: c.th, named: c.named})}).fill(c.self()))
		},
		"format_map(mapping)":        func(c *call) value { return str((&filler{named: c.arg[0]}).fill(c.self())) },
		"encode(encoding?, errors?)": func(c *call) value { return starlark.Bytes(transcode(c, c.self())) },
		"join(iterable)":             func(c *call) value { return c.inherited("join", Iterable(c.arg[0])) },
		"split(sep?, maxsplit?)":     split,
		"rsplit(sep?, maxsplit?)":    split,
		"splitlines(keepends?)":      func(c *call) value { return texts(splitLines(c.self(), c.flag(0))) },
		"translate(table)":           translate,
		"lower()":                    func(c *call) value { return str(lower(c.self())) },
		"upper()":                    func(c *call) value { return str(upper(c.self())) },
		"casefold()":                 func(c *call) value { return str(cases.Fold().String(c.self())) },
		"title()":                    func(c *call) value { return str(casedRun().ReplaceAllStringFunc(c.self(), capitalize)) },
		"capitalize()":               func(c *call) value { return str(capitalize(c.self())) },
		"swapcase()":                 swapCase,
		"isascii()":                  func(c *call) value { return boolean(length(c.recv) == len(c.self())) },
		"isupper()":                  func(c *call) value { return boolean(onlyCase(c.self(), unicode.IsUpper, unicode.IsLower)) },
		"islower()":                  func(c *call) value { return boolean(onlyCase(c.self(), unicode.IsLower, unicode.IsUpper)) },
		"isspace()":                  every(isSpace),
		"isdecimal()":                every(unicode.IsDigit),
		"isnumeric()":                every(unicode.IsNumber),
		"isalnum()":                  every(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
		"ljust(width, fillchar?)":    justify("<"),
		"rjust(width, fillchar?)":    justify(">"),
		"center(width, fillchar?)":   justify("^"),
		"zfill(width)": func(c *call) value {
			s, sign := c.self(), 0
			if strings.IndexAny(s, "+-") == 0 {
				sign = 1
			}
			return str(spec{fill: "0", align: "=", width: bounded(c.int(0))}.pad(s[:sign], s[sign:]))
		},
		"count(sub, start?, end?)": func(c *call) value {
			if part, _, ok := window(c); ok {
				return integer(strings.Count(part, c.text(0)))
			}
			return integer(0)
		},
	}
	for name, search := range map[string]func(s, sub string) int{"": strings.Index, "r": strings.LastIndex} {
		t[name+"find(sub, start?, end?)"] = func(c *call) value { return integer(find(c, search)) }
		t[name+"index(sub, start?, end?)"] = func(c *call) value {
			if at := find(c, search); at >= 0 {
				return integer(at)
			}
			panic(failf("%s: substring not found", c.name))
		}
	}
	for name, test := range map[string]func(s, affix string) bool{"startswith": strings.HasPrefix, "endswith": strings.HasSuffix} {
		t[name+"(affix, start?, end?)"] = func(c *call) value {
			part, _, ok := window(c)
			affixes, isTuple := c.arg[0].(tuple)
			if !isTuple {
				affixes = c.arg[:1]
			}
			return boolean(ok && slices.ContainsFunc(affixes, func(affix value) bool { return test(part, text(affix)) }))
		}
	}
	for name, trim := range map[string]func(string, func(rune) bool) string{
		"strip": strings.TrimFunc, "lstrip": strings.TrimLeftFunc, "rstrip": strings.TrimRightFunc,
	} {
		t[name+"(chars?)"] = func(c *call) value {
			if !c.has(0) {
				return str(trim(c.self(), isSpace))
			}
			return str(trim(c.self(), func(r rune) bool { return strings.ContainsRune(c.text(0), r) }))
		}
	}
	return t
}

// window is the part of the receiver between the start and end arguments, and the byte at which it begins.
func window(c *call) (part string, offset int, ok bool) {
	if !c.has(1) && !c.has(2) {
		return c.self(), 0, true
	}
	p := measure(c.self())
	from, to := sliceBound(c.arg[1], p.count, 0, 0, p.count+1), sliceBound(c.arg[2], p.count, p.count, 0, p.count)
	return p.cut(from, to), p.offset(from), from <= to
}

func find(c *call, search func(s, sub string) int) int {
	part, offset, ok := window(c)
	if at := search(part, c.text(0)); ok && at >= 0 {
		return measure(c.self()).position(offset + at)
	}
	return -1
}

var casedRun = pattern(`[\p{Lu}\p{Ll}\p{Lt}]+`)

func lower(s string) string {
	if utf8.RuneCountInString(s) == len(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

func upper(s string) string {
	if utf8.RuneCountInString(s) == len(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func capitalize(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return cases.Title(language.Und).String(s[:size]) + lower(s[size:])
}

func swapCase(c *call) value {
	return str(strings.Join(mapped(strings.Split(c.self(), ""), func(char string) string {
		if swapped := lower(char); swapped != char {
			return swapped
		}
		return upper(char)
	}), ""))
}

func onlyCase(s string, wanted, other func(rune) bool) bool {
	return strings.ContainsFunc(s, wanted) && !strings.ContainsFunc(s, other)
}

func every(test func(rune) bool) func(*call) value {
	return func(c *call) value { return boolean(c.self() != "" && strings.TrimLeftFunc(c.self(), test) == "") }
}

func justify(align string) func(*call) value {
	return func(c *call) value {
		s, body := spec{fill: string(c.character(1, " ")), align: align, width: bounded(c.int(0))}, c.self()
		// Unlike a format, center puts the odd character on the left when the width is odd.
		if room := s.width - length(c.recv); align == "^" && room > 0 && room&s.width&1 == 1 {
			body = s.fill + body
		}
		return str(s.pad("", body))
	}
}

func makeTranslation(c *call) value {
	dict := new(starlark.Dict)
	code := func(v value) value {
		if is[str](v) {
			return c.plain("ord", v)
		}
		return v
	}
	if !c.has(1) {
		for key := range each(c.arg[0]) {
			check(dict.SetKey(code(key), index(c.arg[0], key)))
		}
		return dict
	}
	for pair := range each(c.zip(c.arg[:2], true)) {
		check(dict.SetKey(code(pair.(tuple)[0]), code(pair.(tuple)[1])))
	}
	for char := range each(c.or(2, str(""))) {
		check(dict.SetKey(code(char), none))
	}
	return dict
}

func translate(c *call) value {
	replacements := argument[*starlark.Dict](c, 0, c.arg[0], "dict")
	var out strings.Builder
	for _, r := range c.self() {
		switch v, found := lookup(replacements, integer(int(r))); {
		case !found:
			out.WriteRune(r)
		case is[str](v):
			out.WriteString(text(v))
		case v != none:
			out.WriteString(character(toInt(v)))
		}
	}
	return str(out.String())
}
