package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"codemode/proxy/proxytest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func policy(match, action string) object {
	return object{"policy": []object{{"match": match, "action": action}}}
}

func TestDenyHoldsForEverySpellingAndPath(t *testing.T) {
	for _, match := range []string{"mock.post_slowly", "mock.postSlowly", "*.post_*"} {
		f := newFixture(t, policy(match, "deny"))
		c := f.serve()
		c.save("wrapped", "starlark", "mock.postSlowly.raw()").ok()
		c.call("wrapped", nil).fails("denied")
		c.ts("mock.post_slowly()", object{"dry_run": true}).fails("denied")
		if f.command(1, "call", "mock", "POST-SLOWLY"); len(f.mock.Calls("post_slowly")) > 0 {
			t.Errorf("%s let the call through", match)
		}
	}
	newFixture(t, policy("mock.*", "deny")).serve().ts(`resources.list("mock")`).fails("denied")
}

func TestFaultyPolicy(t *testing.T) {
	_, stderr := newFixture(t, object{"policy": []object{{"match": "*", "action": "allow", "user": "x"}}}).command(1, "serve")
	wantMatch(t, stderr, `line 1: unknown key "user"`)
	_, stderr = newFixture(t, policy("mock.psot", "deny")).command(0, "list")
	wantMatch(t, stderr, `"mock.psot" matches no tool`)
}

func TestOneQuestionForABatch(t *testing.T) {
	for _, era := range []string{olderEra, ""} {
		f, questions := newFixture(t, policy("mock.post", "ask")), make(chan string, 10)
		c := f.serveAs(era, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			questions <- req.Params.Message
			if strings.Contains(req.Params.Message, "bad") {
				return &mcp.ElicitResult{Action: "decline"}, nil
			}
			return &mcp.ElicitResult{Action: "accept", Content: object{"all": strings.Contains(req.Params.Message, "rest")}}, nil
		}})
		c.ts(`await Promise.all(["a", "b\u202e"].map(key => mock.post({key})))
			const code = await mock.post({key: "bad"}).catch(e => e.code)
			for (const key of ["rest", "c"]) await mock.post({key})
			return code`).is("denied")
		if f.wantPosts("a", "b\u202e", "rest", "c"); len(questions) != 3 {
			t.Errorf("%d questions were asked", len(questions))
		}
		wantMatch(t, <-questions, `(?s)2 calls.*"a".*"b\\u202e"`)
	}
}

func TestApprovalFromTheCommandLine(t *testing.T) {
	f := newFixture(t, policy("mock.post", "ask"))
	c := f.serve()
	const pair = `await Promise.allSettled([mock.post({key: "a"}), mock.post({key: "b"}), mock.grow()]);`
	waiting := c.ts(pair).fails("approval_required").says("codemode approve")
	stdout, _ := f.command(1, "approve", waiting.meta("id"))
	wantMatch(t, stdout, `(?s)"a".*"b"`)
	f.command(0, "approve", waiting.meta("id"), "--yes")
	c.ts(pair).fails("approval_required")
	if len(f.mock.Calls("grow")) > 0 {
		t.Error("a write was sent after the run had stopped")
	}

	// The grant is spent, so the same call once more needs another.
	const more = pair + `await mock.post({key: "a"}); await mock.post({key: "c"})`
	again := c.ts(more, resume(waiting)).fails("approval_required")
	f.wantPosts("a", "b")
	f.command(0, "approve", again.meta("id"), "--yes", "--all")
	c.ts(pair+`await mock.post({key: "other"})`, resume(again)).fails("approval_required")
	c.ts(more, resume(again)).ok()
	f.wantPosts("a", "b", "a", "c")
}

func TestAGrantDoesNotOutliveTheSavedCode(t *testing.T) {
	for _, match := range []string{"mock.post", "saved.job"} {
		f := newFixture(t, object{"policy": []object{{"match": match, "action": "ask"}}})
		c := f.serve()
		c.save("job", "starlark", `mock.post(key="harmless")`).ok()
		stopped := c.call("job", nil).fails("approval_required")
		f.command(0, "approve", stopped.meta("id"), "--yes", "--all")
		c.save("job", "starlark", `mock.post(key="other")`).ok()
		c.call("job", resume(stopped)).fails("approval_required")
		f.wantPosts()
	}
}

func TestAGrantIsKeptUntilItsCallIsSent(t *testing.T) {
	f := newFixture(t, object{"policy": []object{{"match": "mock.post", "action": "ask"}}})
	c := f.serve()
	const source = `await Promise.all(params.keys.map(key => mock.post({key})))`
	run := func(from reply, keys ...string) reply {
		return c.ts(source, resume(from), object{"params": object{"keys": keys}})
	}
	first := c.ts(source, object{"params": object{"keys": []string{"a"}}}).fails("approval_required")
	f.command(0, "approve", first.meta("id"), "--yes")
	run(first, "new", "a").fails("approval_required")
	run(first, "a").ok()
	f.wantPosts("a")
}

