package pylib

import (
	"slices"
	"sort"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func (c *call) list() *starlark.List { return argument[*starlark.List](c, 0, c.arg[0], "list") }

// A heap moves its items as Python's does, which container/heap does not: scripts see the list.
type heap struct{ *starlark.List }

func (h heap) at(i int) value {
	if i >= h.Len() {
		panic(failf("heapq: the heap is empty"))
	}
	return h.Index(i)
}

func (h heap) less(i, j int) bool { return compare(syntax.LT, h.at(i), h.at(j)) }

func (h heap) swap(i, j int) {
	x, y := h.at(i), h.at(j)
	check(h.SetIndex(i, y))
	check(h.SetIndex(j, x))
}

func (h heap) rise(i, top int) {
	for ; i > top && h.less(i, (i-1)/2); i = (i - 1) / 2 {
		h.swap(i, (i-1)/2)
	}
}

func (h heap) sink(top int) {
	i := top
	for child := 2*i + 1; child < h.Len(); i, child = child, 2*child+1 {
		if child+1 < h.Len() && !h.less(child, child+1) {
			child++
		}
		h.swap(i, child)
	}
	h.rise(i, top)
}

func (h heap) replace(item value) value {
	least := h.at(0)
	check(h.SetIndex(0, item))
	h.sink(0)
	return least
}

func heapqModule() members {
	first := func(c *call) value {
		items := sortedBy(c, c.items(1), 2, c.name == "nlargest")
		return list(items[:min(max(c.int(0), 0), len(items))])
	}
	return table{
		"nlargest(n, iterable, key?)":  first,
		"nsmallest(n, iterable, key?)": first,
		"heapreplace(heap, item)":      func(c *call) value { return heap{c.list()}.replace(c.arg[1]) },
		"heappush(heap, item)": func(c *call) value {
			check(c.list().Append(c.arg[1]))
			heap{c.list()}.rise(c.list().Len()-1, 0)
			return none
		},
		"heappop(heap)": func(c *call) value {
			h := heap{c.list()}
			h.at(0)
			last := c.apply(attribute(h.List, "pop"))
			if h.Len() == 0 {
				return last
			}
			return h.replace(last)
		},
		"heappushpop(heap, item)": func(c *call) value {
			if h := (heap{c.list()}); h.Len() > 0 && compare(syntax.LT, h.at(0), c.arg[1]) {
				return h.replace(c.arg[1])
			}
			return c.arg[1]
		},
		"heapify(heap)": func(c *call) value {
			for i := c.list().Len()/2 - 1; i >= 0; i-- {
				heap{c.list()}.sink(i)
			}
			return none
		},
		"merge(*, key?, reverse?)": func(c *call) value {
			return iteratorOver(sortedBy(c, slices.Concat(mapped(c.rest, collect)...), 0, c.flag(1)))
		},
	}.members()
}

func bisectModule() members {
	t := table{}
	for _, side := range []string{"", "_left", "_right"} {
		place := func(c *call, x value) value {
			low := c.intOr(2, 0)
			if low < 0 {
				panic(failf("%s: lo must not be negative", c.name))
			}
			return integer(low + sort.Search(c.intOr(3, length(c.arg[0]))-low, func(i int) bool {
				item := c.keyed(4, index(c.arg[0], integer(low+i)))
				if side == "_left" {
					return !compare(syntax.LT, item, x)
				}
				return compare(syntax.LT, x, item)
			}))
		}
		t["bisect"+side+"(a, x, lo?, hi?, key?)"] = func(c *call) value { return place(c, c.arg[1]) }
		t["insort"+side+"(a, x, lo?, hi?, key?)"] = func(c *call) value {
			return c.apply(methodOf(c.arg[0], "insert"), place(c, c.keyed(4, c.arg[1])), c.arg[1])
		}
	}
	return t.members()
}
