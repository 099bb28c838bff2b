package pylib

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.starlark.net/starlark"
)

const maxNesting = 1000

// Str is str(v).
func Str(v starlark.Value) string {
	switch v := v.(type) {
	case str:
		return string(v)
	case interface{ str() string }:
		return v.str()
	}
	return Repr(v)
}

// Repr is repr(v).
func Repr(v starlark.Value) string {
	var p printer
	p.value(v)
	return p.String()
}

type printer struct {
	strings.Builder
	open []value // the mutable containers that are being written
}

func (p *printer) value(v value) {
	switch v := v.(type) {
	case str:
		p.WriteString(quote(string(v), false))
	case starlark.Bytes:
		p.WriteString("b" + quote(string(v), true))
	case starlark.Float:
		p.WriteString(floatRepr(float64(v)))
	case *starlark.List:
		p.container(v, "[", "]")
	case *starlark.Dict:
		p.container(v, "{", "}")
	case *starlark.Set:
		if v.Len() == 0 {
			p.WriteString("set()")
		} else {
			p.container(v, "{", "}")
		}
	case tuple:
		if len(v) == 1 {
			p.container(v, "(", ",)")
		} else {
			p.container(v, "(", ")")
		}
	case interface{ print(*printer) }:
		v.print(p)
	default:
		p.WriteString(v.String())
	}
}

func (p *printer) container(v starlark.Iterable, opening, closing string) {
	p.WriteString(opening)
	defer p.WriteString(closing)
	if !is[tuple](v) {
		if len(p.open) == maxNesting || slices.Contains(p.open, value(v)) {
			p.WriteString("...")
			return
		}
		p.open = append(p.open, v)
		defer func() { p.open = p.open[:len(p.open)-1] }()
	}
	separator := ""
	for item := range starlark.Elements(v) {
		p.WriteString(separator)
		separator = ", "
		p.value(item)
		if dict, ok := v.(*starlark.Dict); ok {
			p.WriteString(": ")
			p.value(index(dict, item))
		}
	}
}

func quote(s string, bytes bool) string {
	mark := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	chars := []rune(s)
	if bytes {
		chars = mapped([]byte(s), func(b byte) rune { return rune(b) })
	}
	var out strings.Builder
	for _, r := range chars {
		switch short := strings.IndexRune("\n\r\t", r); {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		case unicode.IsPrint(r) && (!bytes || r < unicode.MaxASCII):
			out.WriteRune(r)
		default:
			out.WriteString(escaped(r))
		}
	}
	return string(mark) + out.String() + string(mark)
}

func escaped(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

func finite(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) }

func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case !finite(f):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
