package store

import (
	"context"
	"time"
)

// grantLife is how long a person's decision waits to be used.
const grantLife = time.Hour

// An ApprovalState is where a call that needs a person stands.
type ApprovalState string

// The states. GrantedAll covers every call of the tool by the same script.
const (
	Pending    ApprovalState = "pending"
	Granted    ApprovalState = "granted"
	GrantedAll ApprovalState = "granted-all"
	Refused    ApprovalState = "refused"
	Used       ApprovalState = "used"
)

// An Approval is a call that stopped its run to wait for a person.
type Approval struct {
	Run          string
	Seq          int64
	Server, Tool string
	// Args is exact, and must be masked before it is shown.
	Args []byte
	// Shown is Args as the run itself masked them, or empty if that changed nothing.
	Shown []byte
	// Script identifies the source and params that made the call, and the saved tools within their reach.
	Script string
	State  ApprovalState
}

func putApproval(run *Run, seq int64, a Approval) statement {
	return stmt(`INSERT INTO approvals (run, seq, chain, owner, server, tool, script, state, changed, args, shown) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		run.ID, seq, run.Chain, run.Owner, []byte(a.Server), []byte(a.Tool), a.Script, string(Pending), time.Now().UnixMicro(), a.Args, notNull(a.Shown))
}

func (db *DB) approvals(ctx context.Context, condition string, args ...any) ([]Approval, error) {
	return readAll(ctx, db, stmt(`SELECT run, seq, server, tool, args, shown, script, state FROM approvals WHERE `+condition+` ORDER BY changed, seq`, args...),
		func(a *Approval) []any {
			return []any{&a.Run, &a.Seq, &a.Server, &a.Tool, &a.Args, &a.Shown, &a.Script, &a.State}
		})
}

// Awaiting returns the calls that a run left waiting or, if it left none, those of the latest run of its chain that did.
func (db *DB) Awaiting(ctx context.Context, run *Run) ([]Approval, error) {
	all, err := db.approvals(ctx, `chain = $1 AND state = 'pending'`, run.Chain)
	byRun, latest := map[string][]Approval{}, ""
	for _, approval := range all {
		byRun[approval.Run], latest = append(byRun[approval.Run], approval), approval.Run
	}
	if own := byRun[run.ID]; own != nil {
		return own, err
	}
	return byRun[latest], err
}

// Awaiting returns the user's waiting calls, the oldest first, leaving out those of runs that have since been resumed.
func (a Account) Awaiting(ctx context.Context) ([]Approval, error) {
	return a.db.approvals(ctx, `owner = $1 AND state = 'pending'
		AND NOT EXISTS (SELECT 1 FROM runs WHERE chain = approvals.chain AND chain <> id AND started > approvals.changed AND NOT dry)`, a.owner)
}

// Decide records a person's decision on waiting calls.
func (db *DB) Decide(ctx context.Context, approvals []Approval, decision ApprovalState) error {
	var statements []statement
	for _, approval := range approvals {
		// Another run of the chain may have stopped at the same call, which must not get a grant of its own.
		statements = append(statements, approval.move(Pending, decision), stmt(`UPDATE approvals SET state = 'used'
			WHERE state = 'pending' AND run <> $1 AND (chain, server, tool, args) IN (SELECT chain, server, tool, args FROM approvals WHERE run = $1 AND seq = $2)`, approval.Run, approval.Seq))
	}
	_, err := db.write(ctx, statements...)
	return err
}

func (a Approval) move(from, to ApprovalState) statement {
	return stmt(`UPDATE approvals SET state = $1, changed = $2 WHERE run = $3 AND seq = $4 AND state = $5`, string(to), time.Now().UnixMicro(), a.Run, a.Seq, string(from))
}

// Use spends a grant, and reports whether it was still there to spend.
func (c *Chain) Use(ctx context.Context, grant Approval) (bool, error) {
	return c.db.writeIf(ctx, grant.move(grant.State, Used))
}

// Refund undoes [Chain.Use]. If it fails, a person is only asked again.
func (c *Chain) Refund(ctx context.Context, grant Approval) {
	_, _ = c.db.write(ctx, grant.move(Used, grant.State))
}
