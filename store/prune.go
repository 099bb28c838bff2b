package store

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"codemode/store/config"
)

const (
	pruneEvery = 10 * time.Minute
	// longestHold is when a chain whose holder never let go is pruned even so.
	longestHold = 24 * time.Hour
)

// growth tracks what this process has stored since it last pruned.
type growth struct {
	bytes atomic.Int64
	// lookedAt is when it last asked whether pruning is due, in Unix microseconds.
	lookedAt atomic.Int64
	pruning  sync.Mutex
}

// Tend starts pruning the history if that may be due. It costs nothing when it is not. Close waits for it.
func (db *DB) Tend(keep config.History) {
	g, now := &db.growth, time.Now()
	due := now.Add(-min(pruneEvery, keep.Age()))
	if g.bytes.Load() > keep.Bytes()/10 {
		due = now
	}
	if g.lookedAt.Load() > due.UnixMicro() || !g.pruning.TryLock() {
		return
	}
	g.lookedAt.Store(now.UnixMicro())
	g.bytes.Store(0)
	go func() {
		defer g.pruning.Unlock()
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		db.flush()
		// Of the processes that share the database, one does the work.
		ours, err := db.writeIf(ctx, stmt(`UPDATE upkeep SET pruned = $1 WHERE pruned <= $2`, now.UnixMicro(), due.UnixMicro()))
		if ours {
			err = db.prune(ctx, now, keep)
		}
		if err != nil {
			slog.Warn("the history was not pruned", "error", err)
		}
	}()
}

// prune drops all that is older than the history keeps, or than fits its size. The chains that wrote have a claim
// to half the size, their reads aside: without its journal, a failed run's writes could only be made again.
func (db *DB) prune(ctx context.Context, now time.Time, keep config.History) error {
	const (
		wrote = `chains.id IN (SELECT chain FROM journal WHERE kind = 'write')`
		// Each item has its time, its size, and whether it is within that claim.
		items = `SELECT COALESCE(touched, started) AS stored, 300 + length(detail) AS bytes, COALESCE(` + wrote + `, FALSE) AS claimed FROM runs LEFT JOIN chains ON chains.id = runs.chain
			UNION ALL SELECT touched, 100 + length(args) + length(result), kind <> 'read' AND ` + wrote + ` FROM journal JOIN chains ON chains.id = journal.chain
			UNION ALL SELECT stored, length(value), FALSE FROM stash`
	)
	aged := now.Add(-keep.Age()).UnixMicro()
	cutoff, err := db.cutoffForSize(ctx, `SELECT stored, bytes FROM (`+items+`) AS kept WHERE claimed`, keep.Bytes()/2)
	if err == nil {
		err = db.pruneChains(ctx, wrote, max(cutoff, aged), now)
	}
	if err == nil {
		cutoff, err = db.cutoffForSize(ctx, fmt.Sprintf(`SELECT CASE WHEN claimed THEN %d ELSE stored END, bytes FROM (%s) AS kept`, now.UnixMicro(), items), keep.Bytes())
	}
	if err == nil {
		err = db.pruneChains(ctx, "NOT "+wrote, max(cutoff, aged), now)
	}
	if err == nil {
		err = db.pruneRest(ctx, max(cutoff, aged), now)
	}
	return err
}

// pruneChains drops, whole, the old chains that meet a condition.
func (db *DB) pruneChains(ctx context.Context, condition string, cutoff int64, now time.Time) error {
	expired := `SELECT id FROM chains WHERE touched < $1 AND (holder = '' OR touched < $2) AND ` + condition
	abandoned := now.Add(-longestHold).UnixMicro()
	// The condition may look at the journal, so that goes last.
	_, err := db.write(ctx,
		stmt(`DELETE FROM runs WHERE chain IN (`+expired+`) AND started < $1`, cutoff, abandoned),
		stmt(`DELETE FROM approvals WHERE chain IN (`+expired+`)`, cutoff, abandoned),
		stmt(`DELETE FROM chains WHERE id IN (`+expired+`)`, cutoff, abandoned),
		stmt(`DELETE FROM journal WHERE NOT EXISTS (SELECT 1 FROM chains WHERE chains.id = journal.chain)`))
	return err
}

func (db *DB) pruneRest(ctx context.Context, cutoff int64, now time.Time) error {
	const (
		batch    = 2000 // keeps the database free for the journal
		catalogs = 90 * 24 * time.Hour
	)
	_, err := db.write(ctx,
		stmt(`DELETE FROM journal WHERE kind = 'read' AND chain IN (SELECT id FROM chains WHERE touched < $1 AND holder = '')`, cutoff),
		stmt(`DELETE FROM stash WHERE stored < $1`, cutoff),
		stmt(`DELETE FROM run_totals WHERE hour < $1`, dayOf(time.UnixMicro(cutoff))),
		stmt(`DELETE FROM tool_totals WHERE day < $1`, dayOf(time.UnixMicro(cutoff))),
		stmt(`DELETE FROM catalogs WHERE stored < $1`, now.Add(-catalogs).UnixMicro()))
	for changed := int64(batch); changed == batch && err == nil; {
		changed, err = db.write(ctx, stmt(`
			DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE started < $1 AND NOT EXISTS (SELECT 1 FROM chains WHERE chains.id = runs.chain) LIMIT $2)`, cutoff, batch))
	}
	return err
}

// cutoffForSize returns the time since which some items fill most of a size, or 0 if all of them fit. The query gives each one's time and bytes.
// The newest run, and what it stashed, is kept whatever its size.
func (db *DB) cutoffForSize(ctx context.Context, items string, most int64) (cutoff int64, err error) {
	err = db.readRow(ctx, stmt(`
		WITH items (stored, bytes) AS (`+items+`)
		SELECT CASE WHEN (SELECT SUM(bytes) FROM items) > CAST($1 AS BIGINT) THEN (
			SELECT MAX(stored) + 1 FROM (SELECT stored, SUM(bytes) OVER (ORDER BY stored DESC) AS newer FROM items) AS totals WHERE newer > CAST($2 AS BIGINT))
		ELSE 0 END`, most, most/10*8), &cutoff)
	if err != nil || cutoff == 0 {
		return 0, err
	}
	var newest int64
	err = db.readRow(ctx, stmt(`SELECT COALESCE(MAX(started), 0) FROM runs`), &newest)
	return min(cutoff, newest), err
}
