package js

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"codemode/runtime/script"
)

func TestMain(m *testing.M) {
	script.Builtins = []script.Builtin{
		{Name: "table.parse", Params: []string{"text"}, Options: []string{"delimiter"}},
		{Name: "lookUp", Params: []string{"query"}, Options: []string{"limit"}, Async: true},
	}
	os.Exit(m.Run())
}

// fakeHost echoes arguments, except for a few tools, and keeps a transcript.
type fakeHost struct{ transcript []string }

func (h *fakeHost) note(kind, format string, args ...any) {
	h.transcript = append(h.transcript, kind+": "+fmt.Sprintf(format, args...))
}

func (h *fakeHost) Log(text string) { h.note("log", "%s", text) }

func (h *fakeHost) Check(sites []script.CallSite) error {
	for _, s := range sites {
		h.note("site", "%s %s.%s %s computed=%v open=%t guarded=%t", s.Position, s.Server, s.Tool, string(s.Literal), s.Computed, s.Open, s.Guarded)
		if s.Tool == "missing" && !s.Guarded {
			return script.Errorf(script.UnknownTool, "no such tool").At(s.Position)
		}
	}
	return nil
}

func (h *fakeHost) Send(call script.Call, done func(script.Reply)) {
	h.note("sent", "%s%s %s", call.Builtin, call.Tool, string(call.Args))
	reply := script.Reply{Value: call.Args}
	switch {
	case call.Builtin == script.ToolNames:
		reply.Value = []byte(`["echo","get-sum"]`)
	case call.Form == script.Whole:
		reply.Value = []byte(`{"content":[]}`)
	case call.Tool == "fail":
		reply.Err = &script.Diagnostic{Code: script.ToolError, Message: "no such ticket", Hint: "Try another.", Server: call.Server, Tool: call.Tool}
	case call.Tool == "diverge":
		reply.Err = script.Errorf(script.Diverged, "the journal differs")
	case call.Tool == "overLimit":
		reply.Err = script.Errorf(script.Limit, "too many calls")
	case call.Tool == "json":
		reply.Value = []byte(gjson.GetBytes(call.Args, "text").String())
	case call.Tool == "slow":
		time.AfterFunc(time.Duration(gjson.GetBytes(call.Args, "ms").Int())*time.Millisecond, func() { done(reply) })
		return
	}
	done(reply)
}

func request(source string) script.Request {
	return script.Request{Source: source, Params: []byte(`{"n":21}`), Servers: []string{"mock", "my-server", "table", "saved"}}
}

// TestScripts runs the scripts in testdata, which lines of --- part. A line such as "//> value: 42" expects
// an event. For each kind of event that a script names, and always for errors and warnings, the list must be exact.
// A final … stands for any ending.
func TestScripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scripts")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, chunk := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n---\n") {
			t.Run(fmt.Sprint(filepath.Base(file), i), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { runChunk(t, chunk) })
			})
		}
	}
}

func runChunk(t *testing.T, chunk string) {
	parts := strings.Split(strings.TrimSpace(chunk), "\n//> ")
	source, want := parts[0], parts[1:]
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	host := &fakeHost{}
	result, err := Executor{}.Execute(ctx, request(source), host)
	if d := script.Diagnose(err, "none"); d != nil {
		host.note("error", "%s %s %s", d.Position, d.Code, d.Message)
		host.note("hint", "%s", d.Hint)
	}
	host.note("value", "%s", string(result.Value))
	for _, warning := range result.Warnings {
		host.note("warning", "%s", warning)
	}
	var got []string
	for _, event := range host.transcript {
		if kind, _, _ := strings.Cut(event, ":"); kind == "error" || kind == "warning" || strings.Contains(chunk, "//> "+kind+":") {
			got = append(got, strings.TrimSpace(event))
		}
	}
	same := len(got) == len(want) && len(want) > 0
	for i := 0; same && i < len(want); i++ {
		start, open := strings.CutSuffix(want[i], "…")
		same = got[i] == want[i] || open && strings.HasPrefix(got[i], start)
	}
	if !same {
		t.Errorf("%s\ngot:\n%s", chunk, strings.Join(got, "\n"))
	}
}

type cancellingHost struct {
	fakeHost
	cancel func()
}

func (h *cancellingHost) Log(string) { time.AfterFunc(5*time.Millisecond, h.cancel) }

func TestInterruptNamesTheRunningLine(t *testing.T) {
	for _, loop := range []string{"while (true) { i++ }", "while (true) {}", "for (;;) {}", "do {} while (true)", "for (;;) try { await 0 } catch {}"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Executor{}.Execute(ctx, request("let i = 0; console.log();\n"+loop), &cancellingHost{cancel: cancel})
		cancel()
		if d := script.Diagnose(err, "none"); d == nil || d.Code != script.Cancelled || d.Position.Line != 2 {
			t.Errorf("%s: got %#v", loop, d)
		}
	}
}

func TestCheckOnlyRunsNothing(t *testing.T) {
	req, host := request("console.log(1); await mock.echo()"), &fakeHost{}
	req.CheckOnly = true
	if _, err := (Executor{}).Execute(t.Context(), req, host); err != nil || len(host.transcript) != 1 {
		t.Errorf("got %v after %q", err, host.transcript)
	}
}

func randomValue(random *rand.Rand, depth int) any {
	switch choice := random.IntN(7); {
	case choice == 0 && depth > 0:
		list := []any{}
		for range random.IntN(5) {
			list = append(list, randomValue(random, depth-1))
		}
		return list
	case choice <= 2 && depth > 0:
		object := map[string]any{}
		for _, key := range []string{"__proto__", "a", "toString", "toJSON", "then", "é\n"} {
			if random.IntN(2) == 0 {
				object[key] = randomValue(random, depth-1)
			}
		}
		return object
	case choice == 3:
		return int64(random.Uint64()) >> random.IntN(64)
	case choice == 4:
		return random.NormFloat64()
	case choice == 5:
		return string([]rune{random.Int32N(0x80), random.Int32N(0x2000), 0x1F600})
	}
	return nil
}

func TestJSONSurvivesARoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		req := request("return JSON.parse(JSON.stringify(await mock.echo(params)))")
		req.Params, _ = json.Marshal(map[string]any{"v": randomValue(random, 4)}, json.Deterministic(true))
		result, err := Executor{}.Execute(t.Context(), req, &fakeHost{})
		if err != nil || string(result.Value) != string(req.Params) {
			t.Fatalf("%s became %s, %v", req.Params, result.Value, err)
		}
	}
}

func TestAServerNamedFetchWins(t *testing.T) {
	req := script.Request{Source: `await fetch.fetch({url: "u"})`, Servers: []string{"fetch"}}
	if result, err := (Executor{}).Execute(t.Context(), req, &fakeHost{}); err != nil || string(result.Value) != `{"url":"u"}` {
		t.Errorf("got %s, %v", result.Value, err)
	}
}
