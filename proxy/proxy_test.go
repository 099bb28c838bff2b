package proxy

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"codemode/proxy/proxytest"
	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

func TestMain(m *testing.M) {
	proxytest.Play()
	goleak.VerifyTestMain(m)
}

const testMessageBytes = 1 << 20

func open(t testing.TB, servers ...config.Server) []*Upstream {
	return openWith(t, config.Default().Pool, servers...)
}

func openWith(t testing.TB, settings config.Pool, servers ...config.Server) []*Upstream {
	pool := New(Options{MessageBytes: testMessageBytes})
	t.Cleanup(pool.Close)
	return pool.Configure(settings, servers)
}

var deaf = &Listener{Note: func(string) {}}

func withMock(t testing.TB, quirks proxytest.Quirks) (*Upstream, *proxytest.Mock) {
	mock := proxytest.New(t, quirks)
	return open(t, mock.Server("mock"))[0], mock
}

func call(ctx context.Context, u *Upstream, tool, args string) (string, error) {
	result, err := u.Call(ctx, Call{Tool: tool, Args: jsontext.Value(args), Listener: deaf})
	if err != nil {
		return "", err
	}
	return string(result.Whole), nil
}

func mustEcho(t testing.TB, u *Upstream) {
	t.Helper()
	if result, err := call(t.Context(), u, "echo", `{"message":"hi"}`); err != nil || !strings.Contains(result, "hi") {
		t.Fatalf("echo gave %s, %v", result, err)
	}
}

func wantFault(t testing.TB, err error, fault Fault, sent bool, says string) {
	t.Helper()
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Fault != fault || failure.Sent != sent || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %#v (%v), want fault %d, sent %t, saying %q", failure, err, fault, sent, says)
	}
}

func TestCatalogIsWholeDespiteQuirks(t *testing.T) {
	plain, _ := withMock(t, proxytest.Quirks{})
	want, err := plain.Catalog(t.Context(), Live)
	if err != nil || len(want.Tools) < 10 || want.Instructions != "Mind the gap." {
		t.Fatalf("got %+v, %v", want, err)
	}
	for _, quirks := range []proxytest.Quirks{{Noisy: true}, {PageSize: 2}, {PageSize: 4, LoopCursor: true}, {StartMS: 100}} {
		u, _ := withMock(t, quirks)
		got, err := u.Catalog(t.Context(), Live)
		if err != nil || fmt.Sprint(got.Names()) != fmt.Sprint(want.Names()) {
			t.Errorf("%+v: got %v, %v", quirks, got, err)
		}
	}
}

func TestPagesShareOneLimit(t *testing.T) {
	tool := `{"name":"t","description":"` + strings.Repeat("x", testMessageBytes/3) + `"}`
	u, _ := withMock(t, proxytest.Quirks{PageSize: 1, Tools: jsontext.Value("[" + strings.Repeat(tool+",", 3) + tool + "]")})
	_, err := u.Catalog(t.Context(), Live)
	wantFault(t, err, TooLarge, false, "messageBytes")
}

func TestBrokenToolHarmsNoOther(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{Tools: jsontext.Value(
		`[7, {"description":"no name"}, {"name":"odd","inputSchema":"x","annotations":{"readOnlyHint":"yes"}}, {"name":"fine"}]`)})
	tools, err := u.Catalog(t.Context(), Live)
	if err != nil || fmt.Sprint(tools.Names()) != "[odd fine]" || tools.Tools[0].ReadOnly {
		t.Fatalf("got %+v, %v", tools, err)
	}
}

func TestResultsStayRaw(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{})
	const result = `{"content":[{"type":"hologram"}],"structuredContent":{"z":18446744073709551617,"a":1.50}}`
	if got, err := call(t.Context(), u, "verbatim", fmt.Sprintf(`{"result":%s}`, rawjson.Quote(result))); got != result {
		t.Fatalf("got %s, %v", got, err)
	}
}

