package store

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// recordAfter is the lull that the recorder waits for, so that the reply goes first and a burst of runs shares a transaction.
	// It is shorter than the start of another process that might look.
	recordAfter = 4 * time.Millisecond
	// longestBurst is how many runs may put off the recording of those before them.
	longestBurst = 64
	// mostWaiting bounds the runs held in memory while the database is slow.
	mostWaiting = 2000
)

// A recorder writes the runs that need no journal to the history, a moment after they end.
type recorder struct {
	mu      sync.Mutex
	waiting []*Run
	lull    *time.Timer

	flushing sync.Mutex
	begun    atomic.Bool
}

// Record adds a run to the history, soon. Nothing depends on such a run, so a failure is only logged.
func (db *DB) Record(run *Run) {
	r := &db.recorder
	r.mu.Lock()
	if r.lull == nil {
		r.lull = time.AfterFunc(recordAfter, db.flush)
	} else if len(r.waiting) < longestBurst {
		r.lull.Reset(recordAfter)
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
