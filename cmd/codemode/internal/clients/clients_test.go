package clients

import (
	"encoding/json/jsontext"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"codemode/store/config"
)

// newMachine writes files under a root that has the folders home and project.
func newMachine(t *testing.T, system string, files map[string]string) (m Machine, root string) {
	t.Helper()
	root = t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", filepath.ToSlash(root))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Machine{OS: system, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project"), Getenv: func(string) string { return "" }, Executable: "/opt/my tools/cm"}, root
}

func TestLocations(t *testing.T) {
	const list = `{"mcpServers": {"a": {"command": "a"}}}`
	for _, test := range []struct{ system, path, text, client string }{
		{"linux", "home/.claude.json", list, "Claude Code"},
		{"linux", "home/.claude.json", `{"projects": {"/other": {"mcpServers": {"b": {"command": "b"}}}, "ROOT/project": ` + list + `}}`, "Claude Code"},
		{"linux", "project/.mcp.json", list, "Claude Code"},
		{"linux", "home/.config/Claude/claude_desktop_config.json", list, "Claude Desktop"},
		{"darwin", "home/Library/Application Support/Claude/claude_desktop_config.json", list, "Claude Desktop"},
		{"windows", "home/AppData/Roaming/Claude/claude_desktop_config.json", "\ufeff" + list, "Claude Desktop"},
		{"windows", "home/AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json", list, "Claude Desktop"},
		{"linux", "home/.cursor/mcp.json", list, "Cursor"},
		{"linux", "project/.cursor/mcp.json", list, "Cursor"},
		{"linux", "project/.vscode/mcp.json", `{"servers": {"a": {"command": "a"},}} // mine`, "VS Code"},
		{"darwin", "home/Library/Application Support/Code/User/settings.json", `{"mcp": {"servers": {"a": {"command": "a"}}}}`, "VS Code"},
		{"linux", "home/.config/Code/User/settings.json", `{"mcp.servers": {"a": {"command": "a"}}, "servers": {"b": {}}}`, "VS Code"},
		{"linux", "home/.codeium/windsurf/mcp_config.json", list, "Windsurf"},
		{"linux", "home/.codex/config.toml", "model = 'x'\n[mcp_servers.a]\ncommand = 'a'", "Codex"},
		{"linux", "home/.mcp-metatool/servers.json", list, "mcp-metatool"},
		{"linux", "project/mcp-config.json", list, "ts-mcp"},
	} {
		m, root := newMachine(t, test.system, map[string]string{test.path: test.text})
		elsewhere := m
		elsewhere.Home, elsewhere.Project = filepath.Join(root, "x"), filepath.Join(root, "y")
		path := filepath.Join(root, test.path)
		if steps := Plan(m.Find(), nil); len(steps) != 1 || steps[0].As != "a" || steps[0].Source.Client.Name != test.client {
			t.Errorf("%s: got %+v", test.path, steps)
		}
		if !strings.HasPrefix(test.path, "project/") {
			continue
		}
		if sources, err := elsewhere.Read(path, []byte(test.text)); err != nil || sources[0].Client.Name != test.client || sources[0].project != m.Project {
			t.Errorf("%s, named from another folder: got %+v, %v", test.path, sources, err)
		}
	}
}

