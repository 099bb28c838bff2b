package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
	"codemode/store"
)

func resume(r reply) object { return object{"resume": r.meta("id")} }

func (f *fixture) wantPosts(keys ...string) {
	f.t.Helper()
	var want []string
	for _, key := range keys {
		want = append(want, encode(object{"key": key}))
	}
	if got := f.mock.Calls("post"); fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Fatalf("posted %v, want %v", got, want)
	}
}

func (f *fixture) runs() (runs []store.Run) {
	f.t.Helper()
	stdout, _ := f.command(0, "runs", "--json")
	if err := json.Unmarshal([]byte(stdout), &runs); err != nil {
		f.t.Fatal(err)
	}
	return runs
}

// A step is one write of a generated script. Keys repeat, and some writes go wrong.
type step struct {
	tool, key string
}

// program writes the steps in batches that run concurrently, and fails after the batch numbered stopAt.
// It reports how many of the writes had an unknown outcome.
func program(batches [][]step, stopAt int, starlark bool) string {
	var text strings.Builder
	for i, batch := range batches {
		var calls []string
		for _, s := range batch {
			if starlark {
				calls = append(calls, fmt.Sprintf(`lambda: attempt(lambda: mock.%s(key=%q, at=stamp))`, s.tool, s.key))
			} else {
				calls = append(calls, fmt.Sprintf(`mock.%s({at: stamp, key: %q})`, s.tool, s.key))
			}
		}
		if starlark {
			fmt.Fprintf(&text, "unknown += len([r for r in parallel([%s]) if not r.ok and r.error.code == 'outcome_unknown'])\n", strings.Join(calls, ", "))
		} else {
			fmt.Fprintf(&text, "unknown += (await Promise.allSettled([%s])).filter(r => r.reason?.code == 'outcome_unknown').length\n", strings.Join(calls, ", "))
		}
		if i == stopAt {
			text.WriteString("unknown.stop()\n")
		}
	}
	if starlark {
		return "unknown, stamp = 0, [time.time(), random.random(), mock.counter().nth]\n" + text.String() + "return unknown"
	}
	return "let unknown = 0, stamp = [Date.now(), crypto.randomUUID(), (await mock.counter()).nth]\n" + text.String() + "return unknown"
}

// However a script fails and is resumed, each write arrives exactly once, or is reported as unknown.
func TestEachWriteHappensOnce(t *testing.T) {
	f := newFixture(t, object{"pool": object{"failureThreshold": 1000}})
	clients := []*client{f.serve(), f.serve()}
	random := rand.New(rand.NewPCG(8, 9))
	for round := range 30 {
		batches, intended := make([][]step, 1+random.IntN(5)), map[string]int{}
		for i := range batches {
			for range 1 + random.IntN(4) {
				s := step{"post", fmt.Sprintf("r%dk%d", round, random.IntN(6))}
				if random.IntN(15) == 0 {
					s.tool = "post_then_die"
				}
				batches[i] = append(batches[i], s)
				intended[s.key]++
			}
		}
		var options object
		var last reply
		for failures := 1 + random.IntN(4); failures >= 0; failures-- {
			stopAt, c := random.IntN(len(batches)), clients[random.IntN(len(clients))]
			if failures == 0 {
				stopAt = -1
			}
			run := map[bool]func(string, ...object) reply{true: c.star, false: c.ts}[round%2 == 0]
			if last = run(program(batches, stopAt, round%2 == 0), options); failures > 0 {
				options = resume(last.fails("script_error"))
			}
		}
		var unknown, missing int
		if _, err := fmt.Sscan(last.ok().text(), &unknown); err != nil {
			t.Fatal(err)
		}
		arrived := strings.Join(append(f.mock.Calls("post"), f.mock.Calls("post_then_die")...), "\n")
		for key, want := range intended {
			got := strings.Count(arrived, `"`+key+`"`)
			if missing += want - got; got > want {
				t.Fatalf("%s arrived %d times, not %d:\n%s", key, got, want, program(batches, -1, false))
			}
		}
		if missing > unknown {
			t.Fatalf("%d writes never arrived, and %d were reported as unknown:\n%s", missing, unknown, program(batches, -1, false))
		}
	}
}

