package js

import "slices"

const (
	// mostLayouts and widestLayout bound what is spent on objects whose keys are data, and never repeat.
	mostLayouts  = 4096
	widestLayout = 256
	// widestScanned is the width up to which comparing each key beats hashing one.
	widestScanned = 8
)

// A layout is a list of keys that many objects share. The layouts of a run form a tree, with no keys at its root.
type layout struct {
	keys   []string
	places map[string]int // made when first needed
	// objects counts those made with exactly these keys.
	objects int

	tree   *layoutTree
	longer map[string]*layout
	latest *layout // the one of longer that was last asked for
}

type layoutTree struct {
	root layout
	size int
}

func newLayoutTree() *layout {
	tree := new(layoutTree)
	tree.root.tree = tree
	return &tree.root
}

// place returns the index of a key, or -1.
func (l *layout) place(key string) int {
	if len(l.keys) <= widestScanned {
		return slices.Index(l.keys, key)
	}
	if l.places == nil {
		l.places = make(map[string]int, len(l.keys))
		for i, known := range l.keys {
			l.places[known] = i + 1
		}
	}
	return l.places[key] - 1
}

// with returns the layout that has these keys after l's. It is nil if l is, if a bound is reached,
// or if the keys would not stay in this order: one is repeated, or may be an integer.
func (l *layout) with(keys ...string) *layout {
	for _, key := range keys {
		if l == nil {
			break
		}
		if l.latest == nil || l.latest.keys[len(l.keys)] != key {
			l.latest = l.branch(key)
		}
		l = l.latest
	}
	return l
}

func (l *layout) branch(key string) *layout {
	if known := l.longer[key]; known != nil {
		return known
	}
	if l.tree.size == mostLayouts || len(l.keys) == widestLayout || key != "" && '0' <= key[0] && key[0] <= '9' || slices.Contains(l.keys, key) {
		return nil
	}
	// The first branch may grow into the spare room of its parent's keys.
	keys := slices.Clip(l.keys)
	if l.longer == nil {
		keys, l.longer = l.keys, map[string]*layout{}
	}
	l.tree.size++
	l.longer[key] = &layout{keys: append(keys, key), tree: l.tree}
	return l.longer[key]
}

// without returns the layout that lacks the key at an index, or nil as [layout.with] does.
func (l *layout) without(index int) *layout {
	return l.tree.root.with(l.keys[:index]...).with(l.keys[index+1:]...)
}
