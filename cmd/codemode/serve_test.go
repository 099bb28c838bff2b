package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
)

func TestToolListIsSmallAndStartsNothing(t *testing.T) {
	f := newFixture(t, nil)
	for _, era := range []string{olderEra, ""} {
		c := f.serveAs(era, nil)
		list, err := c.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if size := len(encode(list.Tools)) + len(c.InitializeResult().Instructions); size > 5500 || len(list.Tools) < 8 {
			t.Errorf("%d tools take %d bytes", len(list.Tools), size)
		}
		c.star("6 * 7").is("42")
	}
	if starts := f.mock.Events("start"); len(starts) > 0 {
		t.Errorf("the upstream was started: %v", starts)
	}
}

func TestParameters(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.call("run_script", object{"code": "params.a", "params": `{"a":5}`, "timeout_ms": nil}).is("5")
	c.call("call_tool", object{"server_name": "mock", "tool_name": "echo", "parameters": object{"message": "x"}}).is(`{"message":"x"}`)
	c.ts("1", object{"timeout": 5}).fails("invalid_arguments").says("timeout_ms")
	c.ts("1", object{"params": []int{1}}).fails("invalid_arguments").says("params must be an object")
	c.ts("1", object{"timeout_ms": 1e12}).fails("limit").says("3600000")
	c.call("run_script", nil).fails("invalid_arguments").says("script is required")
}

func TestCallsInBothLanguages(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.ts(`await mock.anything({id: 9007199254740993})`).is(`{"id":9007199254740993}`)
	c.star(`servers["mock"].anything(id=9007199254740993)`).is(`{"id":9007199254740993}`)
	c.ts(`try { await mock.fail() } catch (e) { return [e.code, e.server, e.tool, e.message] }`).is(`["tool_error","mock","fail","no such ticket"]`)
	c.star(`attempt(lambda: mock.fail()).error.code`).is("tool_error")
	c.ts(`(await mock.fail.raw()).isError`).is("true")
	c.star(`mock.fail.raw()`).is(`{"content":["no such ticket"],"structured":null,"isError":true}`)
	c.ts(`Object.keys(mock).includes("echo")`).is("true")
}

func TestConcurrentCallsArriveInOrder(t *testing.T) {
	f := newFixture(t, nil)
	f.serve().ts(`await Promise.all(Array.from({length: 300}, (_, i) => mock.post({key: String(1000 + i)}))); return 1`).is("1").says("300 writes made")
	if calls := f.mock.Calls("post"); len(calls) != 300 || !slices.IsSorted(calls) {
		t.Errorf("got %v", calls)
	}
}

func TestBadScriptsFailPlainly(t *testing.T) {
	c := newFixture(t, object{"limits": object{"memoryMB": 128, "calls": 5, "sourceBytes": 1000}}).serve()
	brief := object{"timeout_ms": 300}
	c.ts("const a = 1;\nconst b = (a + ;").fails("syntax").says(`at 2:\d+: const b`)
	c.ts("while (true) {}", brief).fails("timeout").says("300 ms")
	c.star("while True:\n  pass", brief).fails("timeout")
	c.ts("const a = []; for (;;) a.push(new Uint8Array(1e7).fill(1))").fails("memory").says("128 MB").omits("goroutine")
	c.ts("for (;;) await mock.counter()").fails("limit").says("5 calls")
	c.ts(strings.Repeat(" ", 1001)).fails("limit").says("1000")
	c.ts("await mock.ehco()").fails("unknown_tool").says("Did you mean echo")
	c.star("mokc.echo()").fails("unknown_server").says("Did you mean mock")
	c.ts("1 + 1").is("2")
}

func TestDeadUpstream(t *testing.T) {
	broken := proxytest.New(t, proxytest.Quirks{Crash: "licence file missing"})
	c := newFixture(t, object{"mcpServers": object{"broken": entryOf(broken, nil)}}).serve()
	c.ts("await broken.echo()").fails("upstream_unavailable").says("licence file missing")
	c.call("get_spec", nil).ok().says("licence file missing", `echo\(`)
	c.ts("await mock.postThenDie()").fails("outcome_unknown").says("floor gave way", `mock.post_then_die\({}\) \(sent, outcome unknown\)`)
	c.ts("await mock.counter()").is(`{"nth":1}`)
}

