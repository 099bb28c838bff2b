package pylib

import (
	"math"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// eager makes an iterator of all that a function emits.
func eager(body func(c *call, emit func(value))) func(*call) value {
	return func(c *call) value {
		var items []value
		body(c, func(item value) {
			items = append(items, item)
			bounded(len(items))
		})
		return iteratorOver(items)
	}
}

func chain(c *call, sources value) *iterator {
	outer, inner := c.cursor(sources), c.cursor(tuple{})
	return c.stream(func() (item value) {
		for !inner.Next(&item) {
			if !outer.Next(&item) {
				return nil
			}
			if inner = starlark.Iterate(Live(c.active(), item)); inner == nil {
				panic(stepFailure(c.th, "chain: "+item.Type()+" value is not iterable"))
			}
		}
		return item
	}, false)
}

// arrange emits each row that takes one item from every pool, at places that allowed accepts.
func arrange(pools [][]value, places []int, allowed func(before []int, place int) bool, emit func(value)) {
	if len(places) == len(pools) {
		row := make(tuple, len(places))
		for i, place := range places {
			row[i] = pools[i][place]
		}
		emit(row)
		return
	}
	for place := range pools[len(places)] {
		if allowed(places, place) {
			arrange(pools, append(places, place), allowed, emit)
		}
	}
}

func selections(allowed func(before []int, place, size, wanted int) bool) func(*call) value {
	return eager(func(c *call, emit func(value)) {
		items := c.items(0)
		wanted := len(items)
		if c.has(1) {
			wanted = int(natural(c, 1))
		}
		arrange(slices.Repeat([][]value{items}, wanted), nil, func(before []int, place int) bool {
			return wanted <= len(items) && allowed(before, place, len(items), wanted)
		}, emit)
	})
}

func islice(c *call, emit func(value)) {
	start, stop, step := 0, c.intOr(1, math.MaxInt), c.intOr(3, 1)
	if c.arg[2] != nil {
		start, stop = c.intOr(1, 0), c.intOr(2, math.MaxInt)
	}
	if min(start, stop, step-1) < 0 {
		panic(failf("islice: the bounds must not be negative, and the step must be positive"))
	}
	it := iterate(c.arg[0])
	defer it.Done()
	var item value
	for i := 0; i < max(start, stop) && it.Next(&item); i++ {
		if i >= start && (i-start)%step == 0 {
			emit(item)
		}
	}
}

func groupBy(c *call, emit func(value)) {
	items := c.items(0)
	keys := mapped(items, func(item value) value { return c.keyed(1, item) })
	for start, end := 0, 1; start < len(items); end++ {
		if end == len(items) || !equal(keys[start], keys[end]) {
			emit(tuple{keys[start], iteratorOver(items[start:end])})
			start = end
		}
	}
}

func accumulate(c *call, emit func(value)) {
	total := c.or(2, nil)
	if total != nil {
		emit(total)
	}
	for _, item := range c.items(0) {
		switch {
		case total == nil:
			total = item
		case c.has(1):
			total = c.apply(c.arg[1], total, item)
		default:
			total = binary(syntax.PLUS, total, item)
		}
		emit(total)
	}
}

func zipLongest(c *call, emit func(value)) {
	columns, size := mapped(c.rest, collect), 0
	for _, column := range columns {
		size = max(size, len(column))
	}
	for i := range size {
		emit(tuple(mapped(columns, func(column []value) value {
			if i < len(column) {
				return column[i]
			}
			return c.or(0, none)
		})))
	}
}

func cycle(items []value) value {
	i := -1
	if len(items) == 0 {
		return iteratorOver(nil)
	}
	return newIterator(func() value { i++; return items[i%len(items)] }, true)
}

func itertoolsModule() members {
	return withClasses(table{
		"islice(iterable, start, stop?, step?)": eager(islice),
		"groupby(iterable, key?)":               eager(groupBy),
		"accumulate(iterable, func?, initial?)": eager(accumulate),
		"zip_longest(*, fillvalue?)":            eager(zipLongest),
		"permutations(iterable, r?)":            selections(func(before []int, place, _, _ int) bool { return !slices.Contains(before, place) }),
		"combinations(iterable, r)": selections(func(before []int, place, size, wanted int) bool {
			return (len(before) == 0 || place > before[len(before)-1]) && size-place >= wanted-len(before)
		}),
		"product(*, repeat?)": eager(func(c *call, emit func(value)) {
			c.arg[0] = c.or(0, integer(1))
			arrange(slices.Repeat(mapped(c.rest, collect), int(natural(c, 0))), nil, func([]int, int) bool { return true }, emit)
		}),
		"starmap(function, iterable)": func(c *call) value {
			return c.convert(c.arg[1], func(args value) value { return c.apply(c.arg[0], collect(args)...) })
		},
		"filterfalse(function, iterable)": func(c *call) value { return c.filter(false) },
		"batched(iterable, n)": func(c *call) value {
			if c.int(1) < 1 {
				panic(failf("batched: n must be at least 1"))
			}
			return iteratorOver(mapped(slices.Collect(slices.Chunk(c.items(0), c.int(1))), func(batch []value) value { return tuple(batch) }))
		},
		"pairwise(iterable)": func(c *call) value {
			items := tuple(c.items(0))
			return c.zip(tuple{items, items[min(1, len(items)):]}, false)
		},
		"takewhile(predicate, iterable)": eager(func(c *call, emit func(value)) {
			for item := range each(c.arg[1]) {
				if !c.apply(c.arg[0], item).Truth() {
					return
				}
				emit(item)
			}
		}),
		"dropwhile(predicate, iterable)": func(c *call) value {
			items := c.items(1)
			for len(items) > 0 && c.apply(c.arg[0], items[0]).Truth() {
				items = items[1:]
			}
			return iteratorOver(items)
		},
		"cycle(iterable)": func(c *call) value { return cycle(c.items(0)) },
		"repeat(object, times?)": func(c *call) value {
			if c.has(1) {
				return iteratorOver(slices.Repeat(c.arg[:1], bounded(c.int(1))))
			}
			return cycle(c.arg[:1])
		},
		"count(start?, step?)": func(c *call) value {
			next, step := number(c.or(0, integer(0))), number(c.or(1, integer(1)))
			if !isNumber(next) || !isNumber(step) {
				panic(failf("count: a number is required"))
			}
			return newIterator(func() (n value) {
				n = next
				next, _ = starlark.Binary(syntax.PLUS, n, step) // Numbers can be added.
				return n
			}, true)
		},
	}, newClass("chain(*)", "", func(c *call) value { return chain(c, slices.Clone(c.rest)) }).with(table{
		"from_iterable(iterable)": func(c *call) value { return chain(c, c.arg[0]) },
	}))
}