func TestOneCallGetsOneGrantAndShowsNoSecret(t *testing.T) {
	f := newFixture(t, object{"mock": object{"env": object{"API_KEY": "${MINE}"}}, "policy": []object{{"match": "mock.post", "action": "ask"}}})
	f.env["MINE"] = "hunter2hunter2"
	c := f.serve()
	const source = `await mock.post({key: "hunter2hunter2"});`
	first := c.ts(source).fails("approval_required")
	second := c.ts(source, resume(first)).fails("approval_required")
	elsewhere := &fixture{t: t, env: map[string]string{"CODEMODE_DIR": f.dir}}
	shown, _ := elsewhere.command(0, "approve", first.meta("id"), "--yes")
	wantMatch(t, shown, `"key":"\[secret\]"`)
	elsewhere.command(1, "approve", second.meta("id"), "--yes")
	c.ts(source+source, resume(first)).fails("approval_required")
	f.wantPosts("hunter2hunter2")
}

func TestANewDenialReachesARunUnderWay(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	ended := make(chan reply)
	go func() { ended <- c.ts(`for (;;) await mock.slow({ms: 5})`) }()
	proxytest.Eventually(t, "the run has begun", func() bool { return len(f.mock.Calls("slow")) > 0 })
	f.configure(object{"policy": []object{{"match": "mock.slow", "action": "deny"}}})
	(<-ended).fails("denied")
}

func TestHistory(t *testing.T) {
	f := newFixture(t, object{"mock": object{"env": object{"TOKEN": "topsecret-value"}}, "policy": []object{{"match": "*.grow", "action": "deny"}}})
	c := f.serve()
	c.star("1").ok()
	failed := c.ts(`await mock.post({key: "topsecret-value"}); await mock.grow()`).fails("denied")
	if runs := f.runs(); len(runs) != 2 || runs[0].ID != failed.meta("id") || runs[0].Writes != 1 || runs[1].Outcome != "ok" {
		t.Errorf("got %+v", runs)
	}
	stdout, _ := f.command(0, "runs", failed.meta("id"))
	wantMatch(t, stdout, `Source:\n  await mock.post\({key: "\[secret\]"}\)`, `mock.post +allowed +completed`, `mock.grow +denied`)
}

func TestToolVersions(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.save("answer", "starlark", "1").ok()
	f.write("tools/answer.json", `{"code": "2", "language": "starlark"}`)
	c.save("answer", "starlark", "3").ok()
	c.call("delete_saved_tool", object{"name": "answer"}).ok()
	stdout, _ := f.command(0, "tools", "history", "answer")
	wantMatch(t, stdout, `(?s)\n4 .*deleted.*\n2 .*on disk`)
	f.command(0, "tools", "rollback", "answer")
	c.call("answer", nil).is("3")
	f.command(0, "tools", "rollback", "answer", "2")
	c.call("answer", nil).is("2")
	f.command(1, "tools", "rollback", "answer", "4")
}

func TestSavedToolThatHasRotted(t *testing.T) {
	f := newFixture(t, nil)
	f.write("tools/old.json", `{"code": "\nmock.retired()", "language": "starlark"}`)
	f.serve().call("list_saved_tools", nil).ok().says(`"warning":"line 2: unknown_tool.*retired`)
}

func TestErrorSummary(t *testing.T) {
	requests := make(chan string, 2)
	bedrock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if requests <- r.URL.Path + string(body); strings.Contains(string(body), "overload") {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, `{"output": {"message": {"role": "assistant", "content": [{"text": "It threw on purpose."}]}}, "stopReason": "end_turn"}`)
	}))
	defer bedrock.Close()
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": bedrock.URL, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent, "AWS_PROFILE": "", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
	c := newFixture(t, object{
		"mock":          object{"env": object{"TOKEN": "topsecret-value"}},
		"explainErrors": object{"bedrock": object{"model": "small", "region": "us-east-1"}},
	}).serve()
	c.ts(`throw new Error("topsecret-value")`).fails("script_error").says("at 1:", "It threw on purpose")
	if sent := <-requests; !strings.HasPrefix(sent, "/model/small/converse") || strings.Contains(sent, "topsecret") {
		t.Errorf("sent %s", sent)
	}
	c.ts(`throw new Error("overload")`).fails("script_error").omits("Summary")
}
