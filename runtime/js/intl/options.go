package intl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Options gives the value of an option as text, and whether it is present.
type Options func(name string) (string, bool)

// NoOptions is the empty set of options.
func NoOptions(string) (string, bool) { return "", false }

// A Setting is an entry of resolvedOptions.
type Setting struct {
	Name  string
	Value any
}

// A TypeError is a fault that ECMAScript reports as one. Every other error of this package is a RangeError.
type TypeError string

func (e TypeError) Error() string { return string(e) }

// Settings lists what a formatter's options came to.
type Settings []Setting

// Resolved returns the entries of resolvedOptions, in order.
func (s Settings) Resolved() []Setting { return s }

// note adds an entry, unless its value is empty.
func (s *Settings) note(name string, value any) {
	if value != "" {
		*s = append(*s, Setting{name, value})
	}
}

// A reader validates options, and keeps the first fault.
type reader struct {
	get Options
	err error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) text(name string) string {
	value, present := r.get(name)
	if present && value == "" {
		r.fail(fmt.Errorf("the option %s is empty", name))
	}
	return value
}

// choice reads an option that must be one of the choices, of which the first is the default.
func (r *reader) choice(name string, choices ...string) string {
	value := r.text(name)
	if slices.Contains(choices, value) {
		return value
	}
	if value != "" {
		advice := "leave it out"
		if listed := strings.TrimPrefix(strings.Join(choices, ", "), ", "); listed != "" {
			advice = "use " + listed
		}
		r.fail(fmt.Errorf("%s: %q is not supported; %s", name, value, advice))
	}
	return choices[0]
}

// integer reads an option in a range, and gives -1 if it is absent.
func (r *reader) integer(name string, low, high int) int {
	text := r.text(name)
	if text == "" {
		return -1
	}
	value, err := strconv.ParseFloat(text, 64)
	if err == nil && value >= float64(low) && value <= float64(high) {
		return int(value)
	}
	r.fail(fmt.Errorf("%s value is out of range; use %d to %d", name, low, high))
	return -1
}

func (r *reader) flag(name string) bool { return r.choice(name, "false", "true") == "true" }

// or gives an integer option's value, or a default if it is absent.
func or(value, fallback int) int {
	if value < 0 {
		return fallback
	}
	return value
}
