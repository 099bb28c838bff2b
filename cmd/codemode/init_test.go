package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newUser returns a fixture with no servers, whose folder also holds the user's home and the working directory.
func newUser(t *testing.T) *fixture {
	f := newFixture(t, nil)
	f.write("servers.json", "{\n// keep me\n\"registries\": []}")
	home := filepath.Dir(f.write("home/.keep", ""))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(filepath.Dir(f.write("project/.git", "")))
	return f
}

func (f *fixture) configText() string {
	f.t.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, "servers.json"))
	if err != nil {
		f.t.Fatal(err)
	}
	return string(text)
}

func TestInitImportsOnce(t *testing.T) {
	f := newUser(t)
	mock := entryOf(f.mock, object{"env": object{"API_KEY": "hunter2-hunter2"}})
	f.write("home/.mcp-metatool/servers.json", encode(object{"mcpServers": object{"mock": mock}}))
	f.write("home/.mcp-metatool/tools/greet.json", `{"name": "greet", "description": "Greets.", "code": "result = 'hello'"}`)
	f.write("home/.cursor/mcp.json", encode(object{"mcpServers": object{"copy": mock, "absent": object{"command": "no-such-program"}}}))
	f.write("home/.claude.json", `{"mcpServers": {"self": {"command": "codemode"}}}`)
	f.write("home/.codex/config.toml", "[mcp_servers\n")

	before := f.configText()
	_, stderr := f.command(1, "init")
	wantMatch(t, stderr, `Import 2 servers and 1 saved tool\?`, "--yes")
	if f.configText() != before {
		t.Fatal("the config changed with no answer")
	}

	stdout, _ := f.command(0, "init", "--yes")
	wantMatch(t, stdout, `\+ mock`, `= copy +already there, as mock`, `- self +skipped`, `\+ greet`, `skipped: line 1`, `codex mcp add codemode -- .* serve --dir`,
		`Not counted: .*absent.*no-such-program`, `Tool list: [\d,]+ bytes before \(\d+ tools of 1 server\), [\d,]+ bytes after\.\n$`)
	if strings.Contains(stdout, "hunter2") {
		t.Errorf("a secret is shown:\n%s", stdout)
	}
	first := f.configText()
	wantMatch(t, first, "keep me", `"inheritEnv": true`)
	stdout, _ = f.command(0, "init")
	wantMatch(t, stdout, "nothing new")
	if f.configText() != first {
		t.Errorf("a second run changed the config to:\n%s", f.configText())
	}
	stdout, _ = f.command(0, "run", "-e", `[await saved.greet({}), await mock.echo({message: "hi"})]`)
	wantMatch(t, stdout, `(?s)hello.*hi`)
}

func TestInitFrom(t *testing.T) {
	f := newUser(t)
	var out bytes.Buffer
	if code := f.cli(strings.NewReader("[mcp_servers.piped]\ncommand = 'x'\nenabled = false"), &out, &out).main(t.Context(), []string{"init", "--from", "-", "-y"}); code != 0 {
		t.Fatalf("exit %d: %s", code, &out)
	}
	wantMatch(t, f.configText(), `"piped"`)
	for text, want := range map[string]string{"{\n\"a\" 1}": `bad\.json: line 2`, "[]": "no servers", "": "no servers"} {
		_, stderr := f.command(1, "init", "--yes", "--from", f.write("bad.json", text))
		wantMatch(t, stderr, want)
	}
}