func TestTranslation(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the expected entries have Unix paths")
	}
	const (
		desktop, code, toml = "home/.config/Claude/claude_desktop_config.json", "home/.claude.json", "home/.codex/config.toml"
		workspace, editor   = "project/.vscode/mcp.json", "home/.cursor/mcp.json"
	)
	for _, test := range []struct{ path, entry, want, says string }{
		{desktop, `{"command": "sh", "args": ["-c", "x ${Y}", 1], "env": {"P": 80}, "autoApprove": ["x"]}`, `{"command":"sh","args":["-c","x $${Y}","1"],"env":{"P":"80"}}`, ""},
		{desktop, `{"command": "a", "timeout": 60, "disabled": true}`, `{"command":"a","disabled":true}`, "not carried over: timeout"},
		{desktop, `{"command": "a", "args": "b"}`, "", "args"},
		{desktop, `{"command": "C:\\bin\\Codemode.exe"}`, "", "itself"},
		{desktop, `{"command": "sh", "args": ["-c", "exec ~/go/bin/codemode"]}`, "", "itself"},
		{desktop, `{"command": "/opt/my tools/cm", "args": ["serve"]}`, "", "itself"},
		{desktop, `{"command": "fs", "args": ["/src/codemode"]}`, `{"command":"fs","args":["/src/codemode"]}`, ""},
		{code, `{"type": "stdio", "command": "a", "args": ["${X:-y}"], "env": {}}`, `{"command":"a","args":["${X:-y}"],"inheritEnv":true}`, ""},
		{code, `{"type": "http", "url": "${U}/mcp", "oauth": {"clientId": "i", "scopes": "a b"}}`, `{"url":"${U}/mcp","type":"http","oauth":{"scopes":["a","b"],"clientId":"i"}}`, ""},
		{code, `{"url": "https://h", "headersHelper": "x"}`, `{"url":"https://h","disabled":true}`, "headersHelper"},
		{code, `{"type": "ws", "url": "https://h"}`, "", `"ws"`},
		{code, `{"type": "streamable-http", "url": "http://127.0.0.1:1/mcp"}`, `{"url":"http://127.0.0.1:1/mcp","type":"http"}`, ""},
		{"project/.mcp.json", `{"command": "./a", "args": ["${CLAUDE_PROJECT_DIR:-.}"]}`, `{"command":"./a","args":["ROOT/project"],"cwd":"ROOT/project","inheritEnv":true}`, ""},
		{editor, `{"command": "${userHome}${/}a", "args": ["${env:X}", "${X}"]}`, `{"command":"ROOT/home/a","args":["${X}","$${X}"],"inheritEnv":true}`, ""},
		{editor, `{"command": "a", "args": ["${workspaceFolder}"]}`, `{"command":"a","args":["ROOT/project"],"inheritEnv":true,"disabled":true}`, "whichever project"},
		{editor, `{"url": "https://h", "auth": {"CLIENT_ID": "${env:I}"}}`, `{"url":"https://h","oauth":{"clientId":"${I}"}}`, ""},
		{workspace, `{"type": "http", "url": "https://h", "headers": {"K": "${input:api-key}"}}`, `{"url":"https://h","headers":{"K":"${API_KEY}"},"disabled":true}`, "API_KEY"},
		{workspace, `{"command": "a", "cwd": "sub", "envFile": "${workspaceFolder}/.env", "env": {"B": "mine", "PATH": "/x"}}`,
			`{"command":"a","env":{"A":"p$W$${X}","B":"mine","PATH":"${PATH}:/x"},"cwd":"ROOT/project/sub","inheritEnv":true}`, "copied"},
		{workspace, `{"command": "a", "envFile": "none"}`, `{"command":"a","cwd":"ROOT/project","inheritEnv":true,"disabled":true}`, "envFile"},
		{workspace, `{"command": "a", "sandboxEnabled": true}`, `{"command":"a","cwd":"ROOT/project","inheritEnv":true,"disabled":true}`, "sandbox"},
		{"home/.codeium/windsurf/mcp_config.json", `{"serverUrl": "https://h", "disabledTools": []}`, `{"url":"https://h"}`, ""},
		{"home/.codeium/windsurf/mcp_config.json", `{"serverUrl": "https://h/${file:k}"}`, `{"url":"https://h/$${file:k}","disabled":true}`, "file:k"},
		{toml, "command = 'a'\nenv_vars = ['X', {name = 'Y'}]\nenv = {Z = '${Z}'}\ntool_timeout_sec = 1.5\nstartup_timeout_sec = 20",
			`{"command":"a","env":{"Z":"$${Z}"},"inheritEnv":["X","Y"],"timeoutMs":1500}`, "startup_timeout_sec"},
		{toml, "url = 'https://h'\nbearer_token_env_var = 'T'\nhttp_headers = {A = 'b'}\nenv_http_headers = {C = 'D'}\nenabled = false",
			`{"url":"https://h","headers":{"A":"b","Authorization":"Bearer ${T}","C":"${D}"},"disabled":true}`, ""},
		{toml, "command = 'a'\nenabled_tools = ['x', 'y']\ndisabled_tools = ['y']", `{"command":"a","allowedTools":["x"],"disabled":true}`, "policy"},
	} {
		text := `{"mcpServers": {"a": ` + test.entry + `}}`
		if test.path == toml {
			text = "[mcp_servers.a]\n" + test.entry
		}
		m, root := newMachine(t, "linux", map[string]string{test.path: text, "project/.env": "# mine\r\nexport A=\"p$W${X}\"\r\nB=theirs\r\n"})
		server, got := m.Find()[0].Servers[0], ""
		if server.Skipped == "" {
			entry, _ := Encode(server.Entry)
			got = strings.ReplaceAll(string(entry), root, "ROOT")
		}
		says := server.Skipped + strings.Join(server.Notes, "; ")
		if got != test.want || !strings.Contains(says, test.says) || test.says == "" && says != "" {
			t.Errorf("%s\n got %s (%s)\nwant %s (%s)", test.entry, got, says, test.want, test.says)
		}
	}
}

