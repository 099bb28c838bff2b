package pylib

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A sortKey orders its item by a script's comparison function.
type sortKey struct {
	object
	item, compare value
	active        func() *thread
}

func (k *sortKey) CompareSameType(op syntax.Token, other value, _ int) (_ bool, err error) {
	defer catch(&err)
	return compare(op, must(starlark.Call(k.active(), k.compare, tuple{k.item, other.(*sortKey).item}, nil)), integer(0)), nil
}

func functoolsModule() members {
	return table{
		"partial(func, *, **)": func(fixed *call) value {
			return function("partial(*, **)", func(c *call) value {
				named := slices.DeleteFunc(slices.Clone(fixed.named), func(old tuple) bool {
					return slices.ContainsFunc(c.named, func(pair tuple) bool { return pair[0] == old[0] })
				})
				return must(starlark.Call(c.th, fixed.arg[0], slices.Concat(fixed.rest, c.rest), append(named, c.named...)))
			})
		},
		"cmp_to_key(mycmp)": func(c *call) value {
			compare, active := c.arg[0], c.active()
			return function("key(obj)", func(c *call) value { return &sortKey{object{"KeyWrapper"}, c.arg[0], compare, active} })
		},
		"cache(user_function)": memoized,
		"lru_cache(maxsize?)": func(c *call) value {
			if c.arg[0] != none {
				panic(failf("lru_cache: only maxsize=None is supported; write f = functools.cache(f)"))
			}
			return function("cache(user_function)", memoized)
		},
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

func oneOrTuple(items []value) value {
	if len(items) == 1 {
		return items[0]
	}
	return tuple(items)
}

// memoized remembers every result.
func memoized(c *call) value {
	fn, results := c.arg[0], new(starlark.Dict)
	return function("cached(*, **)", func(c *call) value {
		key := tuple{slices.Clone(c.rest), tuple(mapped(c.named, func(pair tuple) value { return slices.Clone(pair) }))}
		result, known := lookup(results, key)
		if !known {
			result = must(starlark.Call(c.th, fn, c.rest, c.named))
			check(results.SetKey(key, result))
		}
		return result
	})
}

func operatorModule() members {
	t := table{"itemgetter(item, *)": func(c *call) value {
		keys := slices.Concat(c.arg, c.rest)
		return function("itemgetter(obj)", func(c *call) value {
			return oneOrTuple(mapped(keys, func(key value) value { return index(c.arg[0], key) }))
		})
	}}
	t["getitem(a, b)"] = func(c *call) value { return index(c.arg[0], c.arg[1]) }
	t["attrgetter(attr, *)"] = func(c *call) value {
		paths := mapped(slices.Concat(c.arg, c.rest), text)
		return function("attrgetter(obj)", func(c *call) value {
			return oneOrTuple(mapped(paths, func(path string) value {
				v := c.arg[0]
				for name := range strings.SplitSeq(path, ".") {
					if is[starlark.Mapping](v) {
						v = index(v, str(name))
					} else {
						v = attribute(v, name)
					}
				}
				return v
			}))
		})
	}
	for name, op := range map[string]syntax.Token{
		"add": syntax.PLUS, "sub": syntax.MINUS, "mul": syntax.STAR, "truediv": syntax.SLASH,
		"floordiv": syntax.SLASHSLASH, "mod": syntax.PERCENT, "or_": syntax.PIPE, "and_": syntax.AMP,
		"eq": syntax.EQL, "ne": syntax.NEQ, "lt": syntax.LT, "le": syntax.LE, "gt": syntax.GT, "ge": syntax.GE,
	} {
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
