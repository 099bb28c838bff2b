package js

import (
	"slices"

	"github.com/dop251/goja"
)

// fewestRows is how many objects of one layout make a table. Until then they are the engine's own.
const fewestRows = 64

// A row is one of many plain objects that have the same keys. The engine would give each a hash table,
// which takes three times the memory, and so keeps a large table out of the processor's cache.
type row struct {
	layout *layout
	values []goja.Value
	run    *run
	// spilled holds the fields instead, once no layout fits them.
	spilled *goja.Object
}

// beyondRows are the words by which a script can ask of an object what the engine refuses to a row:
// to be locked, to have an accessor, a hidden, private or symbol property, or to check a new prototype for a cycle.
var beyondRows = []string{
	"freeze", "seal", "preventExtensions", "definePropert", "__define", "captureStackTrace",
	"extends", "Symbol", "ownKeys", "setPrototypeOf", "__proto__",
}

// newObject makes a plain object. l is the layout of its keys, if they have one. Neither slice is kept.
func (r *run) newObject(prototype *goja.Object, l *layout, keys []string, values []goja.Value) (object *goja.Object) {
	if l != nil && l.objects >= fewestRows {
		object = r.vm.NewDynamicObject(&row{layout: l, values: slices.Clone(values), run: r})
	} else if object = r.bareObject(keys, values); l != nil && len(keys) > 0 {
		l.objects++
	}
	check(object.SetPrototype(prototype))
	return object
}

// bareObject has no prototype, so every key is plain data, __proto__ included, and none is looked up twice.
func (r *run) bareObject(keys []string, values []goja.Value) *goja.Object {
	object := r.vm.CreateObject(nil)
	for i, key := range keys {
		check(object.Set(key, values[i]))
	}
	return object
}

func (w *row) spill() {
	w.spilled = w.run.bareObject(w.layout.keys, w.values)
	w.layout, w.values = nil, nil
}

func (w *row) Keys() []string {
	if w.spilled != nil {
		return w.spilled.Keys()
	}
	return w.layout.keys
}

func (w *row) Has(key string) bool { return w.Get(key) != nil }

func (w *row) Get(key string) goja.Value {
	if w.spilled != nil {
		return w.spilled.Get(key)
	}
	if i := w.layout.place(key); i >= 0 {
		return w.values[i]
	}
	return nil
}

func (w *row) Set(key string, value goja.Value) bool {
	if w.spilled == nil {
		if i := w.layout.place(key); i >= 0 {
			w.values[i] = value
			return true
		}
		if longer := w.layout.with(key); longer != nil {
			w.layout, w.values = longer, append(w.values, value)
			return true
		}
		w.spill()
	}
	return w.spilled.Set(key, value) == nil
}

func (w *row) Delete(key string) bool {
	if w.spilled == nil {
		i := w.layout.place(key)
		if i < 0 {
			return true
		}
		if shorter := w.layout.without(i); shorter != nil {
			w.layout, w.values = shorter, slices.Delete(w.values, i, i+1)
			return true
		}
		w.spill()
	}
	return w.spilled.Delete(key) == nil
}
