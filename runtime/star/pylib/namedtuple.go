package pylib

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// A namedTuple is a tuple whose items are also attributes.
type namedTuple struct {
	tuple
	name   string
	fields []string
}

// unnamed turns a namedtuple into a tuple, and leaves the rest.
func unnamed(v value) value {
	if t, ok := v.(*namedTuple); ok {
		return t.tuple
	}
	return v
}

func (*namedTuple) Type() string     { return "namedtuple" }
func (t *namedTuple) String() string { return Repr(t) }

func (t *namedTuple) AttrNames() []string { return t.fields }

func (t *namedTuple) CompareSameType(op syntax.Token, other value, depth int) (bool, error) {
	return t.tuple.CompareSameType(op, other.(*namedTuple).tuple, depth)
}

func (t *namedTuple) Attr(name string) (value, error) {
	if i := slices.Index(t.fields, name); i >= 0 {
		return t.tuple[i], nil
	}
	if i := slices.Index(t.fields, "netloc"); i >= 0 && (name == "hostname" || name == "port") {
		return hostPart(Str(t.tuple[i]), name)
	}
	if name == "geturl" && slices.Contains(t.fields, "netloc") {
		return function("geturl()", func(*call) value { return unsplitURL(t.tuple) }), nil
	}
	if name == "_fields" {
		return tuple(collect(texts(t.fields))), nil
	}
	return nil, nil
}

func (t *namedTuple) print(p *printer) {
	p.WriteString(t.name + "(")
	for i, field := range t.fields {
		p.WriteString(strings.Repeat(", ", min(i, 1)) + field + "=")
		p.value(t.tuple[i])
	}
	p.WriteString(")")
}

func namedTupleTable() table {
	return table{
		"_asdict()": func(c *call) value {
			return c.plain("dict", c.zip(tuple{texts(c.recv.(*namedTuple).fields), c.recv}, true))
		},
		"_replace(**)": func(c *call) value {
			t := *c.recv.(*namedTuple)
			t.tuple = slices.Clone(t.tuple)
			for _, pair := range c.named {
				i := slices.Index(t.fields, text(pair[0]))
				if i < 0 {
					panic(failf("_replace: %s has no field %s", t.name, pair[0]))
				}
				t.tuple[i] = pair[1]
			}
			return &t
		},
	}
}

var identifier = pattern(`^\pL[\pL\pN_]*$`)

func namedTupleClass(c *call) value {
	name, fields := c.text(0), mapped(c.items(1), text)
	if is[str](c.arg[1]) {
		fields = strings.Fields(strings.ReplaceAll(c.text(1), ",", " "))
	}
	for i, field := range append(fields, name) {
		if !identifier().MatchString(field) || i < len(fields) && slices.Index(fields, field) < i {
			panic(failf("namedtuple: the name %q is invalid or repeated", field))
		}
	}
	return newClass(fmt.Sprintf("%s(%s)", name, strings.Join(fields, ", ")), "namedtuple "+name, func(c *call) value {
		return &namedTuple{c.arg, name, fields}
	})
}
