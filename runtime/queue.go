package runtime

import (
	"context"
	"slices"
	"sync"

	"codemode/runtime/script"
)

// waitingPerSlot bounds each user's queue, as a multiple of the runs allowed at once.
const waitingPerSlot = 4

// A Queue bounds the runs at one time, and is fair among users: a free slot goes to the one with the fewest running,
// and where there are several users, none can take the last quarter of the slots but for their first run.
type Queue struct {
	slots, reserved int

	mu      sync.Mutex
	total   int
	running map[string]int
	waiting []*waiter
}

type waiter struct {
	user     string
	admitted chan struct{}
}

// NewQueue returns a queue of this many slots. shared says that there may be more than one user.
func NewQueue(slots int, shared bool) *Queue {
	q := &Queue{slots: slots, running: map[string]int{}}
	if shared {
		q.reserved = (slots + 2) / 4
	}
	return q
}

// For returns a user's [Runtime.Admit].
func (q *Queue) For(user string) func(context.Context) (func(), error) {
	leave := func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.total--
		q.running[user]--
		q.admitNext()
	}
	return func(ctx context.Context) (func(), error) {
		w, err := q.join(user)
		if err != nil {
			return nil, err
		}
		select {
		case <-w.admitted:
			return leave, nil
		case <-ctx.Done():
			if !q.withdraw(w) {
				leave()
			}
			return nil, script.Interrupted(ctx)
		}
	}
}

func (q *Queue) join(user string) (*waiter, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ahead := 0
	for _, w := range q.waiting {
		if w.user == user {
			ahead++
		}
	}
	if ahead >= waitingPerSlot*q.slots {
		return nil, script.Errorf(script.Limit, "too many runs: %d may go at once (limits.runs), and %d of yours are already waiting", q.slots, ahead).
			WithHint("Try again when some have ended.")
	}
	w := &waiter{user, make(chan struct{})}
	q.waiting = append(q.waiting, w)
	q.admitNext()
	return w, nil
}

// withdraw reports whether w was still waiting.
func (q *Queue) withdraw(w *waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.waiting)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *waiter) bool { return other == w })
	return len(q.waiting) < before
}

func (q *Queue) admitNext() {
	for len(q.waiting) > 0 {
		next := slices.MinFunc(q.waiting, func(a, b *waiter) int { return q.running[a.user] - q.running[b.user] })
		if q.total >= q.slots || q.running[next.user] > 0 && q.total >= q.slots-q.reserved {
			return
		}
		q.waiting = slices.DeleteFunc(q.waiting, func(w *waiter) bool { return w == next })
		q.total++
		q.running[next.user]++
		close(next.admitted)
	}
}
