package proxy

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"codemode/store/config"
)

// A remoteMock is an SDK server. An intercept may answer a tool call in its place.
type remoteMock struct {
	*httptest.Server
	restart    func()
	server     *mcp.Server
	handler    atomic.Pointer[http.Handler]
	intercepts sync.Map // tool name to func(http.ResponseWriter, id string)
	writes     atomic.Int32
}

var remoteKinds = []string{"sessions", "json", "stateless", "sse"}

func newRemoteMock(t *testing.T, kind string) *remoteMock {
	m := &remoteMock{}
	m.restart = func() {
		server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
		m.server = server
		schema := jsontext.Value(`{"type":"object","properties":{"message":{"type":"string","x-mcp-header":"Message"}}}`)
		server.AddTool(&mcp.Tool{Name: "echo", InputSchema: schema}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			m.writes.Add(1)
			return &mcp.CallToolResult{Content: []mcp.Content{}, StructuredContent: req.Params.Arguments}, nil
		})
		get := func(*http.Request) *mcp.Server { return server }
		var handler http.Handler = mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{JSONResponse: kind == "json", Stateless: kind == "stateless"})
		if kind == "sse" {
			handler = mcp.NewSSEHandler(get, nil)
		}
		m.handler.Store(&handler)
		t.Cleanup(func() {
			for session := range server.Sessions() {
				_ = session.Close()
			}
		})
	}
	m.restart()
	m.Server = serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.Header.Get("X-Key") != "k" {
			http.Error(w, "no key", http.StatusTeapot)
		} else if intercept, ok := m.intercepts.Load(gjson.GetBytes(body, "params.name").Str); ok {
			intercept.(func(http.ResponseWriter, string))(w, gjson.GetBytes(body, "id").Raw)
		} else {
			(*m.handler.Load()).ServeHTTP(w, r)
		}
	})
	return m
}

func serveHTTP(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func dialled(t *testing.T, url string) *Upstream {
	return open(t, config.Server{Name: "hub", URL: url + "/mcp?key=hush", Headers: map[string]config.Text{"X-Key": "k", "Idempotency-Key": "1"}})[0]
}

func eachRemote(t *testing.T, kinds []string, test func(*testing.T, *remoteMock, *Upstream)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			m := newRemoteMock(t, kind)
			test(t, m, dialled(t, m.URL))
		})
	}
}

func TestRemoteResultsStayRaw(t *testing.T) {
	eachRemote(t, remoteKinds, func(t *testing.T, _ *remoteMock, u *Upstream) {
		const args = `{"z":18446744073709551617,"message":"hi","a":1.50}`
		if result, err := call(t.Context(), u, "echo", args); err != nil || !strings.Contains(result, args) {
			t.Fatalf("got %s, %v", result, err)
		}
		for range 2 {
			if tools, err := u.Catalog(t.Context(), Refetched); err != nil || fmt.Sprint(tools.Names()) != "[echo]" {
				t.Fatalf("got %v, %v", tools, err)
			}
		}
		_, err := call(t.Context(), u, "absent", `{}`)
		wantFault(t, err, Refused, true, "absent")
	})
}

func TestWritesSurviveALostSessionAndRunOnce(t *testing.T) {
	eachRemote(t, remoteKinds, func(t *testing.T, m *remoteMock, u *Upstream) {
		mustEcho(t, u)
		m.restart()
		if _, err := call(t.Context(), u, "echo", `{}`); err != nil || m.writes.Load() != 2 {
			t.Fatalf("%d writes, %v", m.writes.Load(), err)
		}
	})
}

func respond(status int, header, value, body string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, id string) {
		w.Header().Set(header, value)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "$ID", id))
	}
}

