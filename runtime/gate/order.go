package gate

import (
	"context"
	"sync"
)

// A queue makes concurrent calls pass one point in the order that they joined it. The zero queue is empty.
type queue struct{ last <-chan struct{} }

// A turn is one call's place in a queue.
type turn struct {
	ahead <-chan struct{}
	// pass lets the next call go. It may be called more than once, but only after wait.
	pass func()
}

// anyTime is the turn of a call that need not wait.
var anyTime = turn{pass: func() {}}

func (q *queue) join() turn {
	passed := make(chan struct{})
	t := turn{ahead: q.last, pass: sync.OnceFunc(func() { close(passed) })}
	q.last = passed
	return t
}

// wait returns when the call ahead has passed, or ctx has ended.
func (t turn) wait(ctx context.Context) {
	if t.ahead != nil {
		select {
		case <-t.ahead:
		case <-ctx.Done():
		}
	}
}

// leave gives up the place, without letting a later call overtake an earlier one.
func (t turn) leave(ctx context.Context) {
	t.wait(ctx)
	t.pass()
}
