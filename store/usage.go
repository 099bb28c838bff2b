package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

// Usage is the totals of one user's finished runs.
type Usage struct {
	// Runs has the earliest hour first, and Tools the most called tool.
	Runs  []RunTotal
	Tools []ToolTotal
}

// A RunTotal counts the runs that started in one hour and ended alike.
type RunTotal struct {
	Hour    time.Time
	Outcome string
	Runs    int64
	// Fetched and Shown leave out the runs whose reply was not made for a model.
	Fetched, Shown int64
}

// A ToolTotal counts the calls that were sent to one tool.
type ToolTotal struct {
	// Tool is written server.tool.
	Tool          string
	Calls, Failed int64
	Took, Slowest Micros
	Fetched       int64
}

// Mean is how long a call took on average.
func (t ToolTotal) Mean() Micros { return t.Took / Micros(t.Calls) }

// Usage returns the user's totals from the start of since's day, in UTC.
func (a Account) Usage(ctx context.Context, since time.Time) (usage Usage, err error) {
	a.db.flush()
	usage.Runs, err = readAll(ctx, a.db,
		stmt(`SELECT hour, outcome, runs, fetched, shown FROM run_totals WHERE owner = $1 AND hour >= $2 ORDER BY hour, outcome`, a.owner, dayOf(since)),
		func(t *RunTotal) []any { return []any{(*moment)(&t.Hour), &t.Outcome, &t.Runs, &t.Fetched, &t.Shown} })
	if err != nil {
		return usage, err
	}
	usage.Tools, err = readAll(ctx, a.db, stmt(`
		SELECT tool, SUM(calls), SUM(failed), SUM(took), MAX(slowest), SUM(fetched) FROM tool_totals
		WHERE owner = $1 AND day >= $2 GROUP BY tool ORDER BY 2 DESC, tool`, a.owner, dayOf(since)),
		func(t *ToolTotal) []any { return []any{&t.Tool, &t.Calls, &t.Failed, &t.Took, &t.Slowest, &t.Fetched} })
	return usage, err
}

func dayOf(t time.Time) int64 { return t.Truncate(24 * time.Hour).UnixMicro() }

// A tally holds the rows to be added to a table of totals.
type tally[T any] map[tallyKey]T

type tallyKey struct {
	owner string
	start int64
	name  string
}

// keys are in one order for all processes, so that no two can each hold a row that the other waits for.
func (t tally[T]) keys() []tallyKey {
	return slices.SortedFunc(maps.Keys(t), func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.start, b.start), cmp.Compare(a.name, b.name))
	})
}

// count adds the finished ones among runs to the totals. It belongs in the transaction that stores them.
func count(runs ...*Run) []statement {
	finished := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool { return run.Outcome == RunRunning })
	return append(countRuns(finished), countCalls(finished)...)
}

func countRuns(runs []*Run) (statements []statement) {
	totals := tally[RunTotal]{}
	for _, run := range runs {
		key := tallyKey{run.Owner, run.Started.Truncate(time.Hour).UnixMicro(), run.Outcome}
		total := totals[key]
		if total.Runs++; run.Shown > 0 {
			total.Fetched += int64(run.Fetched)
			total.Shown += int64(run.Shown)
		}
		totals[key] = total
	}
	for _, key := range totals.keys() {
		total := totals[key]
		statements = append(statements, stmt(`
			INSERT INTO run_totals AS t (owner, hour, outcome, runs, fetched, shown) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (owner, hour, outcome) DO UPDATE SET runs = t.runs + excluded.runs, fetched = t.fetched + excluded.fetched, shown = t.shown + excluded.shown`,
			key.owner, key.start, key.name, total.Runs, total.Fetched, total.Shown))
	}
	return statements
}

func countCalls(runs []*Run) (statements []statement) {
	const longestName = 500 // PostgreSQL bounds the size of a key.
	totals := tally[ToolTotal]{}
	for _, run := range runs {
		for _, call := range run.Detail.Calls {
			if call.Outcome == "" || call.Decision == "replayed" {
				continue
			}
			name := call.Server + "." + call.Tool
			key := tallyKey{run.Owner, dayOf(run.Started), name[:min(len(name), longestName)]}
			total := totals[key]
			if total.Calls++; call.Outcome != Completed {
				total.Failed++
			}
			total.Took += call.Took
			total.Slowest = max(total.Slowest, call.Took)
			total.Fetched += int64(call.Bytes)
			totals[key] = total
		}
	}
	for _, key := range totals.keys() {
		total := totals[key]
		statements = append(statements, stmt(`
			INSERT INTO tool_totals AS t (owner, day, tool, calls, failed, took, slowest, fetched) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (owner, day, tool) DO UPDATE SET calls = t.calls + excluded.calls, failed = t.failed + excluded.failed, took = t.took + excluded.took,
				slowest = CASE WHEN excluded.slowest > t.slowest THEN excluded.slowest ELSE t.slowest END, fetched = t.fetched + excluded.fetched`,
			key.owner, key.start, []byte(key.name), total.Calls, total.Failed, int64(total.Took), int64(total.Slowest), total.Fetched))
	}
	return statements
}
