package js

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"codemode/runtime/script"
)

// A purpose is what a value is being encoded for.
type purpose uint8

const (
	forResult    purpose = iota // what is lost draws a warning
	forArguments                // nothing may be lost but undefined
	forDisplay                  // everything is shown, though not always as JSON
)

// A misfit is a way in which a value is not JSON.
type misfit uint8

const (
	absent misfit = iota
	notFinite
	notData
	unawaited
	endless
)

// mostNamed bounds the faults of one kind that get a warning each.
const mostNamed = 8

// A refusal is the panic that ends an encoding.
type refusal struct{ message, hint string }

// unfit deals with a value that JSON cannot hold, and reports false if it is left out.
func (e *encoder) unfit(misfit misfit, description, shown string) bool {
	switch {
	case e.purpose == forDisplay:
		e.out = append(e.out, shown...)
		return true
	case misfit == absent && (e.purpose == forArguments || len(e.path) == 0):
		return false
	case misfit == unawaited:
		panic(refusal{e.where() + " is a Promise: missing await", "Await it, or use await Promise.all(…) for a list of them."})
	case misfit == endless || e.purpose == forArguments:
		panic(refusal{message: e.where() + " is " + description + ", which JSON cannot hold"})
	}
	dropped := misfit != notFinite && len(e.path) > 0 && e.path[len(e.path)-1].index < 0
	e.noteLoss(description, dropped)
	if !dropped {
		e.out = append(e.out, "null"...)
	}
	return !dropped
}

// noteRounding warns of an argument that looks like a 64-bit id and is only a number, as after parseInt.
func (e *encoder) noteRounding(value goja.Value) {
	if e.purpose != forArguments || !goja.IsNumber(value) {
		return
	}
	if size := math.Abs(value.ToFloat()); size > maxExactInteger && size < 1<<64 {
		warning := e.where() + " was a number beyond 2^53, so its last digits may be wrong. For an exact integer, use BigInt(text)."
		if len(e.run.warnings) < mostNamed && !slices.Contains(e.run.warnings, warning) {
			e.run.warnings = append(e.run.warnings, warning)
		}
	}
}

// encodeResult writes a script's value, and adds warnings for what it loses.
func (r *run) encodeResult(value goja.Value) []byte {
	e := encoder{run: r, purpose: forResult}
	if failure := e.encode(value, script.ScriptError); failure != nil {
		if failure.Position.Line == 0 {
			failure = failure.At(r.program.locateStack(r.returnedAt))
		}
		panic(failure)
	}
	r.warnings = append(r.warnings, e.losses.warnings()...)
	return e.out
}

func (r *run) encodeArguments(value goja.Value) ([]byte, *script.Diagnostic) {
	e := encoder{run: r, purpose: forArguments}
	failure := e.encode(value, script.InvalidArguments)
	return e.out, failure
}

func (e *encoder) encode(value goja.Value, code script.Code) (failure *script.Diagnostic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			failure = script.Errorf(code, "%s", cause.message).WithHint(cause.hint)
		default:
			panic(cause)
		}
	}()
	exception := e.run.vm.Try(func() {
		if !e.value(value) {
			e.out = append(e.out, "null"...)
		}
	})
	if exception == nil {
		return nil
	}
	thrown := e.run.uncaught(rejection{reason: exception.Value(), stack: exception.Stack()})
	return script.Errorf(code, "reading %s failed: %s", e.where(), thrown.Message).At(thrown.Position)
}

func (e *encoder) where() string {
	if e.purpose == forArguments {
		return "arguments" + e.path.String()
	}
	return "result" + e.path.String()
}

// A trail leads from a value to one of its parts.
type trail []step

// A step is an index, or a key if the index is negative.
type step struct {
	key   string
	index int64
}

func (p trail) String() string {
	const longest = 12
	var text strings.Builder
	for _, s := range p[:min(len(p), longest)] {
		switch {
		case s.index >= 0:
			fmt.Fprintf(&text, "[%d]", s.index)
		case s.key == "" || strings.ContainsFunc(s.key, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }):
			fmt.Fprintf(&text, "[%q]", s.key)
		default:
			text.WriteString("." + s.key)
		}
	}
	if len(p) > longest {
		text.WriteString("…")
	}
	return text.String()
}

func (p trail) lastKey() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1].key
}

// losses gathers what a result could not hold. The same fault in the same field of many rows is one loss.
type losses struct {
	named  []loss
	others int
}

type loss struct {
	key, description string
	message          string
	repeats          int
}

func (e *encoder) noteLoss(description string, dropped bool) {
	l, key := &e.losses, e.path.lastKey()
	if i := slices.IndexFunc(l.named, func(known loss) bool { return known.key == key && known.description == description }); i >= 0 {
		l.named[i].repeats++
		return
	}
	if len(l.named) == mostNamed {
		l.others++
		return
	}
	fate := "became null"
	if dropped {
		fate = "was left out"
	}
	l.named = append(l.named, loss{key: key, description: description, message: e.where() + " is " + description + " and " + fate})
}

func (l *losses) warnings() []string {
	var warnings []string
	for _, each := range l.named {
		if each.repeats > 0 {
			each.message += fmt.Sprintf(" (and %d more like it)", each.repeats)
		}
		warnings = append(warnings, each.message)
	}
	if l.others > 0 {
		warnings = append(warnings, fmt.Sprintf("%d more parts of the result were not JSON", l.others))
	}
	return warnings
}