func TestBadAnswerFailsOnlyItsCall(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{})
	_, err := call(t.Context(), u, "big", fmt.Sprintf(`{"bytes":%d}`, 3*testMessageBytes))
	wantFault(t, err, TooLarge, true, "1048576")
	_, err = call(t.Context(), u, "verbatim", `{"result":"{\"n\":NaN}"}`)
	wantFault(t, err, Garbled, true, "not valid JSON-RPC")
	if _, err = call(t.Context(), u, "big", fmt.Sprintf(`{"bytes":%d}`, testMessageBytes-200)); err != nil {
		t.Error(err)
	}
	if starts := len(mock.Events("start")); starts != 1 {
		t.Errorf("the server started %d times", starts)
	}
}

func TestOneStartHoweverManyWait(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{StartMS: 50})
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { _, _ = call(t.Context(), u, "counter", "{}") })
	}
	callers.Wait()
	if starts, calls := len(mock.Events("start")), len(mock.Calls("counter")); starts != 1 || calls != 20 {
		t.Errorf("%d starts and %d calls", starts, calls)
	}
}

func TestFailedStartSaysWhy(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{Crash: "licence file missing"})
	_, err := u.Catalog(t.Context(), Live)
	wantFault(t, err, Unavailable, false, "licence file missing")

	_, err = open(t, config.Server{Name: "gone", Command: "no-such-program"})[0].Catalog(t.Context(), Live)
	wantFault(t, err, Unavailable, false, `"no-such-program" is not on PATH (`)
}

func TestCrashInMidCall(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{})
	_, err := call(t.Context(), u, "post_then_die", "{}")
	wantFault(t, err, Unavailable, true, "the floor gave way")
	mustEcho(t, u)
	if writes := len(mock.Calls("post_then_die")); writes != 1 {
		t.Errorf("the write was sent %d times", writes)
	}
}

func TestCancellationReachesTheServer(t *testing.T) {
	u, mock := withMock(t, proxytest.Quirks{})
	ctx, cancel := context.WithCancel(t.Context())
	_, err := u.Call(ctx, Call{Tool: "slow", Args: jsontext.Value(`{"ms":60000}`), Listener: deaf, OnSent: cancel})
	wantFault(t, err, Abandoned, true, "canceled")
	proxytest.Eventually(t, "the server hears of it", func() bool { return len(mock.Events("cancelled")) == 1 })
}

func TestServerThatStopsReadingIsReplaced(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{})
	if _, err := call(t.Context(), u, "go_deaf", "{}"); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := call(ctx, u, "anything", fmt.Sprintf(`{"pad":%q}`, strings.Repeat("x", 500_000)))
	wantFault(t, err, Abandoned, false, "deadline")
	mustEcho(t, u)
}

func TestNewToolIsNoticed(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{})
	if _, err := u.Catalog(t.Context(), Live); err != nil {
		t.Fatal(err)
	}
	if _, err := call(t.Context(), u, "grow", "{}"); err != nil {
		t.Fatal(err)
	}
	proxytest.Eventually(t, "the tool is listed", func() bool {
		tools, err := u.Catalog(t.Context(), Live)
		return err == nil && len(tools.Resolve("grown")) == 1
	})
}

func TestCloseEndsTheWholeGroup(t *testing.T) {
	mock := proxytest.New(t, proxytest.Quirks{Grandchild: true, Stubborn: true})
	u := open(t, mock.Server("mock"))[0]
	mustEcho(t, u)
	u.pool.Close()
	for _, kind := range []string{"start", "grandchild"} {
		proxytest.Eventually(t, "the "+kind+" process ends", func() bool { return !proxytest.Alive(mock.Events(kind)[0].PID) })
	}
}

func TestALargeResultHoldsBackTheNext(t *testing.T) {
	u, _ := withMock(t, proxytest.Quirks{})
	passedOn := make(chan struct{})
	large := Call{Tool: "big", Args: fmt.Appendf(nil, `{"bytes":%d}`, bulkyBytes), Listener: deaf, PassedOn: passedOn}
	if _, err := u.Call(t.Context(), large); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), longestPause/20)
	defer cancel()
	if _, err := call(ctx, u, "echo", `{"message":"early"}`); err == nil {
		t.Error("a result was read while the large one was held")
	}
	close(passedOn)
	mustEcho(t, u)
}
