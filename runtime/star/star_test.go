package star

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
	"go.starlark.net/starlark"

	"codemode/runtime/script"
)

// fakeHost echoes arguments. The tool fail fails with the given code, form gives the call's form, and ms delays any reply.
type fakeHost struct {
	sites    []script.CallSite
	logs     []string
	inFlight []*time.Timer
}

func (h *fakeHost) Log(text string) { h.logs = append(h.logs, text) }

func (h *fakeHost) Check(sites []script.CallSite) error {
	h.sites = sites
	for _, site := range sites {
		if site.Server == "mokc" && !site.Guarded {
			return script.Errorf(script.UnknownServer, "no server mokc").At(site.Position)
		}
	}
	return nil
}

func (h *fakeHost) Send(call script.Call, done func(script.Reply)) {
	reply := script.Reply{Value: call.Args}
	switch {
	case call.Builtin == script.ToolNames:
		reply.Value = []byte(`["echo","get-sum"]`)
	case call.Tool == "fail":
		code := script.Code(gjson.GetBytes(call.Args, "code").String())
		reply.Err = &script.Diagnostic{Code: code, Message: "no", Hint: "Ask.", Server: call.Server, Tool: call.Tool}
	case call.Tool == "form":
		reply.Value = fmt.Appendf(nil, `{"structured":%d}`, call.Form)
	}
	if ms := gjson.GetBytes(call.Args, "ms").Int(); ms > 0 {
		h.inFlight = append(h.inFlight, time.AfterFunc(time.Duration(ms)*time.Millisecond, func() { done(reply) }))
		return
	}
	done(reply)
}

func request(source string) script.Request {
	return script.Request{Language: script.Starlark, Source: source, Params: []byte(`{"n":3}`), Servers: []string{"mock", "my-server", "time", "saved"}}
}

// TestScripts runs each chunk of testdata/*.star for at most a second of fake time. "### text" marks the line
// that must fail, "#= json" gives the value, "#! text" a warning and "#> text" the logs.
func TestScripts(t *testing.T) {
	table := script.Builtins
	t.Cleanup(func() { script.Builtins = table })
	script.Builtins = []script.Builtin{{Name: "box.putItem", Params: []string{"key"}, Options: []string{"maxAge"}}, {Name: "findAll", Params: []string{"query"}}}
	files, _ := filepath.Glob("testdata/*.star")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		line := 1
		for chunk := range strings.SplitSeq(string(text), "\n---\n") {
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(file), line), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { runChunk(t, chunk) })
			})
			line += strings.Count(chunk, "\n") + 2
		}
	}
}

func runChunk(t *testing.T, chunk string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	host := new(fakeHost)
	result, err := Executor{}.Execute(ctx, request(chunk), host)
	for _, timer := range host.inFlight {
		if timer.Stop() && ctx.Err() == nil {
			t.Error("a call was left in flight")
		}
	}
	d, expected := script.Diagnose(err, ""), false
	for i, line := range strings.Split(chunk, "\n") {
		if _, want, ok := strings.Cut(line, "### "); ok {
			expected = true
			if d == nil || d.Position.Line != i+1 || !strings.Contains(d.Error()+" "+d.Hint, want) {
				t.Errorf("got %#v, want %q on line %d", d, want, i+1)
			}
		} else if _, want, ok := strings.Cut(line, "#= "); ok {
			expected = true
			if string(result.Value) != want {
				t.Errorf("got %s (%v), want %s", result.Value, err, want)
			}
		} else if _, want, ok := strings.Cut(line, "#! "); ok && !strings.Contains(strings.Join(result.Warnings, "\n"), want) {
			t.Errorf("got warnings %q, want %q", result.Warnings, want)
		} else if _, want, ok := strings.Cut(line, "#> "); ok && strings.Join(host.logs, ",") != want {
			t.Errorf("got logs %q, want %q", host.logs, want)
		}
	}
	if !expected {
		t.Error("the chunk expects nothing")
	}
}

