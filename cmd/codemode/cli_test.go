package main

import (
	"testing"
)

func TestDemo(t *testing.T) {
	f := newFixture(t, nil)
	stdout, _ := f.command(0, "demo")
	wantMatch(t, stdout, `listIssues\(`, `(?s)run_script.*was spared \d{5}.*eval_starlark.*was spared \d{5}`)
	f.serve("--demo").call("call_tool", object{"server": "chat", "tool": "list_channels"}).ok()
}

func TestRunCommand(t *testing.T) {
	f := newFixture(t, nil)
	stdout, stderr := f.command(0, "run", f.write("a.ts", "\ufeffconsole.log('note');\r\nreturn mock.echo(params)"), "--params", `{"message": "hi"}`)
	if stdout != `{"message":"hi"}`+"\n" || stderr != "note\n" {
		t.Errorf("stdout %q, stderr %q", stdout, stderr)
	}
	stdout, _ = f.command(0, "run", f.write("b.star", "'x' * 100000"))
	if len(stdout) != 100001 {
		t.Errorf("the value was cut to %d bytes", len(stdout))
	}
	_, stderr = f.command(1, "run", "--lang", "starlark", "-e", "mock.fail()")
	wantMatch(t, stderr, "tool_error: mock.fail: no such ticket")

	f.command(0, "run", "--check", "-e", `await mock.post({key: "a"})`)
	f.command(1, "run", "--check", "-e", `await mock.post({kye: "a"})`)
	if sent := f.mock.Calls("post"); len(sent) > 0 {
		t.Errorf("--check sent %v", sent)
	}
}

func TestUsageErrors(t *testing.T) {
	f := newFixture(t, nil)
	for _, args := range [][]string{
		{"run"}, {"run", "--nope"}, {"run", "-e", "1", "--params", "[]"}, {"call", "mock"}, {"nonsense"},
		{"tools", "nonsense"}, {"completion", "nonsense"}, {"run", "-e", "1", "--resume", ""}, {"runs", "--outcome", "timout"},
	} {
		f.command(2, args...)
	}
	f.command(1, "list", "--config", "no-such-file.json")
}

func TestListingCommands(t *testing.T) {
	f := newFixture(t, nil)
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"list"}, `mock +\d+ tools +echo`},
		{[]string{"list", "--json"}, `"name": "mock"`},
		{[]string{"call", "mock", "counter"}, `^{"nth":1}\n$`},
		{[]string{"types"}, `postThenDie`},
		{[]string{"version"}, `^codemode \S+\n$`},
	} {
		stdout, _ := f.command(0, c.args...)
		wantMatch(t, stdout, c.want)
	}
}

func TestMistakesAtTheCommandLineAreNamed(t *testing.T) {
	f := newFixture(t, object{"mock": object{"disabledTools": []string{"post"}}, "mcpServers": object{"joined": object{"command": "node server.js"}},
		"policy": []object{{"match": "*", "action": "allow"}, {"match": "mock.post", "action": "deny"}}})
	report, _ := f.command(1, "doctor")
	wantMatch(t, report, "no effect: mock.disabledTools", `arguments go in "args"`, `"mock.post" is never reached`)
	_, stderr := f.command(1, "run", f.write("latin.ts", "1;\n'caf\xe9'"))
	wantMatch(t, stderr, "not UTF-8", "at 2:")
	_, stderr = f.command(1, "run", "--timeout", "1ms", "-e", "await sleep(60000)")
	wantMatch(t, stderr, "raise --timeout")
}
