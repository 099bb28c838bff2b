package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAdd(t *testing.T) {
	f := newUser(t)
	f.env["DSN"] = "x"
	f.write("project/server.js", "")
	f.command(0, "add", "db", "-e", "A=a,b=c", "-e", "DSN", "--", "db", "--flag", "${DSN}", "${a.b}", "$${C}")
	f.command(0, "add", "near", "--", "node", "server.js")
	_, stderr := f.command(0, "add", "hub", "https://hub.invalid/${PART:-mcp}", "--type", "sse", "-H", "Authorization: Bearer ${TOKEN}")
	wantMatch(t, stderr, `warning: .*TOKEN is not set`)
	servers, _ := configuredServers(filepath.Join(f.dir, "servers.json"))
	for name, want := range map[string]string{
		"db":  `{"command":"db","args":["--flag","${DSN}","$${a.b}","$${C}"],"env":{"A":"a,b=c","DSN":"${DSN}"}}`,
		"hub": `{"url":"https://hub.invalid/${PART:-mcp}","type":"sse","headers":{"Authorization":"Bearer ${TOKEN}"}}`,
	} {
		if got := string(servers[name]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantMatch(t, string(servers["near"]), `"cwd":".*project"`)
	_, stderr = f.command(1, "add", "db", "--", "other")
	wantMatch(t, stderr, "already configured")
}

func TestAddRefusesMisuse(t *testing.T) {
	f := newUser(t)
	before := f.configText()
	for line, want := range map[string]string{
		"a npx server":                      "-- and a command",
		"a --":                              "-- and a command",
		"https://hub.invalid":               "a name before",
		"saved -- x":                        "saved tools",
		"a ftp://hub.invalid":               "https://",
		"a https://hub.invalid --type ws":   `"http" or "sse"`,
		"a https://hub.invalid -e A=b":      "go with a command",
		"a https://hub.invalid -H nocolon":  "NAME: VALUE",
		"a -H A:b -- x":                     "go with a URL",
		"a -e =b -- x":                      "NAME=VALUE",
		"com.example/notes --env SETTING=b": "need a command",
	} {
		_, stderr := f.command(2, append([]string{"add"}, strings.Fields(line)...)...)
		wantMatch(t, stderr, want)
	}
	if f.configText() != before {
		t.Errorf("the config changed to:\n%s", f.configText())
	}
}
