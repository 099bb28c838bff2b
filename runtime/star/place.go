package star

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"codemode/runtime/star/pylib"
	"codemode/runtime/star/pysyntax"
)

// A place is something that translated code reads and assigns through its one attribute.
type place struct{ opaque }

func (place) String() string      { return "<variable>" }
func (place) Type() string        { return "variable" }
func (place) AttrNames() []string { return []string{pysyntax.Contents} }

// A cell is a variable that global, nonlocal or := assigns.
type cell struct {
	place
	name  string
	value starlark.Value
}

func newCell(args starlark.Tuple) (starlark.Value, error) {
	c := &cell{name: pylib.Str(args[0])}
	if len(args) > 1 {
		c.value = args[1]
	}
	return c, nil
}

func store(args starlark.Tuple) (starlark.Value, error) {
	args[0].(*cell).value = args[1]
	return args[1], nil
}

func (c *cell) Attr(string) (starlark.Value, error) {
	if c.value == nil {
		return nil, fmt.Errorf("variable %s referenced before assignment", c.name)
	}
	return c.value, nil
}

func (c *cell) SetField(_ string, value starlark.Value) error {
	c.value = value
	return nil
}

// A span is a slice of a list, as a target.
type span struct {
	place
	list         *starlark.List
	lo, hi, step starlark.Value
}

func newSpan(args starlark.Tuple) (starlark.Value, error) {
	list, ok := args[0].(*starlark.List)
	if !ok {
		return nil, fmt.Errorf("cannot change a slice of a %s", args[0].Type())
	}
	return &span{list: list, lo: args[1], hi: args[2], step: args[3]}, nil
}

func (s *span) Attr(string) (starlark.Value, error) { return pylib.Slice(s.list, s.lo, s.hi, s.step) }

func (s *span) SetField(_ string, value starlark.Value) error {
	if s.step != starlark.None {
		return errors.New("cannot change a slice with a step; assign its items in a loop")
	}
	items, err := itemsOf(value)
	if err != nil {
		return err
	}
	replaced, err := s.Attr("")
	if err != nil {
		return err
	}
	start := 0
	if s.lo != starlark.None {
		before, _ := pylib.Slice(s.list, nil, s.lo, nil) // The bound has just been accepted.
		start = starlark.Len(before)
	}
	old := slices.Collect(s.list.Elements())
	return refill(s.list, slices.Replace(old, start, start+starlark.Len(replaced), items...))
}