func TestKilledAtRandomMoments(t *testing.T) {
	const writes = 300
	source := fmt.Sprintf(`let unknown = 0
		for (let i = 0; i < %d; i++) await mock.post({key: "k" + i}).catch(e => { if (e.code != "outcome_unknown") throw e; unknown++ })
		return unknown`, writes)
	f, random := newFixture(t, nil), rand.New(rand.NewPCG(10, 11))
	args := object{"script": source}
	for range 8 {
		c, process := f.spawn()
		before := len(f.mock.Calls("post"))
		ended := make(chan struct{})
		go func(args object) {
			defer close(ended)
			_, _ = c.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_script", Arguments: args})
		}(args)
		proxytest.Eventually(t, "the run gets further", func() bool { return len(f.mock.Calls("post")) > before || before > writes-10 })
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		if err := process.Kill(); err != nil {
			t.Fatal(err)
		}
		<-ended
		c.stop()
		latest := f.runs()[0]
		if latest.Outcome == store.RunRunning {
			t.Fatalf("a killed run is listed as %+v", latest)
		}
		args = object{"script": source, "resume": latest.ID}
	}
	var unknown int
	if _, err := fmt.Sscan(f.serve().call("run_script", args).ok().text(), &unknown); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, call := range f.mock.Calls("post") {
		if seen[call] {
			t.Errorf("%s was sent twice", call)
		}
		seen[call] = true
	}
	if len(seen)+unknown < writes {
		t.Errorf("%d writes arrived, and %d are unknown", len(seen), unknown)
	}
}

func TestResumeOfSavedToolsAndSingleCalls(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.save("job", "starlark", `mock.post(key="a")`+"\nmock.fail()").ok()
	failed := c.call("job", nil).fails("tool_error").says("resume")
	c.save("job", "starlark", `mock.post(key="a")`+"\n"+`mock.post(key="b")`).ok()
	c.call("call_tool", object{"server": "saved", "tool": "job", "resume": failed.meta("id")}).ok().says("1 write made; 1 write and 0 reads replayed")
	f.wantPosts("a", "b")
}

func TestDivergenceStopsEveryLaterWrite(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	failed := c.ts(`await mock.post({key: "a"}); null.x`).fails("script_error")
	c.ts(`await Promise.allSettled([mock.post({key: "A"}), mock.grow()]); await mock.grow()`, resume(failed)).fails("diverged").says(`1\. mock.post\({"key":"a"}\)`)
	if f.wantPosts("a"); len(f.mock.Calls("grow")) > 0 {
		t.Error("a write was sent after the divergence")
	}
}

func TestReadsAreReplayedUntilTheFirstLiveWrite(t *testing.T) {
	c := newFixture(t, nil).serve()
	failed := c.ts(`await mock.counter(); await mock.counter(); null.x`).fails("script_error")
	c.ts(`[await mock.counter(), await mock.post({key: "a"}), await mock.counter()].map(r => r.nth)`, resume(failed)).is("[1,3,4]")
}

func TestConcurrentBranchesDrawTheSameValuesAgain(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	const branches = `await Promise.all([60, 10, 40, 0, 25].map(async ms => {
		await mock.slow({ms})
		await mock.postSlowly({ms: 60 - ms, id: crypto.randomUUID()})
		await mock.post({key: ms + ":" + Math.random()})
	}))`
	failed := c.ts(branches + "; null.x").fails("script_error")
	if c.ts(branches+"; 1", resume(failed)).is("1"); len(f.mock.Calls("post")) != 5 || len(f.mock.Calls("post_slowly")) != 5 {
		t.Errorf("posted %v and %v", f.mock.Calls("post_slowly"), f.mock.Calls("post"))
	}
}

