package js

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// A console holds the state behind the global of that name.
type console struct {
	run     *run
	indent  string
	counts  map[string]int
	started map[string]time.Time
}

func (r *run) newConsole() goja.Value {
	c := &console{run: r, counts: map[string]int{}, started: map[string]time.Time{}}
	object := r.vm.NewObject()
	define := func(method func([]goja.Value), names ...string) {
		function := r.function(names[0], func(call goja.FunctionCall) goja.Value {
			method(call.Arguments)
			return goja.Undefined()
		})
		for _, name := range names {
			check(object.Set(name, function))
		}
	}
	define(c.log, "log", "info", "debug", "warn", "error", "trace")
	define(func(args []goja.Value) { c.log(args[:min(len(args), 1)]) }, "dir")
	define(c.table, "table")
	define(c.assert, "assert")
	define(c.group, "group", "groupCollapsed")
	define(func([]goja.Value) { c.indent = strings.TrimPrefix(c.indent, "  ") }, "groupEnd")
	define(c.count, "count")
	define(func(args []goja.Value) { delete(c.counts, label(args)) }, "countReset")
	define(func(args []goja.Value) { c.started[label(args)] = r.now() }, "time")
	define(c.elapsed, "timeEnd", "timeLog")
	define(func([]goja.Value) {}, "clear")
	return object
}

func (c *console) write(text string) {
	c.run.host.Log(c.indent + strings.ReplaceAll(text, "\n", "\n"+c.indent))
}

func (c *console) log(args []goja.Value) { c.write(c.run.format(args)) }

func (c *console) assert(args []goja.Value) {
	switch {
	case len(args) > 0 && args[0].ToBoolean():
	case len(args) > 1:
		c.write("Assertion failed: " + c.run.format(args[1:]))
	default:
		c.write("Assertion failed")
	}
}

func (c *console) group(args []goja.Value) {
	if len(args) > 0 {
		c.log(args)
	}
	c.indent += "  "
}

func (c *console) count(args []goja.Value) {
	name := label(args)
	c.counts[name]++
	c.write(fmt.Sprintf("%s: %d", name, c.counts[name]))
}

func (c *console) elapsed(args []goja.Value) {
	name := label(args)
	if start, ok := c.started[name]; ok {
		c.write(fmt.Sprintf("%s: %.3fms", name, c.run.now().Sub(start).Seconds()*1000))
	} else {
		c.write(name + ": no such timer")
	}
}

func label(args []goja.Value) string {
	if len(args) == 0 {
		return "default"
	}
	return args[0].String()
}

// format joins values with spaces, after filling the % specifiers of a first string.
func (r *run) format(args []goja.Value) string {
	var parts []string
	if len(args) > 1 && goja.IsString(args[0]) {
		var filled string
		filled, args = r.fill(args[0].String(), args[1:])
		parts = append(parts, filled)
	}
	for _, arg := range args {
		parts = append(parts, r.display(arg))
	}
	return strings.Join(parts, " ")
}

func (r *run) fill(template string, args []goja.Value) (filled string, unused []goja.Value) {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(template, "%")
		text.WriteString(before)
		switch {
		case !found:
			return text.String(), args
		case after != "" && len(args) > 0 && strings.IndexByte("sdifjoOc", after[0]) >= 0:
			text.WriteString(r.specified(after[0], args[0]))
			template, args = after[1:], args[1:]
		default:
			text.WriteByte('%')
			template = strings.TrimPrefix(after, "%")
		}
	}
}

func (r *run) specified(specifier byte, value goja.Value) string {
	switch {
	case specifier == 'c':
		return ""
	case specifier == 's' || goja.IsBigInt(value):
		return r.display(value)
	case specifier == 'd' || specifier == 'f':
		return value.ToNumber().String()
	case specifier == 'i':
		return r.vm.ToValue(math.Trunc(value.ToFloat())).String()
	}
	return r.inspect(value)
}

// display shows a value to a reader: text as it is, an Error by its message, and the rest much as JSON.
func (r *run) display(value goja.Value) string {
	if goja.IsString(value) {
		return value.String()
	}
	object, _ := value.(*goja.Object)
	if !isError(object) {
		return r.inspect(value)
	}
	text := strings.TrimSuffix(property(object, "name")+": "+property(object, "message"), ": ")
	if keys := errorDetails(object); len(keys) > 0 {
		text += " " + r.show(func(e *encoder) { e.fields(object, keys) })
	}
	return text
}

func (r *run) inspect(value goja.Value) string {
	return r.show(func(e *encoder) { e.value(value) })
}

// show returns what write encodes, as far as it gets: to log a value never throws.
func (r *run) show(write func(*encoder)) string {
	e := encoder{run: r, purpose: forDisplay}
	if r.vm.Try(func() { write(&e) }) != nil {
		e.out = append(e.out, "[a getter threw]"...)
	}
	return string(e.out)
}
