// Package clock gives time limits that stand still while a person is asked something.
package clock

import (
	"context"
	"sync"
	"time"
)

type clock struct {
	outer *clock

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time
	left     time.Duration // while paused
	pauses   int
}

type key struct{}

// WithLimit returns a context that ends with cause once limit has passed, not counting pauses.
func WithLimit(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	c := &clock{deadline: time.Now().Add(limit), timer: time.AfterFunc(limit, func() { cancel(cause) })}
	c.outer, _ = ctx.Value(key{}).(*clock)
	return context.WithValue(ctx, key{}, c), func() {
		c.timer.Stop()
		cancel(context.Canceled)
	}
}

// Left returns how long ctx has to live if nothing pauses it, or most if that is less.
func Left(ctx context.Context, most time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		most = min(most, time.Until(deadline))
	}
	for c, _ := ctx.Value(key{}).(*clock); c != nil; c = c.outer {
		c.mu.Lock()
		if c.pauses == 0 {
			most = min(most, time.Until(c.deadline))
		}
		c.mu.Unlock()
	}
	return most
}

// Pause stops every limit on ctx until resume is called. Pauses may overlap.
func Pause(ctx context.Context) (resume func()) {
	innermost, _ := ctx.Value(key{}).(*clock)
	for c := innermost; c != nil; c = c.outer {
		c.pause()
	}
	return func() {
		for c := innermost; c != nil; c = c.outer {
			c.resume()
		}
	}
}

func (c *clock) pause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses++; c.pauses == 1 {
		c.timer.Stop()
		c.left = time.Until(c.deadline)
	}
}

func (c *clock) resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses--; c.pauses == 0 {
		c.deadline = time.Now().Add(c.left)
		c.timer.Reset(c.left)
	}
}
