package script

import (
	"crypto/sha256"
	"math/rand/v2"
	"time"
)

// A Tape is a script's clock and source of random values. It replays those of an earlier run and then
// goes live, so that a resumed script builds the same arguments. A nil Tape is live from the start.
type Tape struct {
	Seed   []byte
	Replay []Reading `json:",omitzero"`

	fresh    []Reading
	recorded int
	random   *rand.Rand
}

// A Reading is a time that the clock gave, some number of times running. Its JSON is a stored format.
type Reading struct {
	UnixMilli int64 `json:"t"`
	Times     int   `json:"n"`
}

// mostReadings bounds the record of a script that watches the clock for minutes.
const mostReadings = 100_000

// Now reads the clock, to the millisecond.
func (t *Tape) Now() time.Time {
	now := time.Now().UnixMilli()
	switch {
	case t == nil:
	case len(t.Replay) > 0:
		now = t.Replay[0].UnixMilli
		if t.Replay[0].Times--; t.Replay[0].Times <= 0 {
			t.Replay = t.Replay[1:]
		}
	case len(t.fresh) > 0 && t.fresh[len(t.fresh)-1].UnixMilli == now:
		t.fresh[len(t.fresh)-1].Times++
	case t.recorded < mostReadings:
		t.fresh = append(t.fresh, Reading{now, 1})
		t.recorded++
	}
	return time.UnixMilli(now)
}

// Take returns the live readings since it was last called.
func (t *Tape) Take() (fresh []Reading) {
	if t != nil {
		fresh, t.fresh = t.fresh, nil
	}
	return fresh
}

// Random returns the tape's generator, which is fit for cryptography.
func (t *Tape) Random() *rand.Rand {
	if t == nil {
		return rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	}
	if t.random == nil {
		t.random = rand.New(rand.NewChaCha8(sha256.Sum256(t.Seed)))
	}
	return t.random
}
