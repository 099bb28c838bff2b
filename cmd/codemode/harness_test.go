package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
)

type object = map[string]any

// asMain, as its first argument, makes the test binary codemode itself.
const asMain = "__main"

// TestMain lets the test binary stand in for codemode's own helper processes, and for upstreams.
func TestMain(m *testing.M) {
	proxytest.Play()
	if len(os.Args) > 1 && os.Args[1] == asMain {
		os.Args = slices.Delete(os.Args, 1, 2)
		main()
	}
	if role, found := roleOf(os.Args[1:]); found {
		os.Exit(play(role))
	}
	os.Exit(m.Run())
}

// A fixture is a home folder, with one upstream named mock.
type fixture struct {
	t    testing.TB
	dir  string
	mock *proxytest.Mock
	env  map[string]string
}

// newFixture writes a config of these settings. Those under "mock" go into the mock's entry.
func newFixture(t testing.TB, settings object) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), mock: proxytest.New(t, proxytest.Quirks{}), env: map[string]string{}}
	f.env["CODEMODE_DIR"], f.env["CODEMODE_LOG"] = f.dir, "error"
	f.configure(settings)
	return f
}

func entryOf(mock *proxytest.Mock, extra object) object {
	server := mock.Server("")
	entry := object{"command": server.Command, "args": server.Args}
	maps.Copy(entry, extra)
	return entry
}

func (f *fixture) configure(settings object) {
	extra, _ := settings["mock"].(object)
	servers := object{"mock": entryOf(f.mock, extra)}
	config := object{"mcpServers": servers, "registries": []string{}}
	for key, value := range settings {
		switch key {
		case "mock":
		case "mcpServers":
			maps.Copy(servers, value.(object))
		default:
			config[key] = value
		}
	}
	f.write("servers.json", encode(config))
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (f *fixture) write(name, text string) string {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}

func (f *fixture) cli(stdin io.Reader, stdout, stderr io.Writer) *cli {
	return &cli{stdin: stdin, stdout: stdout, stderr: stderr, lookupEnv: func(name string) (string, bool) {
		value, set := f.env[name]
		return value, set
	}}
}

// command runs the command line, and checks its exit code.
func (f *fixture) command(wantCode int, args ...string) (stdout, stderr string) {
	f.t.Helper()
	var out, errs bytes.Buffer
	if code := f.cli(strings.NewReader(""), &out, &errs).main(f.t.Context(), args); code != wantCode {
		f.t.Fatalf("%v: exit %d, want %d\n%s%s", args, code, wantCode, &out, &errs)
	}
	return out.String(), errs.String()
}

// A client is connected to codemode serve.
type client struct {
	t testing.TB
	*mcp.ClientSession
	stop func()
}

const olderEra = "2025-11-25"

func (f *fixture) serve(args ...string) *client { return f.serveAs(olderEra, nil, args...) }

func (f *fixture) serveAs(era string, options *mcp.ClientOptions, args ...string) *client {
	f.t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		defer serverOut.Close()
		f.cli(serverIn, serverOut, os.Stderr).main(context.Background(), append([]string{"serve"}, args...))
	}()
	c := connect(f.t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut, MaxLineLength: -1}, era, options)
	c.stop = func() {
		_ = clientOut.Close()
		<-exited
	}
	f.t.Cleanup(c.stop)
	return c
}

// spawn serves from a process of its own, which a test may kill.
func (f *fixture) spawn() (*client, *os.Process) {
	f.t.Helper()
	cmd := exec.Command(os.Args[0], asMain, "serve", "--dir", f.dir)
	c := connect(f.t, &mcp.CommandTransport{Command: cmd}, olderEra, nil)
	c.stop = func() { _ = c.Close() }
	f.t.Cleanup(c.stop)
	return c, cmd.Process
}

func connect(t testing.TB, transport mcp.Transport, era string, options *mcp.ClientOptions) *client {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	return &client{t: t, ClientSession: session}
}

func (c *client) call(tool string, args object) reply {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	return reply{c.t, result}
}

func (c *client) script(tool, key, source string, options []object) reply {
	c.t.Helper()
	args := object{key: source}
	for _, more := range options {
		maps.Copy(args, more)
	}
	return c.call(tool, args)
}

func (c *client) ts(source string, options ...object) reply {
	c.t.Helper()
	return c.script("run_script", "script", source, options)
}

func (c *client) star(source string, options ...object) reply {
	c.t.Helper()
	return c.script("eval_starlark", "code", source, options)
}

func (c *client) save(name, language, code string) reply {
	c.t.Helper()
	return c.call("save_tool", object{"name": name, "description": "The " + name + " tool.", "inputSchema": object{"type": "object"}, "language": language, "code": code})
}

func (c *client) toolNames() (names []string) {
	c.t.Helper()
	for tool, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	return names
}

type reply struct {
	t testing.TB
	*mcp.CallToolResult
}

func (r reply) text() string {
	var texts []string
	for _, block := range r.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r reply) meta(key string) string {
	run, _ := r.Meta["codemode/run"].(object)
	value, _ := run[key].(string)
	return value
}

func (r reply) ok() reply {
	r.t.Helper()
	if r.IsError {
		r.t.Fatalf("failed: %s", r.text())
	}
	return r
}

func (r reply) is(want string) reply {
	r.t.Helper()
	if got := r.ok().Content[0].(*mcp.TextContent).Text; got != want {
		r.t.Fatalf("got %s, want %s", got, want)
	}
	return r
}

func (r reply) fails(code string) reply {
	r.t.Helper()
	if !r.IsError || r.meta("error") != code {
		r.t.Fatalf("want %s, got %q: %s", code, r.meta("error"), r.text())
	}
	return r
}

func (r reply) says(patterns ...string) reply {
	r.t.Helper()
	wantMatch(r.t, r.text(), patterns...)
	return r
}

func (r reply) omits(pattern string) {
	r.t.Helper()
	if regexp.MustCompile(pattern).MatchString(r.text()) {
		r.t.Fatalf("%q should not be in:\n%s", pattern, r.text())
	}
}

func wantMatch(t testing.TB, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Fatalf("%q is not in:\n%s", pattern, text)
		}
	}
}
