package main

import (
	"bufio"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
	"codemode/store/storetest"
)

// A replica is a process that serves HTTP on loopback.
type replica struct {
	t      testing.TB
	origin string
	cmd    *exec.Cmd
}

func (f *fixture) host(args ...string) *replica {
	f.t.Helper()
	cmd := exec.Command(os.Args[0], append([]string{asMain, "serve", "--dir", f.dir, "--http", "127.0.0.1:0"}, args...)...)
	logs, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		if found := regexp.MustCompile(`url=(\S+)/mcp`).FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, logs) }()
			return &replica{f.t, found[1], cmd}
		}
	}
	f.t.Fatal("the server did not start")
	return nil
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return keepAlive.RoundTrip(r)
}

var keepAlive = &http.Transport{MaxIdleConnsPerHost: 500}

func (r *replica) as(token, era string) *client {
	r.t.Helper()
	c := connect(r.t, &mcp.StreamableClientTransport{Endpoint: r.origin + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}, MaxRetries: 1}, era, nil)
	r.t.Cleanup(func() { _ = c.Close() })
	return c
}

// request gives the status, the headers and the body as one text.
func (r *replica) request(path, body string, headers ...string) string {
	r.t.Helper()
	req, err := http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], r.origin+path, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if req.Header.Set(name, value); name == "Host" {
			req.Host = value
		}
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %v\n%s", response.StatusCode, response.Header, text)
}

const (
	opsToken, devToken, adminToken = "ops-0123456789", "dev-0123456789", "admin-0123456789"
	initialize                     = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
)

func team(more object) object {
	settings := object{"mock": object{"groups": []string{"ops"}}, "http": object{"tokens": []object{
		{"name": "ops", "token": opsToken, "groups": []string{"ops"}},
		{"name": "dev", "token": devToken, "groups": []string{"dev"}},
		{"name": "root", "token": adminToken, "admin": true},
	}}}
	maps.Copy(settings, more)
	return settings
}

func TestTheDoor(t *testing.T) {
	f := newFixture(t, team(nil))
	r, ops := f.host(), "Authorization: Bearer "+opsToken
	for want, got := range map[string]string{
		"^401.*Bearer":    r.request("/mcp", initialize),
		"^401":            r.request("/metrics", "", "Authorization: Bearer wrong"),
		"(?s)^403.*rigin": r.request("/mcp", initialize, ops, "Origin: http://elsewhere.example"),
		"(?s)^403.*Host":  r.request("/mcp", initialize, ops, "Host: rebound.example", "Origin: http://rebound.example"),
		"^413":            r.request("/mcp", initialize+strings.Repeat(" ", 4<<20), ops),
		"^200":            r.request("/mcp", initialize, ops, "Origin: "+r.origin),
		"ok":              r.request("/healthz", "", "Host: probe.example"),
	} {
		wantMatch(t, got, want)
	}
	wantMatch(t, r.request("/mcp", `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`, "Authorization: Bearer "+devToken, "Mcp-Session-Id: "+r.as(opsToken, olderEra).ID()), "^403")

	f.configure(object{"http": object{"tokens": []object{}}})
	wantMatch(t, r.request("/mcp", initialize, ops), "^401")
	f.command(2, "serve", "--http", "192.0.2.1:0", "--no-auth")
}

func TestGeneratedToken(t *testing.T) {
	f := newFixture(t, nil)
	r := f.host()
	token, err := os.ReadFile(filepath.Join(f.dir, "http-token"))
	if err != nil {
		t.Fatal(err)
	}
	wantMatch(t, r.request("/mcp", initialize), "^401")
	r.as(strings.TrimSpace(string(token)), "").star("1").is("1")
	f.write("http-token", "another-token-altogether")
	wantMatch(t, r.request("/mcp", initialize, "Authorization: Bearer "+strings.TrimSpace(string(token))), "^401")
	r.as("another-token-altogether", "").star("1").is("1")
	f.host("--no-auth").as("", olderEra).star("1").is("1")
}

func TestUsersAreApart(t *testing.T) {
	r := newFixture(t, team(nil)).host()
	ops, dev, admin := r.as(opsToken, olderEra), r.as(devToken, ""), r.as(adminToken, "")
	ops.save("via", "starlark", "mock.counter()").ok()
	failed := ops.ts("await saved.via(); await mock.post({key: 'a'}); null.x").fails("script_error")
	ops.star("stash.set('k', 1)").ok()

	dev.call("via", nil).fails("unknown_server")
	dev.call("get_spec", nil).ok().omits(`\bmock\b|nth`)
	dev.ts("stash.get('k')").fails("script_error")
	dev.ts("1", resume(failed)).fails("invalid_arguments").says("there is no run")
	dev.save("via", "starlark", "1").fails("denied")
	dev.call("delete_saved_tool", object{"name": "via"}).fails("denied")
	dev.call("install_server", object{"name": "x"}).fails("denied")
	admin.save("via", "starlark", "1").ok()
	ops.call("delete_saved_tool", object{"name": "via"}).ok()

	wantMatch(t, r.request("/metrics", "", "Authorization: Bearer "+opsToken), `codemode_runs_total{kind="typescript",outcome="script_error"} 2`,
		`codemode_breaker_open{server="mock"} 0`, `codemode_call_duration_seconds_count{server="mock",tool="post"} 1`)
	if metrics := r.request("/metrics", "", "Authorization: Bearer "+devToken); strings.Contains(metrics, "mock") {
		t.Error("the metrics name a server that is not the user's")
	}
}