func TestResumeIsRefusedWithItsReason(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts("1", object{"resume": "nosuchrun"}).fails("invalid_arguments").says("mistyped", "pruned")
	c.ts("1", resume(c.ts("null.x", object{"dry_run": true}))).fails("invalid_arguments").says("dry run")
	go func() {
		_, _ = c.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_script", Arguments: object{"script": "mock.postSlowly({ms: 60000})"}})
	}()
	proxytest.Eventually(t, "the write is sent", func() bool { return len(f.mock.Calls("post_slowly")) > 0 })
	f.serve().ts("1", object{"resume": f.runs()[0].ID}).fails("invalid_arguments").says("still going")
}

func TestNoWriteIsSentUnrecorded(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts(`mock.post({key: "a"})`).ok()
	db, err := sql.Open("sqlite", filepath.Join(f.dir, "codemode.db")+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec := func(query string) {
		if _, err := db.Exec(query); err != nil {
			t.Fatal(err)
		}
	}
	exec(`CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END`)
	c.ts(`await mock.counter(); await mock.post({key: "b"})`).fails("limit").says("not sent", "disk is full")
	exec(`DROP TRIGGER full`)
	c.ts(`mock.post({key: "c"})`).ok()
	f.wantPosts("a", "c")
}

func TestReadsOfASuccessAreNotStored(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts(`await mock.anything({v: "private" + "-read"}); await mock.post({key: "a"}); return 1`).ok()
	c.stop()
	if stored, err := os.ReadFile(filepath.Join(f.dir, "codemode.db")); err != nil || strings.Contains(string(stored), "private-read") {
		t.Errorf("the read was stored (%v)", err)
	}
}

func TestDryRun(t *testing.T) {
	f := newFixture(t, nil)
	c, dry := f.serve(), object{"dry_run": true}
	c.star(`stash.set("k", 1)`+"\n"+`[mock.post(key="n%d" % mock.counter().nth)]`, dry).is("[null]").says(`1 write not sent`, `mock.post\({"key":"n1"}\)`)
	c.ts(`(await mock.post({key: "a"})).nth`, dry).fails("script_error").says("preview is incomplete")
	c.ts(`stash.get("k")`).fails("script_error")
	c.call("get_spec", nil).omits("nth")
	f.wantPosts()
}

func TestAnEarlyNewWriteDoesNotSpoilTheChain(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	const body = `const {nth} = await mock.counter(); if (nth != 1) throw new Error("gone"); await mock.post({key: "a"});`
	first := c.ts(body + `throw new Error("later")`).fails("script_error")
	c.ts(`await mock.post_slowly({}); throw new Error("early")`, resume(first)).fails("script_error").says(`not made:\n1\. mock.post`)
	c.ts(`await mock.post_slowly({});`+body+`return nth`, resume(first)).is("1")
	c.ts(`return 0`, resume(first)).is("0").says("2 writes of the earlier run")
	f.wantPosts("a")
}

func TestAReadThatANewWriteMadeLiveIsExplained(t *testing.T) {
	c := newFixture(t, nil).serve()
	const body = `await mock.counter(); await mock.post({key: "a"}); throw 1`
	c.ts(`await mock.post_slowly({});`+body, resume(c.ts(body))).fails("script_error").says("1 recorded read went live")
}

func TestAKilledRunIsListedWithItsWrites(t *testing.T) {
	f := newFixture(t, nil)
	const source = `await mock.post({key: "a"}); await mock.slow(params)`
	doomed, process := f.spawn()
	go func() {
		_, _ = doomed.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_script", Arguments: object{"script": source, "params": object{"ms": 60_000}}})
	}()
	proxytest.Eventually(t, "the write is made", func() bool { return len(f.mock.Calls("slow")) > 0 })
	_ = process.Kill()
	proxytest.Eventually(t, "the run is killed", func() bool { return f.runs()[0].Outcome == store.RunKilled })
	if writes := f.runs()[0].Writes; writes != 1 {
		t.Errorf("it is listed with %d writes", writes)
	}
}
