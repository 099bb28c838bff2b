package store

import (
	"context"
	"database/sql"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

// ErrNoRun means that the history has no run with that id, or none that the user may see.
var ErrNoRun = errors.New("it is mistyped, or has been pruned from the history (history.days, history.maxMB)")

// RunFailed picks all the runs that are not ok.
const RunFailed = "failed"

// A RunFilter picks runs from the history. Its zero fields pick all.
type RunFilter struct {
	// Outcome is one outcome, or RunFailed.
	Outcome string
	Kind    string
	// Text is looked for in the title.
	Text       string
	WithWrites bool
	Before     time.Time
	Limit      int
}

// Runs lists every user's runs, the newest first.
func (db *DB) Runs(ctx context.Context, filter RunFilter) ([]Run, error) {
	return db.runs(ctx, nil, filter)
}

// Runs lists the user's runs, the newest first.
func (a Account) Runs(ctx context.Context, filter RunFilter) ([]Run, error) {
	return a.db.runs(ctx, &a.owner, filter)
}

func (db *DB) runs(ctx context.Context, owner *string, filter RunFilter) ([]Run, error) {
	db.flush()
	var conditions []string
	var args []any
	where := func(applies bool, condition string, arg any) {
		if applies {
			args = append(args, arg)
			conditions = append(conditions, fmt.Sprintf(condition, len(args)))
		}
	}
	before := int64(math.MaxInt64)
	if !filter.Before.IsZero() {
		before = filter.Before.UnixMicro()
	}
	where(true, "started < $%d", before)
	where(owner != nil, "owner = $%d", owner)
	where(filter.Outcome == RunFailed, "outcome <> $%d", RunOK)
	where(filter.Outcome != RunFailed && filter.Outcome != "", "outcome = $%d", filter.Outcome)
	where(filter.Kind != "", "kind = $%d", filter.Kind)
	where(filter.WithWrites, "writes > $%d", 0)
	where(filter.Text != "", "title "+db.engine.likeAnyCase()+" $%d ESCAPE '!'", "%"+strings.NewReplacer("!", "!!", "%", "!%", "_", "!_", "\x00", "").Replace(filter.Text)+"%")
	query := fmt.Sprintf(`SELECT %s FROM runs WHERE %s ORDER BY started DESC LIMIT $%d`, runColumns, strings.Join(conditions, " AND "), len(args)+1)
	runs, err := readAll(ctx, db, stmt(query, append(args, filter.Limit)...), (*Run).columns)
	for i := 0; i < len(runs) && err == nil; i++ {
		err = db.settle(ctx, &runs[i])
	}
	return runs, err
}

// settle completes the entry of a run that has not finished, from the journal, and marks it if it never will.
func (db *DB) settle(ctx context.Context, run *Run) error {
	if run.Outcome != RunRunning {
		return nil
	}
	writes, err := readAll(ctx, db, stmt(`SELECT server, tool, outcome FROM journal WHERE chain = $1 AND run = $2 AND kind = 'write' ORDER BY seq`, run.Chain, run.ID),
		func(c *RunCall) []any {
			c.Write, c.Decision = true, "sent"
			return []any{&c.Server, &c.Tool, &c.Outcome}
		})
	if run.Calls, run.Writes = len(writes), len(writes); run.Detail != nil {
		run.Detail.Calls = writes
	}
	if !db.alive(ctx, run.instance) {
		run.Outcome = RunKilled
	}
	return err
}

// Run returns any user's run, with its detail.
func (db *DB) Run(ctx context.Context, id string) (*Run, error) { return db.run(ctx, nil, id) }

// Run returns one of the user's runs, with its detail. Another's is as if it did not exist.
func (a Account) Run(ctx context.Context, id string) (*Run, error) {
	return a.db.run(ctx, &a.owner, id)
}

func (db *DB) run(ctx context.Context, owner *string, id string) (*Run, error) {
	db.flush()
	run := &Run{Detail: new(RunDetail)}
	var detail []byte
	err := sql.ErrNoRows
	if CheckName(id) == nil {
		err = db.readRow(ctx, stmt(`SELECT `+runColumns+`, detail FROM runs WHERE id = $1`, id), append(run.columns(), &detail)...)
	}
	if errors.Is(err, sql.ErrNoRows) || err == nil && owner != nil && *owner != run.Owner {
		return nil, fmt.Errorf("there is no run %q: %w", id, ErrNoRun)
	}
	if err == nil {
		err = json.Unmarshal(detail, run.Detail)
	}
	if err == nil {
		err = db.settle(ctx, run)
	}
	return run, err
}
