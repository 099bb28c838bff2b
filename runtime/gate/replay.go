package gate

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"codemode/store"
)

// Concurrent branches of a script draw clock readings and random values as their results arrive.
// So results are numbered as they arrive, and replayed in that order.

const (
	// waitForGap is how long a replay stands still for a recorded call that the script may no longer make.
	waitForGap = 50 * time.Millisecond
	// mostGaps is when a script is taken to have changed so much that the order is given up.
	mostGaps = 4
)

// arrivals numbers one script's live results, and hands them over in that order.
type arrivals struct {
	mu    sync.Mutex
	queue queue
}

func (a *arrivals) next(r *replay) (number int64, t turn) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return r.last.Add(1), a.queue.join()
}

// A replay is the order of a chain's results.
type replay struct {
	last, progress, gaps atomic.Int64
}

// arrange gives each recorded result its turn.
func (r *replay) arrange(entries []*precedentEntry) {
	slices.SortFunc(entries, func(a, b *precedentEntry) int { return cmp.Compare(a.Answered, b.Answered) })
	var order queue
	var before *precedentEntry
	for _, e := range entries {
		r.last.Store(e.Answered)
		if resent := e.Kind == store.WriteEntry && e.Outcome == store.Failed; e.Answered > 0 && !resent {
			e.turn, e.follows, before = order.join(), before, e
		}
	}
}

// await returns when a recorded result is due. Call its turn's pass once the script has it.
func (r *replay) await(ctx context.Context, e *precedentEntry) {
	defer r.progress.Add(1)
	for e.follows != nil && r.gaps.Load() < mostGaps {
		seen := r.progress.Load()
		select {
		case <-e.turn.ahead:
			return
		case <-ctx.Done():
			return
		case <-time.After(waitForGap):
		}
		if e.follows.used.Load() {
			continue
		}
		// Of the results that follow a call not yet made, one goes ahead if nothing else has moved.
		if r.progress.CompareAndSwap(seen, seen+1) {
			r.gaps.Add(1)
			return
		}
	}
}
