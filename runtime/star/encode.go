package star

import (
	"encoding"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"
)

const (
	maxNesting  = 2000
	maxWarnings = 10
)

// An encoder writes Starlark values as compact JSON.
type encoder struct {
	// root names the whole value in messages.
	root string
	// lossy turns what JSON cannot hold from an error into a warning.
	lossy bool
	// bareFloats writes 2.0 as 2, which a tool that wants an integer accepts too.
	bareFloats bool

	out      []byte
	path     []step
	warnings []string
}

// A step is an open container, and the place in it that is being written.
type step struct {
	// mutable is the container if it could hold itself.
	mutable starlark.Value
	key     string
	index   int // -1 in an object
}

func encodeArguments(args *starlark.Dict) (jsontext.Value, error) {
	e := encoder{root: "args", bareFloats: true}
	return e.encode(args)
}

func (e *encoder) encode(value starlark.Value) (jsontext.Value, error) {
	err := e.value(value)
	return e.out, err
}

func (e *encoder) value(value starlark.Value) error {
	switch value := value.(type) {
	case starlark.NoneType:
		e.out = append(e.out, "null"...)
	case starlark.Bool:
		e.out = strconv.AppendBool(e.out, bool(value))
	case starlark.Int:
		if n, ok := value.Int64(); ok {
			e.out = strconv.AppendInt(e.out, n, 10)
		} else {
			e.out = value.BigInt().Append(e.out, 10)
		}
	case starlark.Float:
		return e.float(float64(value))
	case starlark.String:
		return e.text(string(value))
	case starlark.Bytes:
		return e.text(string(value))
	case startime.Time:
		return e.text(time.Time(value).Format(time.RFC3339Nano))
	case startime.Duration:
		return e.text(value.String())
	case encoding.TextMarshaler:
		text, err := value.MarshalText()
		return errors.Join(err, e.text(string(text)))
	case starlark.IterableMapping:
		return e.object(value)
	case *starlark.List:
		return e.array(value, value)
	case starlark.Iterable:
		return e.array(value, nil)
	case starlark.Callable:
		return e.null("the function " + value.Name())
	default:
		return e.null("a " + value.Type())
	}
	return nil
}

func (e *encoder) float(f float64) error {
	switch {
	case math.IsNaN(f):
		return e.null("NaN")
	case math.IsInf(f, 0):
		return e.null("Infinity")
	case math.Abs(f) >= 1<<53: // Bare digits would be read back as a different integer.
		e.out = strconv.AppendFloat(e.out, f, 'e', -1, 64)
	case f == math.Trunc(f) && !e.bareFloats:
		e.out = strconv.AppendFloat(e.out, f, 'f', 1, 64)
	default:
		e.out = jsontext.AppendFloat(e.out, f, 64)
	}
	return nil
}

func (e *encoder) text(text string) (err error) {
	if e.out, err = jsontext.AppendQuote(e.out, text); err != nil {
		return e.lose("text with invalid UTF-8", "U+FFFD stands for the broken characters")
	}
	return nil
}

func (e *encoder) null(what string) error {
	e.out = append(e.out, "null"...)
	return e.lose(what, "it became null")
}

func (e *encoder) lose(what, outcome string) error {
	if e.lossy && len(e.warnings) >= maxWarnings {
		return nil
	}
	message := fmt.Sprintf("%s is %s, which JSON cannot hold", e.where(), what)
	if !e.lossy {
		return errors.New(message)
	}
	e.warnings = append(e.warnings, message+"; "+outcome)
	return nil
}

func (e *encoder) open(bracket byte, mutable starlark.Value) error {
	if mutable != nil && slices.ContainsFunc(e.path, func(s step) bool { return s.mutable == mutable }) {
		return fmt.Errorf("%s contains itself, which JSON cannot hold", e.where())
	}
	if len(e.path) == maxNesting {
		return fmt.Errorf("%s is nested more than %d deep", e.root, maxNesting)
	}
	e.path = append(e.path, step{mutable: mutable, index: -1})
	e.out = append(e.out, bracket)
	return nil
}

// close ends a container, in which a comma follows every member.
func (e *encoder) close(bracket byte) {
	if last := len(e.out) - 1; e.out[last] == ',' {
		e.out = e.out[:last]
	}
	e.out = append(e.out, bracket)
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) array(items starlark.Iterable, mutable starlark.Value) error {
	if err := e.open('[', mutable); err != nil {
		return err
	}
	for item := range starlark.Elements(items) {
		e.path[len(e.path)-1].index++
		if err := e.value(item); err != nil {
			return err
		}
		e.out = append(e.out, ',')
	}
	e.close(']')
	return nil
}

func (e *encoder) object(dict starlark.IterableMapping) error {
	if err := e.open('{', dict); err != nil {
		return err
	}
	var converted map[string]bool
	for key, value := range starlark.Entries(dict) {
		name, isString := starlark.AsString(key)
		if !isString {
			var err error
			if name, err = e.keyName(key); err != nil {
				return err
			}
		}
		e.path[len(e.path)-1].key = name
		if !isString {
			if converted == nil {
				converted = stringKeys(dict)
			}
			if converted[name] {
				return fmt.Errorf("%s stands for two keys, since JSON keys are strings", e.where())
			}
			converted[name] = true
		}
		if err := e.text(name); err != nil {
			return err
		}
		e.out = append(e.out, ':')
		if err := e.value(value); err != nil {
			return err
		}
		e.out = append(e.out, ',')
	}
	e.close('}')
	return nil
}

// stringKeys does not ask a mapping for a key, which would make a defaultdict add it.
func stringKeys(dict starlark.Iterable) map[string]bool {
	names := map[string]bool{}
	for key := range starlark.Elements(dict) {
		if name, ok := starlark.AsString(key); ok {
			names[name] = true
		}
	}
	return names
}

// keyName spells a key that is no string as its JSON.
func (e *encoder) keyName(key starlark.Value) (string, error) {
	inner := encoder{root: "a key in " + e.root}
	encoded, err := inner.encode(key)
	if err != nil {
		return "", err
	}
	if encoded[0] == '"' {
		return string(unquote(encoded)), nil
	}
	return string(encoded), nil
}

// where is the path to the value that is being written.
func (e *encoder) where() string {
	var path strings.Builder
	path.WriteString(e.root)
	for _, s := range e.path {
		if s.index >= 0 {
			fmt.Fprintf(&path, "[%d]", s.index)
		} else {
			fmt.Fprintf(&path, ".%.60s", s.key)
		}
	}
	return path.String()
}
