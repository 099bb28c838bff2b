package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// A guardedServer is an MCP server and its authorization server. A refresh token works once.
type guardedServer struct {
	*httptest.Server
	mu                       sync.Mutex
	access, refresh          string
	asked                    url.Values // the last request for authorization
	secret                   string     // the client's, at the last request for a token
	needs                    string     // a scope
	registrations, refreshes int
}

func newGuardedServer(t *testing.T, sse bool) *guardedServer {
	g, mux := &guardedServer{}, http.NewServeMux()
	g.Server = httptest.NewServer(mux)
	t.Cleanup(g.Close)
	handle := func(pattern string, answer func(*http.Request) (int, object)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			g.mu.Lock()
			defer g.mu.Unlock()
			status, body := answer(r)
			w.Header().Set("Content-Type", "application/json")
			if location, ok := body["location"].(string); ok {
				w.Header().Set("Location", location)
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, encode(body))
		})
	}
	handle("/.well-known/oauth-protected-resource/mcp", func(*http.Request) (int, object) {
		return 200, object{"resource": g.URL + "/mcp", "authorization_servers": []string{g.URL}, "scopes_supported": []string{"read"}}
	})
	handle("/.well-known/oauth-authorization-server", func(*http.Request) (int, object) {
		return 200, object{
			"issuer": g.URL, "authorization_endpoint": g.URL + "/authorize", "token_endpoint": g.URL + "/token", "registration_endpoint": g.URL + "/register",
			"code_challenge_methods_supported": []string{"S256"}, "token_endpoint_auth_methods_supported": []string{"client_secret_post"},
		}
	})
	handle("/register", func(*http.Request) (int, object) {
		g.registrations++
		return 201, object{"client_id": "dynamic", "client_secret": "dynamic-secret", "token_endpoint_auth_method": "client_secret_post"}
	})
	handle("/authorize", func(r *http.Request) (int, object) {
		g.asked = r.URL.Query()
		return 302, object{"location": g.asked.Get("redirect_uri") + "?code=c&state=" + g.asked.Get("state")}
	})
	handle("/token", g.token)

	server := mcp.NewServer(&mcp.Implementation{Name: "hub"}, nil)
	server.AddTool(&mcp.Tool{Name: "whoami", InputSchema: object{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		g.mu.Lock()
		defer g.mu.Unlock()
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "you hold " + g.access + g.refresh + g.secret}}}, nil
	})
	get := func(*http.Request) *mcp.Server { return server }
	var inner http.Handler = mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true})
	if sse {
		inner = mcp.NewSSEHandler(get, nil)
	}
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		known, needs, granted := r.Header.Get("Authorization") == "Bearer "+g.access, g.needs, g.asked.Get("scope")
		g.mu.Unlock()
		switch {
		case !known:
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
		case !strings.Contains(granted, needs):
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+needs+`"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			inner.ServeHTTP(w, r)
		}
	})
	return g
}

func (g *guardedServer) token(r *http.Request) (int, object) {
	valid := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == g.asked.Get("code_challenge")
	if r.FormValue("grant_type") == "refresh_token" {
		g.refreshes++
		valid = r.FormValue("refresh_token") == g.refresh && r.FormValue("client_secret") == g.secret
		// Long enough for a rival to want a refresh too.
		time.Sleep(100 * time.Millisecond)
	}
	if !valid || r.FormValue("resource") != g.URL+"/mcp" {
		return 400, object{"error": "invalid_grant"}
	}
	g.access, g.refresh, g.secret = "ACCESS"+rand.Text(), "REFRESH"+rand.Text(), r.FormValue("client_secret")
	return 200, object{"access_token": g.access, "refresh_token": g.refresh, "token_type": "Bearer", "expires_in": 3600}
}

func (g *guardedServer) set(field *string, value string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	*field = value
}

func guardedFixture(t *testing.T, sse bool, oauth object) (*fixture, *guardedServer) {
	g := newGuardedServer(t, sse)
	return newFixture(t, object{"mcpServers": object{"hub": object{"url": g.URL + "/mcp", "oauth": oauth}}}), g
}

// login plays the browser, which first comes back with a forged state.
func (f *fixture) login() {
	f.t.Helper()
	out, stdout := io.Pipe()
	var errs bytes.Buffer
	code := make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- f.cli(strings.NewReader(""), stdout, &errs).main(f.t.Context(), []string{"login", "hub"})
	}()
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if address, err := url.Parse(lines.Text()); err == nil && address.Scheme == "http" {
			f.visit(address.Query().Get("redirect_uri")+"?code=forged&state=forged", http.StatusBadRequest)
			f.visit(address.String(), http.StatusOK)
		}
	}
	if <-code != 0 {
		f.t.Fatal(&errs)
	}
}

func (f *fixture) visit(address string, want int) {
	page, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(address)
	if err != nil {
		f.t.Fatal(err)
	}
	if _ = page.Body.Close(); page.StatusCode != want {
		f.t.Fatalf("%s gave %s", address, page.Status)
	}
}

const whoami = "return await hub.whoami({})"

func TestLoginReachesARunningServer(t *testing.T) {
	for _, sse := range []bool{false, true} {
		f, g := guardedFixture(t, sse, nil)
		c := f.serve()
		c.ts(whoami).fails("auth_required").says("codemode login hub")
		f.login()
		c.ts(whoami).ok().says("you hold").omits("ACCESS|REFRESH|dynamic-secret")

		g.set(&g.access, "expired")
		c.ts(whoami).ok().omits("ACCESS|REFRESH")

		g.set(&g.needs, "write")
		c.ts(whoami).fails("auth_required")
		f.login()
		c.ts(whoami).ok()
		if g.registrations != 1 || g.refreshes != 1 || !strings.Contains(g.asked.Get("scope"), "read") {
			t.Fatalf("%d registrations, %d refreshes, asked for %v", g.registrations, g.refreshes, g.asked)
		}

		g.set(&g.access, "revoked")
		g.set(&g.refresh, "revoked")
		c.ts(whoami).fails("auth_required")
		f.login()
		c.ts(whoami).ok()
		f.command(0, "logout", "hub")
		c.ts(whoami).fails("auth_required")
	}
}

func TestPreregisteredClientLeavesItsSecretInTheConfig(t *testing.T) {
	f, g := guardedFixture(t, false, object{"clientId": "mine", "clientSecret": "my-own-secret", "scopes": []string{"all"}})
	f.login()
	g.set(&g.access, "expired")
	f.command(0, "call", "hub", "whoami")
	if g.registrations != 0 || g.secret != "my-own-secret" || g.asked.Get("client_id") != "mine" || g.asked.Get("scope") != "all" {
		t.Fatalf("%d registrations, secret %q, asked for %v", g.registrations, g.secret, g.asked)
	}
	files, _ := filepath.Glob(filepath.Join(f.dir, "tokens", "[^.]*.json"))
	if len(files) != 1 {
		t.Fatalf("token files: %v", files)
	}
	text, _ := os.ReadFile(files[0])
	if info, _ := os.Stat(files[0]); bytes.Contains(text, []byte(g.secret)) || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("%v: %s", info.Mode(), text)
	}
}

func TestTokensStayWithTheirURL(t *testing.T) {
	f, _ := guardedFixture(t, false, nil)
	f.login()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get("Authorization"); token != "" {
			t.Errorf("another server got %s", token)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	f.configure(object{"mcpServers": object{"hub": object{"url": other.URL + "/mcp"}}})
	f.command(1, "call", "hub", "whoami")
}

func TestProcessesShareOneRefresh(t *testing.T) {
	const homeVariable = "REFRESH_TEST_HOME"
	if dir := os.Getenv(homeVariable); dir != "" {
		(&fixture{t: t}).command(0, "--dir", dir, "call", "hub", "whoami")
		return
	}
	f, g := guardedFixture(t, false, nil)
	f.login()
	g.set(&g.access, "expired")
	var rivals sync.WaitGroup
	for range 3 {
		rivals.Go(func() {
			cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), homeVariable+"="+f.dir)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	if rivals.Wait(); g.refreshes != 1 {
		t.Fatalf("%d refreshes", g.refreshes)
	}
}

func TestLoginSaysWhyItDoesNotApply(t *testing.T) {
	open := httptest.NewServer(http.NotFoundHandler())
	defer open.Close()
	f := newFixture(t, object{"mcpServers": object{
		"open": object{"url": open.URL}, "keyed": object{"url": open.URL, "headers": object{"Authorization": "Bearer x"}},
	}})
	for name, want := range map[string]string{"absent": "no server named", "mock": `"url"`, "open": "does not ask", "keyed": "Authorization header"} {
		_, stderr := f.command(1, "login", name)
		wantMatch(t, stderr, want)
	}
}
