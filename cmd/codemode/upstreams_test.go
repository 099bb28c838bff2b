package main

import (
	"context"
	"fmt"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
)

func TestNothingOutlivesAKill(t *testing.T) {
	f := newFixture(t, nil)
	f.mock.Become(proxytest.Quirks{Stubborn: true, Grandchild: true, Detached: goruntime.GOOS == "linux"})
	c, process := f.spawn()
	c.ts("await mock.counter()").ok()
	if err := process.Kill(); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"start", "grandchild"} {
		proxytest.Eventually(t, "the "+kind+" process ends", func() bool { return !proxytest.Alive(f.mock.Events(kind)[0].PID) })
	}
}

func TestConfigThatStartsItself(t *testing.T) {
	f := newFixture(t, nil)
	f.configure(object{"mcpServers": object{"me": object{"command": os.Args[0], "args": []string{asMain, "serve", "--dir", f.dir}}}})
	f.serve().call("find_tool", nil).ok().says("me is unavailable.*codemode itself", `mock: \d+ tools`)
}

func TestQuestionInMidScript(t *testing.T) {
	for _, era := range []string{olderEra, ""} {
		c := newFixture(t, nil).serveAs(era, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			time.Sleep(1100 * time.Millisecond)
			return &mcp.ElicitResult{Action: "accept", Content: object{"colour": "teal"}}, nil
		}})
		c.ts("await mock.counter()").ok()
		c.ts("(await Promise.all([mock.ask(), mock.ask()])).map(a => a.content.colour)", object{"timeout_ms": 1000}).is(`["teal","teal"]`)
	}
	newFixture(t, nil).serve().star("mock.ask().action").is("decline").says("Which colour")
}

func TestProgressRises(t *testing.T) {
	var mu sync.Mutex
	var seen []*mcp.ProgressNotificationParams
	c := newFixture(t, nil).serveAs(olderEra, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, req.Params)
	}})
	params := &mcp.CallToolParams{Name: "eval_starlark", Arguments: object{"code": "progress('begun')\nmock.slow(ms=200)\nprogress('ended')"}}
	params.SetProgressToken("t")
	if _, err := c.CallTool(t.Context(), params); err != nil {
		t.Fatal(err)
	}
	proxytest.Eventually(t, "all reports arrive", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return len(seen) == 3
	})
	if got := fmt.Sprintln(seen[0].Message, seen[1].Message, seen[2].Message); got != "begun halfway ended\n" || seen[0].Progress >= seen[1].Progress || seen[1].Progress >= seen[2].Progress {
		t.Errorf("got %s", encode(seen))
	}
}

func TestExposure(t *testing.T) {
	odd := proxytest.New(t, proxytest.Quirks{Tools: []byte(`[{"name":"a.b"},{"name":"a_b"},{"name":"run_script"},{"name":"` + strings.Repeat("x", 90) + `"}]`)})
	f := newFixture(t, object{"mock": object{"hiddenTools": []string{"post*"}}, "mcpServers": object{
		"odd":    entryOf(odd, object{"expose": true, "prefix": ""}),
		"secret": entryOf(proxytest.New(t, proxytest.Quirks{}), object{"hidden": true}),
	}})
	c := f.serve()
	c.call("mock__counter", nil).is(`{"nth":1}`)
	names := c.toolNames()
	wantMatch(t, strings.Join(names, " "), ` mock__echo `, `^a_b a_b_\w{6} `, ` run_script run_script_\w{6} `, ` x{53}_\w{6}$`)
	if slices.Contains(names, "mock__post") {
		t.Error("a hidden tool is listed")
	}
	c.call("get_spec", nil).ok().omits("secret|postThenDie")
	c.call("find_tool", object{"query": "post"}).ok().omits("post")
	c.call("get_spec", object{"server": "mock", "tools": []string{"post"}}).ok().says("key: string")
	c.call("call_tool", object{"server": "mock", "tool": "post", "args": object{"key": "k"}}).fails("unknown_tool")
	c.ts("await mock.psot()").fails("unknown_tool").omits("post")
	c.ts("await secret.counter(); await mock.post({key: 'k'})").ok()
}

func TestResourcesAndPrompts(t *testing.T) {
	c := newFixture(t, object{"mock": object{"expose": true}}).serve()
	c.ts(`const [first] = await resources.list("mock"); return [first.uri, await resources.read("mock", first.uri)]`).is(`["mock://notes",{"n":1}]`)
	c.star(`attempt(lambda: resources.read("mock", "mock://none")).error.code`).is("tool_error")
	read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "mock://notes"})
	if err != nil || read.Contents[0].Text != `{"n":1}` {
		t.Errorf("got %v, %v", read, err)
	}
	prompts, err := c.ListPrompts(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	prompt, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompts.Prompts[0].Name})
	if err != nil || prompts.Prompts[0].Name != "mock__greet" || prompt.Description != "greet" {
		t.Errorf("got %s, %v", encode(prompt), err)
	}
}

func TestGroupsFlag(t *testing.T) {
	f := newFixture(t, object{"mock": object{"groups": []string{"ops"}}})
	f.serve("--groups", "dev").ts("servers[params.s].counter()", object{"params": object{"s": "mock"}}).fails("unknown_server")
	f.serve("--groups", "dev,ops").ts("mock.counter()").ok()
}

func TestSecretsAreMasked(t *testing.T) {
	const secret = `s3cr"et-0123456789`
	f := newFixture(t, object{"limits": object{"outputBytes": 1000}, "mock": object{"env": object{"API_TOKEN": "${MINE}", "DB": "postgres://u:hunter2hunter2@db/x", "MODE": "ordinary-value"}}})
	f.env["MINE"] = secret
	c := f.serve()
	with := object{"params": object{"s": secret}}
	for _, r := range []reply{
		c.ts("(await mock.env()).filter(v => /^(API|DB|MODE)/.test(v))").says("ordinary-value", `u:\[secret\]@`),
		c.ts("console.log(params); await mock.post({key: params.s}); throw new Error(params.s)", with),
		c.ts("params.s.repeat(1000)", with),
		c.ts("[JSON.stringify([JSON.stringify(params)])]", with),
		c.call("call_tool", object{"server": "mock", "tool": "anything", "args": with}),
	} {
		r.says(`\[secret\]`).omits("s3cr|0123456789|hunter2")
	}
	key := c.ts("params.s.repeat(1000)", with).meta("stash")
	c.ts(fmt.Sprintf("stash.get(%q) === params.s.repeat(1000)", key), with).is("true")
	if stdout, _ := f.command(0, "call", "mock", "env"); strings.Contains(stdout, "0123456789") {
		t.Errorf("the command line shows %s", stdout)
	}
}

func TestSecretsAreMaskedBeforeTheyAreCut(t *testing.T) {
	secret := strings.Repeat("SECRET", 60)
	var key strings.Builder
	for i := range 30 {
		fmt.Fprintf(&key, "SECRET-LINE-NUMBER-%d\n", i)
	}
	for _, secret := range []string{secret, key.String()} {
		f := newFixture(t, object{"mock": object{"env": object{"API_KEY": secret}}})
		f.mock.Become(proxytest.Quirks{Crash: "bad key " + secret + strings.Repeat(" at frame", 20)})
		c := f.serve()
		for _, r := range []reply{c.call("find_tool", nil), c.call("get_spec", nil), c.ts("await mock.env()")} {
			r.says("unavailable").omits("SECRET")
		}
	}
}
