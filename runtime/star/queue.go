package star

import (
	"context"
	"sync"
)

// An eventQueue carries replies and alarms from any goroutine to the script's.
type eventQueue struct {
	mu      sync.Mutex
	pending []func()
	posted  chan struct{}
}

func (q *eventQueue) post(event func()) {
	q.mu.Lock()
	q.pending = append(q.pending, event)
	q.mu.Unlock()
	select {
	case q.posted <- struct{}{}:
	default:
	}
}

// handleNext waits for an event and runs it. It reports false once ctx has ended.
func (q *eventQueue) handleNext(ctx context.Context) bool {
	for ctx.Err() == nil {
		if event := q.take(); event != nil {
			event()
			return true
		}
		select {
		case <-q.posted:
		case <-ctx.Done():
		}
	}
	return false
}

func (q *eventQueue) take() (event func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) > 0 {
		event, q.pending[0] = q.pending[0], nil
		q.pending = q.pending[1:]
	}
	return event
}
