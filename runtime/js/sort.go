package js

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

// fewestForKeys is the length from which it pays to look at a comparator's source.
const fewestForKeys = 32

// A sorter is a run's sort and toSorted.
type sorter struct {
	*run
	arrays *goja.Object
	// splice is the engine's own, which stores many items without visiting each.
	splice goja.Value
}

// installSort replaces the engine's sort, which is slow and takes a comparator's -0 for "less".
func (r *run) installSort() {
	arrays := r.standard("Array", "prototype")
	s := sorter{run: r, arrays: arrays, splice: arrays.Get("splice")}
	defineHidden(arrays, "sort", r.function("sort", s.sortInPlace))
	defineHidden(arrays, "toSorted", r.function("toSorted", s.toSorted))
}

func (s sorter) sortInPlace(call goja.FunctionCall) goja.Value {
	list := call.This.ToObject(s.vm)
	sorted, holes := s.sorted(list, call.Argument(0))
	s.store(list, sorted)
	for i := range holes {
		check(list.Delete(strconv.Itoa(len(sorted) + i)))
	}
	return list
}

func (s sorter) toSorted(call goja.FunctionCall) goja.Value {
	sorted, holes := s.sorted(call.This.ToObject(s.vm), call.Argument(0))
	list := s.vm.NewArray()
	s.store(list, append(sorted, slices.Repeat([]goja.Value{goja.Undefined()}, holes)...))
	return list
}

// store puts items at the start of a list, in place of those there.
func (s sorter) store(list *goja.Object, items []goja.Value) {
	if isPlainArray(list, s.arrays) {
		s.invoke(s.splice, list, append([]goja.Value{s.vm.ToValue(0), s.vm.ToValue(len(items))}, items...)...)
		return
	}
	for i, item := range items {
		check(list.Set(strconv.Itoa(i), item))
	}
}

// isPlainArray tells an array from one of a subclass, whose constructor splice would run.
func isPlainArray(list, arrays *goja.Object) bool {
	return list.ClassName() == "Array" && list.Prototype() == arrays
}

// sorted returns a list's items in order, with undefined last, and counts its holes.
func (r *run) sorted(list *goja.Object, comparator goja.Value) (sorted []goja.Value, holes int) {
	if !goja.IsUndefined(comparator) && !isFunction(comparator) {
		panic(r.vm.NewTypeError("The comparison function must be either a function or undefined"))
	}
	var items, undefined []goja.Value
	for i := range lengthOf(list) {
		if i%valuesBetweenChecks == 0 {
			r.haltIfStopped()
		}
		switch item := list.GetIdx(i); {
		case item == nil:
			holes++
		case goja.IsUndefined(item):
			undefined = append(undefined, item)
		default:
			items = append(items, item)
		}
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	if len(items) > 1 {
		mergeSort(order, r.ordering(items, comparator))
	}
	sorted = make([]goja.Value, 0, len(items)+len(undefined))
	for _, i := range order {
		sorted = append(sorted, items[i])
	}
	return append(sorted, undefined...), holes
}

func lengthOf(list *goja.Object) int64 {
	if length := list.Get("length"); length != nil {
		return length.ToInteger()
	}
	return 0
}

// ordering chooses the quickest way to compare items that means what the comparator means.
func (r *run) ordering(items []goja.Value, comparator goja.Value) precedes {
	if goja.IsUndefined(comparator) {
		texts := make([]goja.String, len(items))
		for i, item := range items {
			texts[i] = r.toText(item)
		}
		return func(i, j int) bool { return texts[i].CompareTo(texts[j]) < 0 }
	}
	if len(items) >= fewestForKeys {
		if keys := numericKeys(items, comparator.String()); keys != nil {
			return func(i, j int) bool { return keys[i] < keys[j] }
		}
	}
	compare, pair := r.direct(comparator), make([]goja.Value, 2)
	return func(i, j int) bool {
		pair[0], pair[1] = items[i], items[j]
		return compare(goja.FunctionCall{This: goja.Undefined(), Arguments: pair}).ToNumber().ToFloat() < 0
	}
}

// toText converts a value to a string as JavaScript does, keeping its UTF-16.
func (r *run) toText(value goja.Value) goja.String {
	if text, ok := value.ToString().(goja.String); ok {
		return text
	}
	return r.vm.ToValue(value.String()).(goja.String)
}

// subtraction matches a comparator such as (a, b) => b.k - a.k, as esbuild prints it.
var subtraction = sync.OnceValue(func() *regexp.Regexp {
	const operand = `([A-Za-z_]\w*)((?:\.\w+|\[\d+\])*)`
	return regexp.MustCompile(`^\((\w+), (\w+)\) => ` + operand + ` - ` + operand + `$`)
})

// numericKeys returns keys whose ascending order is the comparator's.
// It is nil unless the comparator subtracts the same field of its two arguments, and every such field is a number.
func numericKeys(items []goja.Value, comparator string) []float64 {
	match := subtraction().FindStringSubmatch(comparator)
	if match == nil || match[4] != match[6] {
		return nil
	}
	sign := 1.0
	switch [2]string{match[3], match[5]} {
	case [2]string{match[1], match[2]}:
	case [2]string{match[2], match[1]}:
		sign = -1
	default:
		return nil
	}
	fields := strings.FieldsFunc(match[4], func(c rune) bool { return c == '.' || c == '[' || c == ']' })
	keys := make([]float64, len(items))
	for i, value := range items {
		for _, field := range fields {
			object, ok := value.(*goja.Object)
			if !ok {
				return nil
			}
			value = object.Get(field)
		}
		if !goja.IsNumber(value) {
			return nil
		}
		keys[i] = sign * value.ToFloat()
	}
	return keys
}
