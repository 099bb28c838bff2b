package pylib

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func functoolsModule() members {
	return table{
		"reduce(function, iterable, initial?)": func(c *call) value {
			total := c.arg[2]
			for item := range each(c.arg[1]) {
				if total != nil {
					item = c.apply(c.arg[0], total, item)
				}
				total = item
			}
			if total == nil {
				return fallback(c, 2)
			}
			return total
		},
	}.members()
}

func operatorModule() members {
	t := table{"itemgetter(item, *)": func(c *call) value {
		keys := slices.Concat(c.arg, c.rest)
		return function("itemgetter(obj)", func(c *call) value {
			items := mapped(keys, func(key value) value { return index(c.arg[0], key) })
			if len(items) == 1 {
				return items[0]
			}
			return tuple(items)
		})
	}}
	for name, op := range map[string]syntax.Token{"add": syntax.PLUS, "sub": syntax.MINUS, "mul": syntax.STAR, "truediv": syntax.SLASH} {
		t[name+"(a, b)"] = func(c *call) value { return binary(op, c.arg[0], c.arg[1]) }
	}
	return t.members()
}

func copyModule() members {
	return table{
		"copy(x)":     func(c *call) value { return shallowCopy(c, c.arg[0]) },
		"deepcopy(x)": func(c *call) value { return deepCopy(c, c.arg[0], map[value]value{}, 0) },
	}.members()
}

func shallowCopy(c *call, v value) value {
	if method := Method(v, "copy"); method != nil {
		return c.apply(method)
	}
	if is[starlark.Iterable](v) && !is[starlark.Sequence](v) {
		panic(failf("%s: cannot copy a %s", c.name, v.Type()))
	}
	return v
}

func deepCopy(c *call, v value, copies map[value]value, depth int) value {
	if depth > maxNesting {
		panic(failf("deepcopy: the value is nested more than %d deep", maxNesting))
	}
	inner := func(item value) value { return deepCopy(c, item, copies, depth+1) }
	switch v := v.(type) {
	case tuple:
		return tuple(mapped(v, inner))
	case *namedTuple:
		return &namedTuple{mapped(v.tuple, inner), v.name, v.fields}
	}
	if Method(v, "copy") == nil {
		return shallowCopy(c, v)
	}
	if known := copies[v]; known != nil {
		return known
	}
	copies[v] = shallowCopy(c, v)
	switch fresh := copies[v].(type) {
	case starlark.HasSetKey:
		for _, key := range collect(v) {
			check(fresh.SetKey(key, inner(index(v, key))))
		}
	case starlark.HasSetIndex:
		for i := range fresh.Len() {
			check(fresh.SetIndex(i, inner(fresh.Index(i))))
		}
	}
	return copies[v]
}