func TestOneFailedCallSparesTheSession(t *testing.T) {
	const kind, json = "Content-Type", "application/json"
	const own = `{"jsonrpc":"2.0","id":$ID,"error":{"code":404,"message":"made, but not linked"}}`
	huge := `{"jsonrpc":"2.0","id":$ID,"result":{"a":"` + strings.Repeat("x", testMessageBytes) + `"}}`
	for name, c := range map[string]struct {
		answer func(http.ResponseWriter, string)
		fault  Fault
		sent   bool
		says   string
		sse    bool
	}{
		"500":         {respond(500, kind, json, `{"message":"oops at /mcp?key=hush"}`), Unavailable, true, "HTTP 500", true},
		"503":         {respond(503, "Retry-After", "0", ""), Unavailable, true, "HTTP 503", true},
		"413":         {respond(413, kind, "text/html", "<html>"), Refused, true, "HTTP 413", true},
		"408":         {respond(408, kind, json, ""), Unavailable, true, "HTTP 408", true},
		"400":         {respond(400, kind, json, `{"message":"the user session is over"}`), Refused, true, "HTTP 400", true},
		"bridge":      {respond(200, kind, json, `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32001,"message":"Request timed out"}}`), TimedOut, true, "timed out", false},
		"401":         {respond(401, kind, json, ""), NeedsLogin, false, "`codemode login hub`", true},
		"403":         {respond(403, kind, json, ""), NeedsLogin, false, "`codemode login hub`", true},
		"429":         {respond(429, "Retry-After", "3600", ""), Refused, false, "try again in 1h", true},
		"own 404":     {respond(404, kind, json, own), Refused, true, "not linked", true},
		"own 429":     {respond(429, kind, json, own), Refused, true, "not linked", true},
		"plain 400":   {respond(400, kind, "text/plain", "quota exceeded\n"), Refused, true, "quota exceeded", true},
		"redirect":    {respond(307, "Location", "http://127.0.0.1:1/mcp?key=hush", ""), Refused, false, "another origin", true},
		"dropped":     {func(http.ResponseWriter, string) { panic(http.ErrAbortHandler) }, Unavailable, true, "connection", true},
		"page":        {respond(200, kind, "text/html", "<html>"), Garbled, true, "text/html", false},
		"bad JSON":    {respond(200, kind, json, `{"id":$ID,"result":{`), Garbled, true, "JSON-RPC", false},
		"bad event":   {respond(200, kind, eventStream, "data: {\n\n"), Garbled, true, "JSON-RPC", false},
		"no event":    {respond(200, kind, eventStream, ": hello\n\n"), Unavailable, true, "closed", false},
		"large JSON":  {respond(200, kind, json, huge), TooLarge, true, "messageBytes", false},
		"large event": {respond(200, kind, eventStream, "data: "+huge+"\n\n"), TooLarge, true, "messageBytes", false},
	} {
		kinds := []string{"sessions"}
		if c.sse {
			kinds = append(kinds, "sse")
		}
		t.Run(name, func(t *testing.T) {
			eachRemote(t, kinds, func(t *testing.T, m *remoteMock, u *Upstream) {
				mustEcho(t, u)
				before := u.running()
				var arrivals atomic.Int32
				m.intercepts.Store("odd", func(w http.ResponseWriter, id string) {
					arrivals.Add(1)
					c.answer(w, id)
				})
				_, err := call(t.Context(), u, "odd", `{}`)
				wantFault(t, err, c.fault, c.sent, c.says)
				if mustEcho(t, u); arrivals.Load() != 1 || u.running() != before || strings.Contains(err.Error(), "hush") {
					t.Fatalf("%d arrivals, same session %t, %v", arrivals.Load(), u.running() == before, err)
				}
			})
		})
	}
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	eachRemote(t, remoteKinds, func(t *testing.T, m *remoteMock, u *Upstream) {
		m.intercepts.Store("echo", func(w http.ResponseWriter, id string) {
			m.intercepts.Delete("echo")
			respond(429, "Retry-After", "0.01", "")(w, id)
		})
		if mustEcho(t, u); m.writes.Load() != 1 {
			t.Fatalf("%d writes", m.writes.Load())
		}
	})
}

func TestAnswerIsFoundAmongNoise(t *testing.T) {
	m := newRemoteMock(t, "sessions")
	m.intercepts.Store("odd", respond(200, "Content-Type", eventStream,
		": hi\r\n\r\ndata: ping\r\n\r\nevent: other\ndata: {}\n\ndata:{\"result\":{\"b\":1,\r\ndata: \"a\":2},\"id\":$ID}\r\n\r\n"))
	if result, err := call(t.Context(), dialled(t, m.URL), "odd", `{}`); err != nil || result != "{\"b\":1,\n\"a\":2}" {
		t.Fatalf("got %s, %v", result, err)
	}
}

func TestNothingGoesToAnotherOrigin(t *testing.T) {
	other := serveHTTP(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other origin got %v", r.Header) })
	for _, handler := range []http.HandlerFunc{
		http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP,
		http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP,
		func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			respond(200, "Content-Type", eventStream, "event: endpoint\ndata: "+other.URL+"\n\n")(w, "")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		_, err := call(t.Context(), dialled(t, serveHTTP(t, handler).URL), "echo", `{}`)
		wantFault(t, err, Unavailable, false, "another origin")
	}
}

func TestRedirectWithinTheOriginIsFollowed(t *testing.T) {
	m := newRemoteMock(t, "sessions")
	front := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" {
			http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
			return
		}
		m.Config.Handler.ServeHTTP(w, r)
	})
	mustEcho(t, dialled(t, front.URL))
}