// busyContext cancels itself once it has been polled a hundred times.
type busyContext struct {
	context.Context
	cancel func()
	polls  int
}

func (c *busyContext) Err() error {
	if c.polls++; c.polls == 100 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestInterruptNamesTheRunningLine(t *testing.T) {
	for source, line := range map[string]int{
		"x = 1\nwhile True:\n  pass\nx":                                             2,
		"def f():\n  x = 1\n  while True: pass\nattempt(f)":                         3,
		"def f():\n  x = 1\n  for _ in range(999): pass\n  return x\nparallel([f])": 3,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Executor{}.Execute(&busyContext{Context: ctx, cancel: cancel}, request(source), new(fakeHost))
		if d := script.Diagnose(err, ""); d == nil || d.Code != script.Cancelled || d.Position.Line != line {
			t.Errorf("%q: got %#v, want cancelled on line %d", source, d, line)
		}
	}
}

func TestFenceKeepsLineNumbers(t *testing.T) {
	_, err := Executor{}.Execute(t.Context(), request("\n```python\nx = 1\nx + None\n```\n"), new(fakeHost))
	if d := script.Diagnose(err, ""); d == nil || d.Position != (script.Position{Line: 4, Column: 3}) {
		t.Errorf("got %#v, want a failure at 4:3", d)
	}
}

func TestCallSites(t *testing.T) {
	req := request(`mock.a({"k": [1, -2.5, None], "c": params.n}, z=True)
servers["my-server"]["b"].raw(params, k="v")
def inner(): my_server.c(**params)
def outer(mock): return [inner(), mock.local(), time.now(), json.encode(1)]
attempt(outer, time.d())
fail("ran")`)
	req.CheckOnly = true
	host := new(fakeHost)
	if _, err := (Executor{}).Execute(t.Context(), req, host); err != nil {
		t.Fatal(err)
	}
	at := func(line, column int) script.Position { return script.Position{Line: line, Column: column} }
	want := []script.CallSite{
		{Server: "mock", Tool: "a", Position: at(1, 1), Literal: []byte(`{"k":[1,-2.5,null],"z":true}`), Computed: []string{"c"}},
		{Server: "my-server", Tool: "b", Position: at(2, 1), Literal: []byte(`{"k":"v"}`), Open: true},
		{Server: "my_server", Tool: "c", Position: at(3, 14), Literal: []byte(`{}`), Open: true, Guarded: true},
		{Server: "time", Tool: "d", Position: at(5, 16), Literal: []byte(`{}`)},
	}
	if !reflect.DeepEqual(host.sites, want) {
		t.Errorf("got  %+v\nwant %+v", host.sites, want)
	}
}

func TestNumbersReadBackEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f := math.Ldexp(random.Float64()-0.5, random.IntN(200)-100)
		want := dictOf(field{"f", starlark.Float(f)}, field{"n", starlark.MakeUint64(random.Uint64()).Lsh(random.UintN(9))})
		encoded, err := encodeArguments(want)
		if err != nil {
			t.Fatal(err)
		}
		got, err := decode(encoded)
		if err != nil {
			t.Fatal(err)
		}
		if same, _ := starlark.Equal(got, want); !same {
			t.Fatalf("%v came back as %v", want, got)
		}
	}
}

func BenchmarkSmallScript(b *testing.B) {
	req, host := request("1 + 1"), new(fakeHost)
	for b.Loop() {
		if _, err := (Executor{}).Execute(b.Context(), req, host); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDecode5MB(b *testing.B) {
	data := []byte("[")
	for id := range 48_000 {
		data = fmt.Appendf(data, `{"id":%d,"region":"r%d","amount":%d,"customer":"customer-%d","note":"lorem ipsum dolor sit amet"},`, id, id%4, id%1000, id%5000)
	}
	data[len(data)-1] = ']'
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := decode(data); err != nil {
			b.Fatal(err)
		}
	}
}
