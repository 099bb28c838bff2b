package pylib

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
)

// A match holds each group's span in code points, which is -1, -1 for one that took no part.
type match struct {
	object
	re    *regex
	text  codePoints
	spans [][2]int
}

func (m *match) String() string {
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%.50s>", m.spans[0][0], m.spans[0][1], Repr(m.group(0, none)))
}

func (m *match) Get(key value) (_ value, _ bool, err error) {
	defer catch(&err)
	return m.group(m.number(key), none), true, nil
}

func (m *match) number(key value) int {
	if key == nil {
		return 0
	}
	return groupNumber(m.re.names, Str(key))
}

func (m *match) group(n int, fallback value) value {
	if m.spans[n][0] < 0 {
		return fallback
	}
	return str(m.text.cut(m.spans[n][0], m.spans[n][1]))
}

func (m *match) groups(fallback value) tuple {
	all := make(tuple, len(m.re.names))
	for i := range all {
		all[i] = m.group(i+1, fallback)
	}
	return all
}

// found is the match as findall gives it.
func (m *match) found() value {
	if len(m.re.names) > 1 {
		return m.groups(str(""))
	}
	return m.group(len(m.re.names), str(""))
}

func matchTable() table {
	span := func(c *call) tuple {
		m := c.recv.(*match)
		return integers(m.spans[m.number(c.arg[0])][:]...)
	}
	return table{
		"span(group?)":     func(c *call) value { return span(c) },
		"start(group?)":    func(c *call) value { return span(c)[0] },
		"end(group?)":      func(c *call) value { return span(c)[1] },
		"groups(default?)": func(c *call) value { return c.recv.(*match).groups(c.or(0, none)) },
		"expand(template)": func(c *call) value { return str(c.recv.(*match).re.template(c.text(0))(c.recv.(*match))) },
		"group(group?, *)": func(c *call) value {
			if len(c.rest) == 0 {
				return index(c.recv, c.arg[0])
			}
			return tuple(mapped(append(c.arg, c.rest...), func(key value) value { return index(c.recv, key) }))
		},
		"groupdict(default?)": func(c *call) value {
			m, dict := c.recv.(*match), new(starlark.Dict)
			for i, name := range m.re.names {
				if name != "" {
					check(dict.SetKey(str(name), m.group(i+1, c.or(0, none))))
				}
			}
			return dict
		},
	}
}

var templateToken = pattern(`(?s)\\g<([^>]+)>|\\(?:0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.)|[^\\]+|(\\)`)

// template prepares the replacement text of sub.
func (re *regex) template(source string) func(*match) string {
	type part struct {
		text  string
		group int // -1 for text
	}
	parts := mapped(templateToken().FindAllStringSubmatch(source, -1), func(m []string) part {
		switch token := m[0]; {
		case m[2] != "":
			panic(failf("re: the replacement ends inside an escape"))
		case m[1] != "":
			return part{group: groupNumber(re.names, m[1])}
		case isGroupReference(token):
			return part{group: groupNumber(re.names, token[1:])}
		case token == `\\` || token[0] == '\\' && alphanumeric().MatchString(token[1:]):
			return part{unescape(token), -1}
		}
		return part{m[0], -1}
	})
	return func(m *match) string {
		return strings.Join(mapped(parts, func(p part) string {
			if p.group < 0 {
				return p.text
			}
			return text(m.group(p.group, str("")))
		}), "")
	}
}
