package pylib

import (
	"strings"
)

var placeholder = pattern(`\$(?:\$|[a-zA-Z_]\w*|\{[a-zA-Z_]\w*\})?`)

// newTemplate is string.Template.
func newTemplate(c *call) value {
	source := c.text(0)
	substitute := func(c *call) value {
		values := makeDict(c)
		return str(placeholder().ReplaceAllStringFunc(source, func(mark string) string {
			if mark == "$$" {
				return "$"
			}
			if v, found := lookup(values, str(strings.Trim(mark, "${}"))); found && mark != "$" {
				return Str(v)
			}
			if c.name == "substitute" {
				panic(failf("substitute: there is no value for %s; write $$ for a dollar sign", mark))
			}
			return mark
		}))
	}
	return &record{object{c.name}, table{"substitute(*, **)": substitute, "safe_substitute(*, **)": substitute}.members()}
}