func TestOIDC(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	token := func(changes object) string {
		claims := object{"iss": issuer.URL, "aud": "codemode", "sub": "1", "exp": time.Now().Add(time.Hour).Unix()}
		maps.Copy(claims, changes)
		return oidctest.SignIDToken(key, "k", oidc.RS256, encode(claims))
	}
	r := newFixture(t, team(object{"http": object{"oidc": object{"issuer": issuer.URL, "audience": "codemode"}}})).host()
	r.as(token(object{"groups": []string{"ops"}}), "").ts("mock.counter()").ok()
	r.as(token(nil), olderEra).ts("servers['mo' + 'ck'].counter()").fails("unknown_server")
	for _, wrong := range []object{{"aud": "other"}, {"iss": "http://other.example"}, {"exp": 1}, {"sub": ""}} {
		wantMatch(t, r.request("/mcp", initialize, "Authorization: Bearer "+token(wrong)), `^401.*resource_metadata="`+r.origin)
	}
	wantMatch(t, r.request("/.well-known/oauth-protected-resource/mcp", ""), `"authorization_servers":\["`+issuer.URL)
}

func TestDrain(t *testing.T) {
	if goruntime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	f := newFixture(t, team(nil))
	r := f.host()
	c := r.as(opsToken, olderEra)
	var stopping sync.WaitGroup
	stopping.Go(func() {
		proxytest.Eventually(t, "the call starts", func() bool { return len(f.mock.Calls("slow")) > 0 })
		_ = r.cmd.Process.Signal(syscall.SIGTERM)
	})
	c.ts("await mock.slow({ms: 500}); return mock.post({key: 'a'})").is(`{"nth":1}`)
	if stopping.Wait(); r.cmd.Wait() != nil {
		t.Errorf("it ended with %v", r.cmd.ProcessState)
	}
}

func TestSpans(t *testing.T) {
	exports := make(chan string, 10)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exports <- string(body)
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.URL)
	c := newFixture(t, nil).serve()
	const traceID = "sixteen-byte-id!"
	if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "run_script", Arguments: object{"script": "mock.post({key: 'private'})"}, Meta: mcp.Meta{"traceparent": fmt.Sprintf("00-%x-0000000000000001-01", traceID)},
	}); err != nil {
		t.Fatal(err)
	}
	if c.stop(); len(exports) == 0 {
		t.Fatal("nothing was exported")
	}
	if export := <-exports; !strings.Contains(export, "tools/call mock.post") || strings.Count(export, traceID) != 2 || strings.Contains(export, "private") {
		t.Errorf("exported %q", export)
	}
}

// A cable carries connections to the database, and can be pulled.
type cable struct {
	net.Listener
	pulled atomic.Bool
	open   sync.Map
}

func newCable(t *testing.T, to string) *cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	c := &cable{Listener: listener}
	carry := func(from, to net.Conn) {
		_, _ = io.Copy(to, from)
		_, _ = from.Close(), to.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", to); err == nil {
				if c.open.Store(near, true); c.pulled.Load() {
					_ = near.Close()
				}
				go carry(near, far)
				go carry(far, near)
			}
		}
	}()
	return c
}

func (c *cable) pull() {
	c.pulled.Store(true)
	for conn := range c.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

func TestTwoReplicasOnOnePostgres(t *testing.T) {
	database := storetest.Postgres(t)
	wire := newCable(t, database.Host)
	database.Host = wire.Addr().String()
	f := newFixture(t, team(object{"database": database.String()}))
	first, second := f.host(), f.host()
	one, two := first.as(opsToken, ""), second.as(opsToken, "")

	const posts = `await mock.post({key: "a"}); await mock.post({key: "b"});`
	failed := one.ts(`await mock.post({key: "a"}); null.x`).fails("script_error")
	go func() {
		_, _ = two.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_script", Arguments: object{"script": posts + "await mock.slow({ms: 60000})", "resume": failed.meta("id")}})
	}()
	proxytest.Eventually(t, "the second replica gets on", func() bool { return len(f.mock.Calls("slow")) > 0 })
	one.ts(posts, resume(failed)).fails("invalid_arguments").says("still going")
	if err := second.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	proxytest.Eventually(t, "the first takes over", func() bool { return !one.ts(posts+`await mock.post({key: "c"})`, resume(failed)).IsError })

	wire.pull()
	one.ts(`await mock.counter(); await mock.post({key: "unrecorded"})`).fails("limit").says("not sent", "the database postgres://")
	wire.pulled.Store(false)
	proxytest.Eventually(t, "service returns", func() bool { return !one.ts(`mock.post({key: "d"})`).IsError })
	f.wantPosts("a", "b", "c", "d")
	if _, err := os.Stat(filepath.Join(f.dir, "codemode.db")); err == nil {
		t.Error("SQLite was used as well")
	}
}
