package proxy

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"codemode/proxy/proxytest"
	"codemode/store/config"
)

func settings(change func(*config.Pool)) config.Pool {
	pool := config.Default().Pool
	change(&pool)
	return pool
}

func running(mock *proxytest.Mock) bool {
	return slices.ContainsFunc(mock.Events("start"), func(e proxytest.Event) bool { return proxytest.Alive(e.PID) })
}

func TestReadIsRetriedOnceWithANote(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{})
	var notes []string
	listener := &Listener{Note: func(note string) { notes = append(notes, note) }}
	result, err := u.Call(t.Context(), Call{Tool: "read_dies_once", Args: jsontext.Value("{}"), Read: true, Listener: listener})
	if err != nil || !strings.Contains(string(result.Whole), "recovered") || len(notes) != 1 || !strings.Contains(notes[0], "state") {
		t.Fatalf("got %v, %v, with notes %q", result, err, notes)
	}
	_, err = u.Call(t.Context(), Call{Tool: "post_then_die", Args: jsontext.Value("{}"), Read: true, Listener: listener})
	if tries := len(mock.Calls("post_then_die")); err == nil || tries != 2 {
		t.Errorf("%d tries, and %v", tries, err)
	}
}

func TestBreaker(t *testing.T) {
	mock := proxytest.New(t, proxytest.Quirks{})
	server := mock.Server("mock")
	u := openWith(t, settings(func(p *config.Pool) { p.FailureThreshold, p.Cooldown = 2, 500 }), server)[0]
	crash := func() { _, _ = call(t.Context(), u, "post_then_die", "{}") }

	// One crash that takes many calls with it is one failure, and an answer, even a tool's error, clears it.
	var calls sync.WaitGroup
	for range 5 {
		calls.Go(func() { _, _ = call(t.Context(), u, "post_slowly", `{"ms":60000}`) })
	}
	proxytest.Eventually(t, "the calls arrive", func() bool { return len(mock.Calls("post_slowly")) == 5 })
	crash()
	calls.Wait()
	if _, err := call(t.Context(), u, "fail", "{}"); err != nil {
		t.Fatal(err)
	}
	if crash(); u.BreakerOpen() {
		t.Fatal("the breaker opened early")
	}
	crash()
	_, err := call(t.Context(), u, "counter", "{}")
	wantFault(t, err, Unavailable, false, "keeps failing")
	proxytest.Eventually(t, "the breaker cools down", func() bool { return !u.BreakerOpen() })
	mustEcho(t, u)
}

func TestOwnTimeLimit(t *testing.T) {
	server := proxytest.New(t, proxytest.Quirks{StartMS: 300}).Server("mock")
	server.Timeout = 200
	_, err := call(t.Context(), open(t, server)[0], "slow", `{"ms":60000}`)
	wantFault(t, err, TimedOut, true, "timeoutMs of 200")
}

func TestIdleServerStopsUnlessKeptAlive(t *testing.T) {
	plain, kept := proxytest.New(t, proxytest.Quirks{}), proxytest.New(t, proxytest.Quirks{})
	keptEntry := kept.Server("kept")
	keptEntry.Lifecycle = "keep-alive"
	upstreams := openWith(t, settings(func(p *config.Pool) { p.Idle = 20 }), keptEntry, plain.Server("plain"))
	mustEcho(t, upstreams[0])
	if _, err := call(t.Context(), upstreams[1], "slow", `{"ms":100}`); err != nil {
		t.Fatalf("stopped in mid-call: %v", err)
	}
	proxytest.Eventually(t, "the idle server stops", func() bool { return !running(plain) })
	if mustEcho(t, upstreams[1]); !running(kept) {
		t.Error("the server to be kept alive has stopped")
	}
}

