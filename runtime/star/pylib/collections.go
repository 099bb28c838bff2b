package pylib

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A subdict is a Counter, a defaultdict, an OrderedDict, or what a failed attempt gives.
type subdict struct {
	*starlark.Dict
	kind    string
	factory value
	active  func() *thread
}

func newCounter() *subdict { return &subdict{Dict: new(starlark.Dict), kind: "Counter"} }

func (d *subdict) Type() string   { return d.kind }
func (d *subdict) String() string { return d.str() }

func (d *subdict) with(dict value) *subdict {
	return &subdict{dict.(*starlark.Dict), d.kind, d.factory, d.active}
}

func (d *subdict) CompareSameType(op syntax.Token, other value, depth int) (bool, error) {
	return d.Dict.CompareSameType(op, other.(*subdict).Dict, depth)
}

// equals compares two of one kind.
func (d *subdict) equals(other *subdict, depth int) bool {
	switch d.kind {
	case "OrderedDict":
		return same(depth, list(d.pairs()), list(other.pairs()))
	case "Counter": // An absent key counts as 0.
		return !slices.ContainsFunc(append(d.Keys(), other.Keys()...), func(key value) bool {
			return !same(depth+1, index(d, key), index(other, key))
		})
	}
	return equalDicts(depth, d.Dict, other.Dict)
}

func (d *subdict) SetKey(key, item value) error { return d.Dict.SetKey(Key(d, key), item) }

func (d *subdict) Get(key value) (value, bool, error) {
	v, found, err := d.Dict.Get(Key(d, key))
	switch {
	case found || err != nil:
	case d.kind == "Counter":
		return integer(0), true, nil
	case !absent(d.factory):
		if v, err = starlark.Call(d.active(), d.factory, nil, nil); err == nil {
			return v, true, d.SetKey(key, v)
		}
	}
	return v, found, err
}

func (d *subdict) print(p *printer) {
	if d.fromAttempt() {
		p.value(d.Dict)
		return
	}
	p.WriteString(d.kind + "(")
	defer p.WriteString(")")
	switch {
	case d.kind == "defaultdict":
		p.WriteString(Repr(d.factory) + ", ")
		p.value(d.Dict)
	case d.Len() == 0:
	case len(p.open) == maxNesting || slices.Contains(p.open, value(d)):
		p.WriteString("...")
	default:
		p.open = append(p.open, d)
		defer func() { p.open = p.open[:len(p.open)-1] }()
		if d.kind == "Counter" {
			p.value(must(starlark.Call(new(thread), starlark.Universe["dict"], tuple{list(d.ranked())}, nil)))
		} else {
			p.value(list(d.pairs()))
		}
	}
}

func (d *subdict) pairs() []value { return mapped(d.Items(), func(pair tuple) value { return pair }) }

// ranked gives the pairs by falling count, with any count that is no number as 0.
func (d *subdict) ranked() []value {
	count := function("count(pair)", func(c *call) value {
		if n := index(c.arg[0], integer(1)); isNumber(n) {
			return n
		}
		return integer(0)
	})
	return sortedBy(&call{th: new(thread), arg: []value{count}}, d.pairs(), 0, true)
}

// tally applies the counts or the items among a call's arguments.
func (d *subdict) tally(c *call, op syntax.Token) value {
	pairs := c.named
	add := func(key, n value) { check(d.SetKey(key, binary(op, index(d, key), n))) }
	if counts, ok := c.arg[0].(starlark.IterableMapping); ok {
		pairs = append(counts.Items(), pairs...)
	} else if c.has(0) {
		for item := range each(c.arg[0]) {
			add(item, integer(1))
		}
	}
	for _, pair := range pairs {
		add(pair[0], pair[1])
	}
	return none
}

func (d *subdict) Binary(op syntax.Token, y value, side starlark.Side) (_ value, err error) {
	defer catch(&err)
	other, ok := y.(*subdict)
	if plain, isDict := operand(y, nil).(*starlark.Dict); isDict && op == syntax.PIPE && (d.kind != "Counter" || y.Type() != "Counter") {
		return d.union(plain, side), nil
	}
	if !ok || d.kind != "Counter" || other.kind != "Counter" || side == starlark.Right {
		return nil, nil
	}
	result := newCounter()
	for _, key := range append(d.Keys(), other.Keys()...) {
		n, m := index(d, key), index(other, key)
		switch {
		case op == syntax.PLUS || op == syntax.MINUS:
			n = binary(op, n, m)
		case op != syntax.PIPE && op != syntax.AMP:
			return nil, nil
		case compare(syntax.LT, n, m) == (op == syntax.PIPE):
			n = m
		}
		if compare(syntax.GT, n, integer(0)) {
			check(result.SetKey(key, n))
		}
	}
	return result, nil
}

func (d *subdict) union(other *starlark.Dict, side starlark.Side) value {
	merged := d.Union(other)
	if side == starlark.Right {
		merged = other.Union(d.Dict)
	}
	if d.kind == "Counter" {
		return merged
	}
	return d.with(merged)
}

func counterTable() table {
	return table{
		"update(iterable?, **)":   func(c *call) value { return c.recv.(*subdict).tally(c, syntax.PLUS) },
		"subtract(iterable?, **)": func(c *call) value { return c.recv.(*subdict).tally(c, syntax.MINUS) },
		"total()":                 func(c *call) value { return fold(syntax.PLUS, integer(0), c.inherited("values")) },
		"most_common(n?)": func(c *call) value {
			c.apply(Builtin("sum"), c.inherited("values")) // Every count must be a number.
			pairs := c.recv.(*subdict).ranked()
			return list(pairs[:min(max(c.intOr(0, len(pairs)), 0), len(pairs))])
		},
		"elements()": func(c *call) value {
			var items []value
			for _, pair := range c.recv.(*subdict).Items() {
				items = append(items, slices.Repeat(pair[:1], bounded(toInt(pair[1])))...)
			}
			return iteratorOver(items)
		},
	}
}

func moveToEnd(c *call) value {
	d := c.recv.(*subdict)
	pairs := []tuple{{c.arg[0], c.apply(Method(d, "pop"), c.arg[0])}}
	if c.has(1) && !c.flag(1) {
		pairs = append(pairs, d.Items()...)
		check(d.Clear())
	}
	for _, pair := range pairs {
		check(d.SetKey(pair[0], pair[1]))
	}
	return none
}

func collectionsModule() members {
	return withClasses(table{"namedtuple(typename, field_names)": namedTupleClass},
		newClass("Counter(iterable?, **)", "", func(c *call) value {
			counter := newCounter()
			counter.tally(c, syntax.PLUS)
			return counter
		}),
		newClass("defaultdict(default_factory?, *, **)", "", func(c *call) value {
			if c.has(0) {
				argument[starlark.Callable](c, 0, c.arg[0], "a function")
			}
			return &subdict{makeDict(c), c.name, c.or(0, none), c.active()}
		}),
		newClass("OrderedDict(*, **)", "", func(c *call) value { return &subdict{Dict: makeDict(c), kind: c.name} }).with(table{
			"fromkeys(iterable, value?)": func(c *call) value { return &subdict{Dict: fromKeys(c).(*starlark.Dict), kind: "OrderedDict"} },
		}),
		newClass("deque(iterable?, maxlen?)", "", newDeque),
	)
}
