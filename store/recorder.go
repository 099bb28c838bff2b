package store

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// recordAfter lets the reply go first, and a burst of runs share a transaction.
	// It is shorter than the start of another process that might look.
	recordAfter = 4 * time.Millisecond
	// mostWaiting bounds the runs held in memory while the database is slow.
	mostWaiting = 2000
)

// A recorder writes the runs that need no journal to the history, a moment after they end.
type recorder struct {
	mu      sync.Mutex
	waiting []*Run

	flushing sync.Mutex
	begun    atomic.Bool
}

// Record adds a run to the history, soon. Nothing depends on such a run, so a failure is only logged.
func (db *DB) Record(run *Run) {
	r := &db.recorder
	r.mu.Lock()
	if len(r.waiting) == 0 {
		time.AfterFunc(recordAfter, db.flush)
	}
	if len(r.waiting) < mostWaiting {
		r.waiting = append(r.waiting, run)
	}
	r.mu.Unlock()
	// The first may have to create the database, which takes longer than another process does to look.
	if !r.begun.Swap(true) {
		db.flush()
	}
}

func (db *DB) flush() {
	r := &db.recorder
	r.flushing.Lock()
	defer r.flushing.Unlock()
	r.mu.Lock()
	runs := r.waiting
	r.waiting = nil
	r.mu.Unlock()
	if len(runs) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var statements []statement
	var err error
	for _, run := range runs {
		if run.Outcome == RunRunning && err == nil {
			err = db.claim(ctx)
		}
		statements = append(statements, db.put(run))
	}
	if err == nil {
		_, err = db.write(ctx, append(statements, count(runs...)...)...)
	}
	if err != nil {
		slog.Warn("runs were not added to the history", "runs", len(runs), "error", err)
	}
}