func TestFullPoolEvictsOnlyTheIdle(t *testing.T) {
	a, b := proxytest.New(t, proxytest.Quirks{}), proxytest.New(t, proxytest.Quirks{})
	upstreams := openWith(t, settings(func(p *config.Pool) { p.MaxServers = 1 }), a.Server("a"), b.Server("b"))
	var second sync.WaitGroup
	_, err := upstreams[0].Call(t.Context(), Call{Tool: "slow", Args: jsontext.Value(`{"ms":200}`), Listener: deaf, OnSent: func() {
		second.Go(func() { _, _ = call(t.Context(), upstreams[1], "counter", "{}") })
	}})
	if second.Wait(); err != nil || len(b.Calls("counter")) != 1 {
		t.Fatalf("the first call gave %v, and the second arrived %d times", err, len(b.Calls("counter")))
	}
	proxytest.Eventually(t, "the first server makes room", func() bool { return !running(a) })
}

func TestReconfiguringKeepsWhatIsUnchanged(t *testing.T) {
	same, dropped := proxytest.New(t, proxytest.Quirks{}), proxytest.New(t, proxytest.Quirks{})
	before := open(t, dropped.Server("dropped"), same.Server("same"))
	mustEcho(t, before[0])
	mustEcho(t, before[1])
	mustEcho(t, before[0].pool.Configure(config.Default().Pool, []config.Server{same.Server("same")})[0])
	proxytest.Eventually(t, "the dropped server stops", func() bool { return !running(dropped) })
	if starts := len(same.Events("start")); starts != 1 {
		t.Errorf("the unchanged server started %d times", starts)
	}
}

func TestAHeldServerOutlastsAnEdit(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{})
	letGo := u.Hold()
	mustEcho(t, u)
	u.pool.Configure(config.Default().Pool, nil)
	mustEcho(t, u)
	mustEcho(t, u)
	if letGo(); len(mock.Events("start")) != 1 {
		t.Errorf("it started %d times", len(mock.Events("start")))
	}
	proxytest.Eventually(t, "the server stops", func() bool { return !running(mock) })
}

// The soak makes 10,000 calls while the servers are killed at random. TestMain looks for leaked goroutines.
func TestSoak(t *testing.T) {
	const callers, each = 10, 1000
	mocks := []*proxytest.Mock{proxytest.New(t, proxytest.Quirks{}), proxytest.New(t, proxytest.Quirks{}), proxytest.New(t, proxytest.Quirks{})}
	upstreams := openWith(t, settings(func(p *config.Pool) { p.FailureThreshold = 1000 }), mocks[0].Server("a"), mocks[1].Server("b"), mocks[2].Server("c"))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()

	var outcomes sync.Map // a write's arguments to its error
	var kills atomic.Int64
	var calls sync.WaitGroup
	for caller := range callers {
		calls.Go(func() {
			random := rand.New(rand.NewPCG(7, uint64(caller)))
			for i := range each {
				at, args, read := random.IntN(len(mocks)), fmt.Sprintf(`{"key":"%d/%d"}`, caller, i), random.IntN(2) == 0
				if random.IntN(250) == 0 {
					kills.Add(killLatest(mocks[at]))
				}
				tool := map[bool]string{true: "anything", false: "post"}[read]
				if _, err := upstreams[at].Call(ctx, Call{Tool: tool, Args: jsontext.Value(args), Read: read, Listener: deaf}); !read {
					outcomes.Store(args, err)
				}
			}
		})
	}
	if calls.Wait(); ctx.Err() != nil || kills.Load() < 10 {
		t.Fatalf("after %d kills: %v", kills.Load(), ctx.Err())
	}
	upstreams[0].pool.Close()

	arrivals := map[string]int{}
	for _, mock := range mocks {
		for _, args := range mock.Calls("post") {
			arrivals[args]++
		}
		if running(mock) {
			t.Error("a server outlived the pool")
		}
	}
	for args, outcome := range outcomes.Range {
		err, _ := outcome.(error)
		failure, _ := errors.AsType[*Error](err)
		if n := arrivals[args.(string)]; n > 1 || err == nil && n == 0 || err != nil && !failure.Sent && n == 1 {
			t.Errorf("%s arrived %d times, with %v", args, n, err)
		}
	}
}

func killLatest(mock *proxytest.Mock) (killed int64) {
	if starts := mock.Events("start"); len(starts) > 0 && proxytest.Alive(starts[len(starts)-1].PID) {
		if process, err := os.FindProcess(starts[len(starts)-1].PID); err == nil && process.Kill() == nil {
			return 1
		}
	}
	return 0
}
