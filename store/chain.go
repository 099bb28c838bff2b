package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// An Outcome is what became of a call.
type Outcome string

const (
	// Completed means that the tool answered, without isError.
	Completed Outcome = "completed"
	// Failed means that the tool answered with an error, or was never asked.
	Failed Outcome = "failed"
	// Unknown means that the call may have been sent, and no answer came.
	Unknown Outcome = "unknown"
)

// An EntryKind says what a journal entry records.
type EntryKind string

// The kinds. A clock entry has its script's scope as Tool, and its readings as Result.
const (
	WriteEntry EntryKind = "write"
	ReadEntry  EntryKind = "read"
	ClockEntry EntryKind = "clock"
)

// An Entry is one line of a journal. Nothing in it is masked.
type Entry struct {
	// Seq orders the entries of a chain, from 1.
	Seq          int64
	Kind         EntryKind
	Server, Tool string
	Outcome      Outcome
	Args, Result []byte
	// Answered orders the entries as their results reached the script. It is 0 where none did.
	Answered int64
}

// A Chain is a run and its resumptions, as the one that is running holds it.
// A new chain is stored only once there is something to keep. It is safe for concurrent use.
type Chain struct {
	// Seed feeds the random values of every run of the chain.
	Seed []byte
	// Entries and Approvals are those of the earlier runs.
	Entries   []Entry
	Approvals []Approval

	db *DB
	// run is this run's entry in the history, as it stands until it finishes.
	run *Run

	mu     sync.Mutex
	stored bool
}

var errChainLost = errors.New("another run has taken over this one's journal")

// NewChain begins a chain with run.
func (a Account) NewChain(run *Run) *Chain {
	run.Owner, run.Chain = a.owner, run.ID
	c := &Chain{Seed: make([]byte, 32), db: a.db, run: run}
	_, _ = rand.Read(c.Seed)
	return c
}

// ResumeChain adds run to the chain of an earlier one. A dry run only reads the chain; any other holds it until Finish.
func (a Account) ResumeChain(ctx context.Context, id string, run *Run) (*Chain, error) {
	earlier, err := a.Run(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case earlier.DryRun:
		return nil, fmt.Errorf("%s was a dry run, which has nothing to resume; run the script without resume", id)
	case earlier.Outcome == RunRunning && !a.db.abandoned(earlier.instance, earlier.ID):
		return nil, stillRunning(id)
	}
	c := a.NewChain(run)
	run.Chain = earlier.Chain
	var holder string
	_, err = a.db.write(ctx, c.insert(""))
	if err == nil {
		err = a.db.readRow(ctx, stmt(`SELECT holder, seed FROM chains WHERE id = $1`, run.Chain), &holder, &c.Seed)
	}
	if err == nil && !run.DryRun {
		err = c.takeFrom(ctx, holder)
	}
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		c.db.active.Delete(run.ID)
		return nil, err
	}
	return c, nil
}

func stillRunning(id string) error {
	return fmt.Errorf("the run %s is still going, and only one run at a time can use its journal", id)
}

func (c *Chain) holder() string { return c.db.instance + "/" + c.run.ID }

func (c *Chain) insert(holder string) statement {
	return stmt(`INSERT INTO chains (id, holder, touched, seed) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING`, c.run.Chain, holder, time.Now().UnixMicro(), c.Seed)
}

// pass changes the holder. It changes no row if the chain is no longer from's.
func (c *Chain) pass(from, to string) statement {
	return stmt(`UPDATE chains SET holder = $1, touched = $2 WHERE id = $3 AND holder = $4`, to, time.Now().UnixMicro(), c.run.Chain, from)
}

func (c *Chain) takeFrom(ctx context.Context, holder string) error {
	if instance, run, held := strings.Cut(holder, "/"); held && c.db.alive(ctx, instance) && !c.db.abandoned(instance, run) {
		return stillRunning(run)
	}
	c.Begin()
	if err := c.db.claim(ctx); err != nil {
		return err
	}
	taken, err := c.db.writeIf(ctx, c.pass(holder, c.holder()), c.db.put(c.run))
	if c.stored = taken; err == nil && !taken {
		return errors.New("another run has just resumed it")
	}
	return err
}

