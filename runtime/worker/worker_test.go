package worker

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "__worker" {
		megabytes, _ := strconv.Atoi(os.Args[2])
		if err := Serve(map[script.Language]script.Executor{"stunts": stunts{}}, megabytes); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	os.Exit(m.Run())
}

var hoard [][]byte

// stunts is a language in which each program is the name of something that an engine might do.
type stunts struct{}

func (stunts) Execute(ctx context.Context, req script.Request, host script.Host) (script.Result, error) {
	say := func(v any) (script.Result, error) { return script.Result{Value: rawjson.Quote(fmt.Sprint(v))}, nil }
	host.Log("begun")
	switch req.Source {
	case "pid":
		return say(os.Getpid())
	case "environment":
		return say(os.Environ())
	case "call":
		replies := make(chan script.Reply, 1)
		host.Send(script.Call{Server: "s", Tool: "t", Args: req.Params}, func(r script.Reply) { replies <- r })
		return script.Result{Value: (<-replies).Value}, nil
	case "wait":
		<-ctx.Done()
		return script.Result{}, script.Interrupted(ctx).At(script.Position{Line: 3, Column: 4})
	case "spin":
		for ctx.Err() == nil {
		}
		return script.Result{}, script.Interrupted(ctx).At(script.Position{Line: 5})
	case "ignore interrupts":
		time.Sleep(time.Hour)
	case "hoard":
		for {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "recurse":
		return say(recurse(0))
	case "flood":
		return say(strings.Repeat("x", 2<<20))
	case "open a file":
		_, err := os.Open("/")
		return say(err)
	case "open a socket":
		_, err := net.Listen("tcp", "127.0.0.1:0")
		return say(err)
	case "start a program":
		return say(exec.Command("/bin/true").Run())
	}
	panic("the engine broke")
}

func recurse(n int) int {
	if n < 0 {
		return 0
	}
	return recurse(n+1) + 1
}

// mirror answers each call with its own arguments.
type mirror struct{ onLog func() }

func (mirror) Check([]script.CallSite) error { return nil }
func (mirror) Send(call script.Call, done func(script.Reply)) {
	done(script.Reply{Value: call.Args})
}

func (m mirror) Log(string) {
	if m.onLog != nil {
		m.onLog()
	}
}

func newPool(t testing.TB) *Pool {
	pool := NewPool(Options{MemoryMB: 128, MessageBytes: 1 << 20, Command: func(memoryMB int) *exec.Cmd {
		return exec.Command(os.Args[0], "__worker", strconv.Itoa(memoryMB))
	}})
	t.Cleanup(pool.Close)
	return pool
}

func perform(t testing.TB, pool *Pool, stunt string) string {
	t.Helper()
	result, err := pool.Execute(t.Context(), script.Request{Language: "stunts", Source: stunt, Params: []byte(`{"id":9007199254740993}`)}, mirror{})
	if err != nil {
		t.Fatalf("%s: %v", stunt, err)
	}
	return string(result.Value)
}

func TestCleanRunsShareAWorker(t *testing.T) {
	pool := newPool(t)
	first := perform(t, pool, "pid")
	if got := perform(t, pool, "call"); got != `{"id":9007199254740993}` {
		t.Errorf("the call gave %s", got)
	}
	if second := perform(t, pool, "pid"); first != second {
		t.Errorf("ran in %s, then in %s", first, second)
	}
}

func TestDeathIsAPlainFailure(t *testing.T) {
	pool := newPool(t)
	for stunt, want := range map[string]string{
		"hoard":   "memory: the script needed more than its 128 MB",
		"recurse": "limit: the script, or a value in it, is nested too deeply",
		"flood":   "limit: the script produced 2097154 bytes",
		"panic":   "script_error: the script's process crashed: panic: the engine broke",
	} {
		_, err := pool.Execute(t.Context(), script.Request{Language: "stunts", Source: stunt}, mirror{})
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "goroutine") {
			t.Errorf("%s: got %v, want %s", stunt, err, want)
		}
		perform(t, pool, "pid")
	}
}

func TestInterruptThenKill(t *testing.T) {
	pool := newPool(t)
	for stunt, line := range map[string]int{"wait": 3, "spin": 5, "ignore interrupts": 0} {
		before := perform(t, pool, "pid")
		ctx, cancel := context.WithCancelCause(t.Context())
		host := mirror{onLog: func() { cancel(script.Errorf(script.Timeout, "time is up")) }}
		_, err := pool.Execute(ctx, script.Request{Language: "stunts", Source: stunt}, host)
		if d := script.Diagnose(err, ""); d == nil || d.Code != script.Timeout || d.Position.Line != line {
			t.Errorf("%s: got %+v", stunt, d)
		}
		if perform(t, pool, "pid") == before {
			t.Errorf("%s: the interrupted worker was used again", stunt)
		}
	}
}

func TestConfinement(t *testing.T) {
	if goruntime.GOOS != "linux" {
		t.Skip("only Linux confines a worker")
	}
	pool := newPool(t)
	if got := perform(t, pool, "environment"); got != `"[]"` {
		t.Errorf("the environment is %s", got)
	}
	for _, stunt := range []string{"open a file", "open a socket", "start a program"} {
		if got := perform(t, pool, stunt); !strings.Contains(got, "not permitted") && !strings.Contains(got, "permission denied") {
			t.Errorf("%s: got %s", stunt, got)
		}
	}
}

// No input makes the receiver panic, or hold more than its limit.
func FuzzReceive(f *testing.F) {
	var wire bytes.Buffer
	if err := newLink(nil, &wire, 0).send(callFrame, 7, script.Call{Tool: "t"}, []byte("{}")); err != nil {
		f.Fatal(err)
	}
	f.Add(wire.Bytes())
	f.Add(wire.Bytes()[:wire.Len()-1])
	f.Add(bytes.Repeat([]byte{0xff}, 40))
	f.Fuzz(func(t *testing.T, input []byte) {
		const limit = 64
		if frame, err := newLink(bytes.NewReader(input), nil, limit).receive(); err == nil && max(len(frame.header), len(frame.payload)) > limit {
			t.Errorf("received %+v", frame)
		}
	})
}
