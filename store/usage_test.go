package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"codemode/store/config"
)

func usageOf(t *testing.T, account Account) (runs map[string]int64, tools []ToolTotal) {
	t.Helper()
	usage, err := account.Usage(t.Context(), time.Now().AddDate(0, 0, -30))
	check(t, err)
	runs = map[string]int64{}
	for _, total := range usage.Runs {
		runs[total.Outcome] += total.Runs
	}
	return runs, usage.Tools
}

func TestUsageCountsEachFinishedRunOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		db, random := open(), rand.New(rand.NewPCG(1, 2))
		wantRuns, wantTool := map[string]int64{}, ToolTotal{Tool: "s.t"}
		for i := range 60 {
			id, age := fmt.Sprint("r", i), time.Duration(random.IntN(72))*time.Hour
			chain := db.Account("").NewChain(newRun(id, age, RunRunning))
			if random.IntN(2) == 0 {
				chain.Announce()
			}
			if random.IntN(2) == 0 {
				check(t, chain.Put(t.Context(), aWrite))
			}
			if random.IntN(6) == 0 {
				continue
			}
			run := newRun(id, age, []string{RunOK, "timeout"}[random.IntN(2)])
			call := RunCall{Server: "s", Tool: "t", Outcome: []Outcome{Completed, Failed}[i%2], Took: Micros(random.IntN(1000)), Bytes: 7}
			run.Detail.Calls = []RunCall{call, {Server: "s", Tool: "t", Decision: "denied"}, {Server: "s", Tool: "t", Decision: "replayed", Outcome: Completed}}
			check(t, chain.Finish(t.Context(), run, Ending{}))
			chain.Announce()
			wantRuns[run.Outcome]++
			wantTool = ToolTotal{"s.t", wantTool.Calls + 1, wantTool.Failed + int64(i%2), wantTool.Took + call.Took, max(wantTool.Slowest, call.Took), wantTool.Fetched + 7}
		}
		if runs, tools := usageOf(t, db.Account("")); fmt.Sprint(runs) != fmt.Sprint(wantRuns) || !slices.Equal(tools, []ToolTotal{wantTool}) {
			t.Errorf("got %v %v, want %v %v", runs, tools, wantRuns, wantTool)
		}
		if runs, tools := usageOf(t, db.Account("other")); len(runs)+len(tools) > 0 {
			t.Errorf("another user has %v %v", runs, tools)
		}
		check(t, db.prune(t.Context(), time.Now().AddDate(0, 0, 9), config.History{Days: 7, MaxMB: 1}))
		if runs, tools := usageOf(t, db.Account("")); len(runs)+len(tools) > 0 {
			t.Errorf("pruning left %v %v", runs, tools)
		}
	})
}

func TestAwaitingUntilResumed(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		account := open().Account("")
		wantWaiting := func(want int) {
			t.Helper()
			waiting, err := account.Awaiting(t.Context())
			if check(t, err); len(waiting) != want {
				t.Errorf("%d calls are waiting, want %d", len(waiting), want)
			}
		}
		asks := Ending{Asks: []Approval{{Server: "s", Tool: "t", Args: []byte(`{}`)}}}
		check(t, account.NewChain(newRun("a", time.Second, RunRunning)).Finish(t.Context(), newRun("a", time.Second, "approval_required"), asks))
		wantWaiting(1)
		_, err := account.ResumeChain(t.Context(), "a", newRun("b", -time.Second, RunRunning))
		check(t, err)
		wantWaiting(0)
	})
}