func (c *Chain) load(ctx context.Context) (err error) {
	c.Entries, err = readAll(ctx, c.db, stmt(`SELECT seq, kind, server, tool, outcome, args, result, answered FROM journal WHERE chain = $1 ORDER BY seq`, c.run.Chain),
		func(e *Entry) []any {
			return []any{&e.Seq, &e.Kind, &e.Server, &e.Tool, &e.Outcome, &e.Args, &e.Result, &e.Answered}
		})
	if err == nil {
		c.Approvals, err = c.db.approvals(ctx, `chain = $1 AND changed > $2`, c.run.Chain, time.Now().Add(-grantLife).UnixMicro())
	}
	return err
}

// Begin marks the run as going on in this process, until Finish.
func (c *Chain) Begin() { c.db.active.Store(c.run.ID, true) }

// Announce lists the run as running, for one that is taking a while.
func (c *Chain) Announce() { c.db.Record(c.run) }

// Put adds entries, or replaces those with the same Seq. When it returns nil, they survive the death of the process.
func (c *Chain) Put(ctx context.Context, entries ...Entry) error {
	return c.commit(ctx, c.holder(), c.run, c.putEntries(entries))
}

func (c *Chain) putEntries(entries []Entry) (statements []statement) {
	for _, e := range entries {
		statements = append(statements, stmt(`
			INSERT INTO journal (chain, seq, run, kind, server, tool, outcome, args, result, answered) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
			ON CONFLICT (chain, seq) DO UPDATE SET run = excluded.run, outcome = excluded.outcome, args = excluded.args, result = excluded.result, answered = excluded.answered`,
			c.run.Chain, e.Seq, c.run.ID, string(e.Kind), []byte(e.Server), []byte(e.Tool), string(e.Outcome), notNull(e.Args), notNull(e.Result), e.Answered))
	}
	return statements
}

// Settle records the outcome of a write that Put has stored, even if ctx has ended.
func (c *Chain) Settle(ctx context.Context, e Entry) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_, err := c.db.write(ctx, stmt(`UPDATE journal SET outcome = $1, result = $2, answered = $3 WHERE chain = $4 AND seq = $5 AND run = $6`,
		string(e.Outcome), notNull(e.Result), e.Answered, c.run.Chain, e.Seq, c.run.ID))
	return err
}

// commit applies statements if this run holds the chain, and leaves the chain with holder.
func (c *Chain) commit(ctx context.Context, holder string, run *Run, statements []statement) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.db.claim(ctx); err != nil {
		return err
	}
	fence := c.pass(c.holder(), holder)
	if !c.stored {
		fence = c.insert(holder)
	}
	if !c.stored || run != c.run {
		statements = append(append(statements, c.db.put(run)), count(run)...)
	}
	held, err := c.db.writeIf(ctx, fence, statements...)
	if c.stored = c.stored || held; err == nil && !held {
		return errChainLost
	}
	return err
}

// An Ending is what a run leaves in its journal.
type Ending struct {
	Put []Entry
	// Drop has the Seq of each entry that no longer holds.
	Drop []int64
	// Asks are the calls that wait for a person.
	Asks []Approval
}

// Finish stores the finished run, and lets the chain go.
func (c *Chain) Finish(ctx context.Context, run *Run, ending Ending) error {
	defer c.db.active.Delete(c.run.ID)
	run.Owner, run.Chain = c.run.Owner, c.run.Chain
	if run.DryRun || run.Outcome == RunOK && !c.stored {
		c.db.Record(run)
		return nil
	}
	statements := c.putEntries(ending.Put)
	for _, seq := range ending.Drop {
		statements = append(statements, stmt(`DELETE FROM journal WHERE chain = $1 AND seq = $2`, run.Chain, seq))
	}
	for i, ask := range ending.Asks {
		statements = append(statements, putApproval(run, int64(i), ask))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return c.commit(ctx, "", run, statements)
}

func notNull(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