func TestCancellationStopsTheScriptAndItsCall(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "run_script", Arguments: object{
			"script": `try { await mock.slow({ms: 60000}) } catch {} await mock.post({key: "late"})`,
		}})
	}()
	proxytest.Eventually(t, "the call starts", func() bool { return len(f.mock.Calls("slow")) > 0 })
	cancel()
	proxytest.Eventually(t, "the upstream hears of it", func() bool { return len(f.mock.Events("cancelled")) > 0 })
	c.stop()
	if late := f.mock.Calls("post"); len(late) > 0 {
		t.Errorf("sent %v after the cancellation", late)
	}
}

func TestCallToolPassesBlocksThrough(t *testing.T) {
	c := newFixture(t, nil).serve()
	verbatim := func(result string) reply {
		return c.call("call_tool", object{"server": "mock", "tool": "verbatim", "args": object{"result": result}})
	}
	verbatim(`{"content":[],"structuredContent":{"z":1,"a":2}}`).is(`{"z":1,"a":2}`)
	verbatim(`{"content":[{"type":"hologram"}]}`).is(`{"type":"hologram"}`)
	r := verbatim(`{"content":[{"type":"text","text":"{ }"},{"type":"image","mimeType":"image/png","data":"AAAA"}]}`).is("{ }")
	if got := fmt.Sprintf("%T", r.Content[1]); got != "*mcp.ImageContent" {
		t.Errorf("the second block is %s", got)
	}
}

func TestWhichFunctionIsTheScript(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts("const m = new Map(); m.set('a', 1)\nfunction main() { return m.size }").is("1")
	c.ts("'use strict'\nconst n = 7\nasync function run() { return n }").is("7")
	c.ts("function wipe() { return mock.post({key: 'a'}) }\nfor (const i of [1]) console.log(i)").is("null").says("nothing called wipe")
	for _, source := range []string{"const a = 1, b = 2;\n{a, b}", "{count: 1}", "{a: 1, b: 2}"} {
		c.ts(source).fails("syntax").says(`return {…}`)
	}
	f.wantPosts()
}

func TestNamesThatJavaScriptHasItself(t *testing.T) {
	odd := proxytest.New(t, proxytest.Quirks{Tools: []byte(`[{"name":"toString"},{"name":"constructor"},{"name":"price"}]`)})
	c := newFixture(t, object{"mcpServers": object{"crypto": entryOf(odd, nil), "progress": entryOf(odd, nil)}}).serve()
	c.ts(`[await servers.crypto.toString({n: 1}), await servers.crypto.constructor({n: 2}), await crypto.price({n: 3}), await progress.price({n: 4})].map(r => r.n)`).is("[1,2,3,4]")
	c.ts(`progress("still works"); crypto.randomUUID().length`).is("36")
}

func TestNothingOfAToolErrorIsLost(t *testing.T) {
	c := newFixture(t, nil).serve()
	r := c.call("call_tool", object{"server": "mock", "tool": "verbatim", "args": object{"result": `{"isError":true,"structuredContent":{"retryAfter":30},"content":[{"type":"resource","resource":{"uri":"a://b","text":"\u001b[2mquota\u001b[22m gone"}},` +
		`{"type":"image","mimeType":"image/png","data":"AAAA"}]}`}}).fails("tool_error").says("quota gone", `"retryAfter":30`)
	if len(r.Content) != 2 {
		t.Errorf("got %d blocks", len(r.Content))
	}
	c.save("failing", "starlark", "mock.fail()").ok()
	c.ts("(await saved.failing.raw()).isError").is("true")
	c.call("call_tool", object{"server": "mock", "tool": "echo", "args": `{"message":1,"message":"a"}`}).fails("invalid_arguments")
}

func TestManyWarningsHideNoOther(t *testing.T) {
	newFixture(t, nil).serve().ts(`for (let i = 0; i < 200; i++) await mock.echo({message: "a", ["zz" + i]: 1}); return {u: undefined}`).ok().says("left out", "undefined")
}

func TestListedModulesExist(t *testing.T) {
	c := newFixture(t, nil).serve()
	_, modules, _ := strings.Cut(c.call("get_spec", nil).text(), "Its modules:")
	modules, _, _ = strings.Cut(modules, ".\n")
	c.star("import " + strings.Join(strings.Fields(strings.ReplaceAll(modules, "//", "")), ", ") + "\n1").is("1")
}
