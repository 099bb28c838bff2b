package pylib

import (
	"encoding/hex"
	"math/rand/v2"

	"github.com/google/uuid"
	"go.starlark.net/starlark"
)

func (c *call) random() *rand.Rand { return c.th.Local(RandomKey).(*rand.Rand) }

func (c *call) choose(sequence value) value {
	if length(sequence) == 0 || is[starlark.Mapping](sequence) {
		panic(failf("%s: want a sequence that is not empty", c.name))
	}
	return index(sequence, integer(c.random().IntN(length(sequence))))
}

func (c *call) shuffled(i int) []value {
	items := c.items(i)
	c.random().Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func randomModule() members {
	return table{
		"random()":      func(c *call) value { return float(c.random().Float64()) },
		"uniform(a, b)": func(c *call) value { return float(c.float(0) + (c.float(1)-c.float(0))*c.random().Float64()) },
		"randint(a, b)": func(c *call) value { return c.choose(c.plain("range", c.arg[0], integer(c.int(1)+1))) },
		"randrange(*)":  func(c *call) value { return c.choose(c.plain("range", c.rest...)) },
		"choice(seq)":   func(c *call) value { return c.choose(c.arg[0]) },
		"choices(population, *, k?)": func(c *call) value {
			if len(c.rest) > 0 {
				panic(failf("choices: weights are not supported"))
			}
			return list(mapped(make([]value, bounded(c.intOr(1, 1))), func(value) value { return c.choose(c.arg[0]) }))
		},
		"sample(population, k)": func(c *call) value {
			if k := c.int(1); k >= 0 && k <= length(c.arg[0]) {
				return list(c.shuffled(0)[:k])
			}
			panic(failf("sample: k is negative or larger than the population"))
		},
		"shuffle(x)": func(c *call) value {
			target := argument[starlark.HasSetIndex](c, 0, c.arg[0], "list")
			for i, item := range c.shuffled(0) {
				check(target.SetIndex(i, item))
			}
			return none
		},
	}.members()
}

// A uniqueID is a UUID.
type uniqueID struct {
	record
	id uuid.UUID
}

func (u *uniqueID) String() string               { return "UUID('" + u.str() + "')" }
func (u *uniqueID) str() string                  { return u.id.String() }
func (u *uniqueID) Hash() (uint32, error)        { return str(u.str()).Hash() }
func (u *uniqueID) MarshalText() ([]byte, error) { return u.id.MarshalText() }

func uuidModule() members {
	return table{"uuid4()": func(c *call) value {
		var seed [32]byte
		for i := range seed {
			seed[i] = byte(c.random().Uint32())
		}
		id := must(uuid.NewRandomFromReader(rand.NewChaCha8(seed)))
		return &uniqueID{record{object{"UUID"}, members{"hex": str(hex.EncodeToString(id[:]))}}, id}
	}}.members()
}