func TestARefusedProjectServerStaysOff(t *testing.T) {
	m, _ := newMachine(t, "linux", map[string]string{
		"project/.mcp.json":                   `{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}, "c": {"command": "c"}}}`,
		"home/.claude/settings.json":          `{"permissions": {"deny": ["mcp__c__drop", "mcp__ab", "Bash"]}}`,
		"project/.claude/settings.local.json": `{"disabledMcpjsonServers": ["b"]}`,
	})
	if servers := m.Find()[0].Servers; servers[0].Entry.Disabled || !servers[1].Entry.Disabled || !servers[2].Entry.Disabled {
		t.Errorf("got %+v", servers)
	}
}

func TestPlan(t *testing.T) {
	m, _ := newMachine(t, "linux", map[string]string{
		"home/.claude.json": `{"mcpServers": {"git": {"command": "git", "env": {"T": "${T}"}}, "my_db": {"command": "one"}, "saved": {"command": "s"},
			"off": {"command": "o", "disabled": true}, "edited": {"command": "e"}, "twin": {"command": "t"}, "twin2": {"command": "t"}}}`,
		"home/.cursor/mcp.json": `{"mcpServers": {"vcs": {"command": "git", "env": {"T": "${env:T}"}}, "git": {"command": "git", "env": {"T": "other"}},
			"git-2": {"command": "g"}, "on": {"command": "o"}}}`,
	})
	configured := map[string]jsontext.Value{"my-db": []byte(`{"command": "two"}`), "edited": []byte(`{"command": "e", "env": {"K": "v"}}`)}
	var got []string
	for _, step := range Plan(m.Find(), configured) {
		got = append(got, fmt.Sprint(step.Name, " ", step.As, " ", step.New))
		if step.New {
			configured[step.As], _ = Encode(step.Entry)
		}
	}
	want := []string{
		"git git true", "my_db my_db-2 true", "saved saved-2 true", "off on false", "edited edited false", "twin twin true", "twin2 twin2 true",
		"vcs git false", "git git-3 true", "git-2 git-2 true", "on on true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, step := range Plan(m.Find(), configured) {
		if step.New {
			t.Errorf("%s would be imported again", step.Name)
		}
	}
}

func TestLiteralTextSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "servers.json")
	pieces := []string{"$", "${", "}", "{", "A", "env:", ":-", " "}
	for range 500 {
		text := "x"
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		written := (&translation{source: &Source{Client: claudeDesktop}}).text(text)
		entry, _ := Encode(config.Server{Command: written})
		if err := os.WriteFile(path, []byte(`{"mcpServers": {"a": `+string(entry)+`}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		parsed, err := config.Load(path, func(string) (string, bool) { return "expanded", true })
		if err != nil || parsed.Servers[0].Command != text {
			t.Fatalf("%q became %q, and came back as %+v, %v", text, written, parsed, err)
		}
	}
}

func TestSummaryShowsNoSecret(t *testing.T) {
	for want, entry := range map[string]config.Server{
		"https://h": {URL: "https://me:pw@h/s/abc/mcp?key=x"},
		"db --password [secret] postgres://me[secret]h/d": {Command: "db", Args: []config.Text{"--password", "pw", "postgres://me:pw@h/d"}},
		"npx server-2 sk-[secret]":                        {Command: "npx", Args: []config.Text{"server-2", "sk-a1b2c3d4e5f6a7b8c9"}},
	} {
		if got := Summary(entry); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRegistrations(t *testing.T) {
	m, _ := newMachine(t, "linux", map[string]string{
		"home/.claude.json": `{}`, "project/.mcp.json": `{}`, "project/.vscode/mcp.json": `{}`,
		"home/.cursor/mcp.json": `{"mcpServers": {"cm": {"command": "codemode"}}}`,
	})
	want := []Registration{
		{"Claude Code: run", "claude mcp add --scope user codemode -- '/opt/my tools/cm' serve"},
		{`VS Code: add under "servers" in ` + m.appData("Code", "User", "mcp.json"), `"codemode": {"command": "/opt/my tools/cm", "args": ["serve"]}`},
	}
	if diff := cmp.Diff(want, m.Registrations(m.Find(), []string{"serve"})); diff != "" {
		t.Error(diff)
	}
}
