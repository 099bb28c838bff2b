package pylib

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
)

// A deque is a ring of items. Its limit is -1 when it has none.
type deque struct {
	object
	ring              []value
	head, size, limit int
}

func newDeque(c *call) value {
	if c.intOr(1, 0) < 0 {
		panic(failf("deque: maxlen must not be negative"))
	}
	d := &deque{object: object{"deque"}, limit: c.intOr(1, -1)}
	for _, item := range optionalItems(c) {
		d.push(item, false)
	}
	return d
}

func (d *deque) slot(i int) *value          { return &d.ring[(d.head+i)%len(d.ring)] }
func (d *deque) Len() int                   { return d.size }
func (d *deque) Truth() starlark.Bool       { return d.size > 0 }
func (d *deque) Index(i int) value          { return *d.slot(i) }
func (d *deque) String() string             { return Repr(d) }
func (d *deque) Iterate() starlark.Iterator { return iteratorOver(d.items()) }

func (d *deque) SetIndex(i int, v value) error {
	*d.slot(i) = v
	return nil
}

func (d *deque) items() []value {
	items := make([]value, d.size)
	for i := range items {
		items[i] = d.Index(i)
	}
	return items
}

func (d *deque) print(p *printer) {
	if p.container(d, "deque([", "]"); d.limit >= 0 {
		fmt.Fprintf(p, ", maxlen=%d", d.limit)
	}
	p.WriteString(")")
}

func (d *deque) push(item value, left bool) value {
	if d.size == len(d.ring) {
		d.ring, d.head = append(d.items(), make([]value, d.size+1)...), 0
	}
	at := d.size
	if left {
		d.head, at = (d.head+len(d.ring)-1)%len(d.ring), 0
	}
	*d.slot(at) = item
	if d.size++; d.limit >= 0 && d.size > d.limit {
		d.pop(!left)
	}
	return none
}

func (d *deque) pop(left bool) (item value) {
	if d.size == 0 {
		panic(failf("pop from an empty deque"))
	}
	d.size--
	slot := d.slot(d.size)
	if left {
		slot, d.head = d.slot(0), (d.head+1)%len(d.ring)
	}
	item, *slot = *slot, nil
	return item
}

func dequeTable() table {
	t := table{
		"clear()": func(c *call) value {
			d := c.recv.(*deque)
			d.ring, d.head, d.size = nil, 0, 0
			return none
		},
		"copy()": func(c *call) value {
			d := *c.recv.(*deque)
			d.ring = slices.Clone(d.ring)
			return &d
		},
		"rotate(n?)": func(c *call) value {
			d, n := c.recv.(*deque), c.intOr(0, 1)
			for range max(n, -n) % max(d.size, 1) {
				d.push(d.pop(n < 0), n > 0)
			}
			return none
		},
	}
	for side, left := range map[string]bool{"": false, "left": true} {
		t["append"+side+"(x)"] = func(c *call) value { return c.recv.(*deque).push(c.arg[0], left) }
		t["pop"+side+"()"] = func(c *call) value { return c.recv.(*deque).pop(left) }
		t["extend"+side+"(iterable)"] = func(c *call) value {
			for _, item := range c.items(0) {
				c.recv.(*deque).push(item, left)
			}
			return none
		}
	}
	return t
}