func TestUnreachableServerShowsNoURL(t *testing.T) {
	m := newRemoteMock(t, "stateless")
	u := dialled(t, m.URL)
	m.Close()
	_, err := call(t.Context(), u, "echo", `{}`)
	if wantFault(t, err, Unavailable, false, "could not be reached"); strings.Contains(err.Error(), "hush") {
		t.Fatal(err)
	}
}

func TestOwnAuthorizationIsSaidToBeRefused(t *testing.T) {
	server := serveHTTP(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	u := open(t, config.Server{Name: "hub", URL: server.URL, Headers: map[string]config.Text{"authorization": "Bearer x"}})[0]
	for range 10 {
		_, err := call(t.Context(), u, "echo", `{}`)
		wantFault(t, err, NeedsLogin, false, "was refused")
	}
}

func TestCallInFlightOutlivesAnothersFailure(t *testing.T) {
	m := newRemoteMock(t, "sessions")
	u, arrived, failed := dialled(t, m.URL), make(chan struct{}), make(chan struct{})
	m.intercepts.Store("odd", respond(502, "Content-Type", "text/html", ""))
	m.intercepts.Store("slow", func(w http.ResponseWriter, id string) {
		close(arrived)
		<-failed
		respond(200, "Content-Type", "application/json", `{"id":$ID,"result":{}}`)(w, id)
	})
	go func() {
		defer close(failed)
		<-arrived
		_, _ = call(t.Context(), u, "odd", `{}`)
	}()
	if _, err := call(t.Context(), u, "slow", `{}`); err != nil {
		t.Fatal(err)
	}
}

func TestBrokenStreamIsResumed(t *testing.T) {
	m := newRemoteMock(t, "sessions")
	m.intercepts.Store("odd", respond(200, "Content-Type", eventStream, "id: call-$ID\nretry: 1\ndata:\n\n"))
	var forgotten atomic.Bool
	u := dialled(t, serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		switch id, resumes := strings.CutPrefix(r.Header.Get("Last-Event-ID"), "call-"); {
		case !resumes:
			m.Config.Handler.ServeHTTP(w, r)
		case forgotten.Swap(true):
			http.NotFound(w, r)
		default:
			respond(200, "Content-Type", eventStream, "data: {\"id\":$ID,\"result\":{\"a\":1}}\n\n")(w, id)
		}
	}).URL)
	if result, err := call(t.Context(), u, "odd", `{}`); err != nil || result != `{"a":1}` {
		t.Fatalf("got %s, %v", result, err)
	}
	_, err := call(t.Context(), u, "odd", `{}`)
	wantFault(t, err, Unavailable, true, "HTTP 404")
}

func TestRefusedDiscoveryAsksForALogin(t *testing.T) {
	server := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "server/discover" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
	})
	_, err := call(t.Context(), dialled(t, server.URL), "echo", `{}`)
	wantFault(t, err, NeedsLogin, false, "codemode login hub")
}

func TestRetryAfterPastTheLimitFailsAtOnce(t *testing.T) {
	m := newRemoteMock(t, "sessions")
	m.intercepts.Store("odd", respond(429, "Retry-After", "30", ""))
	u := dialled(t, m.URL)
	u.Config.Timeout = 5000
	_, err := call(t.Context(), u, "odd", `{}`)
	wantFault(t, err, Refused, false, "try again in 30s")
}

func TestToolChangesArriveAfterTheirStreamDrops(t *testing.T) {
	for _, kind := range []string{"sessions", "stateless"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			m := newRemoteMock(t, kind)
			var dropped atomic.Bool
			u := dialled(t, serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
				if listens := r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen"; listens && !dropped.Swap(true) {
					w.Header().Set("Content-Type", eventStream)
					return
				}
				m.Config.Handler.ServeHTTP(w, r)
			}).URL)
			for patience := time.Now().Add(10 * time.Second); time.Now().Before(patience); time.Sleep(50 * time.Millisecond) {
				if tools, err := u.Catalog(t.Context(), Live); err == nil && len(tools.Tools) == 2 {
					return
				}
				m.server.AddTool(&mcp.Tool{Name: "added", InputSchema: jsontext.Value(`{"type":"object"}`)}, nil)
			}
			t.Fatal("the new tool was never seen")
		})
	}
}
