// Package httpd serves codemode over HTTP: who is let in, where each path leads, and how it ends.
package httpd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/sync/semaphore"

	"codemode/cmd/codemode/internal/server"
	"codemode/store/config"
)

const (
	sessionLife = 30 * time.Minute
	// drainFor is within the 30 seconds that Kubernetes allows by default.
	drainFor     = 25 * time.Second
	metadataPath = "/.well-known/oauth-protected-resource"
)

// A Site is what is served. A nil part is left out.
type Site struct {
	Config func() *config.Config
	Drain  *server.Drain
	// Identify tells whose a bearer token is. When it is nil none is asked for, and everyone is Anyone.
	Identify func(ctx context.Context, token string) (config.User, error)
	Anyone   config.User

	MCP     func(config.User) *server.Server
	Metrics func(config.User) http.Handler
	// Console has every other path, and lets people in by itself.
	Console http.Handler

	answering *semaphore.Weighted // held by each request that will end by itself
}

// Serve serves until ctx ends, and then until the calls in flight have.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	s.answering = semaphore.NewWeighted(math.MaxInt64)
	streams, endStreams := context.WithCancel(context.Background())
	defer endStreams()
	httpServer := &http.Server{
		Handler: s.handler(streams, listener.Addr()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The listener stays open meanwhile: a call in flight may need an answer to a question, or be cancelled.
	slog.Info("draining")
	s.Drain.Close(drainFor)
	last, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	// A client may take the end of its stream for the end of all, so the last replies go first.
	_ = s.answering.Acquire(last, math.MaxInt64)
	endStreams()
	if err := httpServer.Shutdown(last); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return httpServer.Close()
}

func (s *Site) handler(streams context.Context, listening net.Addr) http.Handler {
	guarded := http.NewServeMux()
	if s.MCP != nil {
		guarded.Handle("/mcp", s.withUser(s.mcpHandler(streams)))
		guarded.HandleFunc(metadataPath, s.serveMetadata)
		guarded.HandleFunc(metadataPath+"/mcp", s.serveMetadata)
	}
	if s.Metrics != nil {
		guarded.Handle("/metrics", s.withUser(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.Metrics(s.userOf(r)).ServeHTTP(w, r) })))
	}
	if s.Console != nil {
		guarded.Handle("/", s.Console)
	}
	all := http.NewServeMux()
	all.Handle("/", guard(listening, func() string { return s.Config().HTTP.PublicURL }, guarded))
	all.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) {
		if s.Drain.Closing() {
			http.Error(w, "draining", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return all
}

// mcpHandler serves both protocol eras over the same servers.
func (s *Site) mcpHandler(streams context.Context) http.Handler {
	limits := s.Config().Limits
	options := mcp.StreamableHTTPOptions{
		SessionTimeout: sessionLife, PropagateRequestCancellation: true, DisableLocalhostProtection: true, // guard does that
		MaxRequestBodyBytes: int64(min(max(4<<20, 4*limits.SourceBytes), limits.MessageBytes)),
	}
	serverOf := func(r *http.Request) *mcp.Server { return s.MCP(s.userOf(r)).MCP() }
	withSessions := mcp.NewStreamableHTTPHandler(serverOf, new(options))
	options.Stateless = true
	stateless := mcp.NewStreamableHTTPHandler(serverOf, &options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// These wait for notifications, and would never end by themselves.
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(streams, cancel)()
			r = r.WithContext(ctx)
		} else if s.answering.TryAcquire(1) {
			defer s.answering.Release(1)
		}
		if r.Header.Get("Mcp-Protocol-Version") >= server.StatelessEra {
			stateless.ServeHTTP(w, r)
		} else {
			withSessions.ServeHTTP(w, r)
		}
	})
}

const userKey = "user"

// withUser asks for a bearer token. The SDK binds each session to the UserID, which so holds the user's rights too.
func (s *Site) withUser(next http.Handler) http.Handler {
	if s.Identify == nil {
		return next
	}
	verify := func(ctx context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		user, err := s.Identify(ctx, token)
		return &auth.TokenInfo{UserID: user.Key(), Extra: map[string]any{userKey: user}}, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		options := &auth.RequireBearerTokenOptions{AllowMissingExpiration: true}
		if s.Config().HTTP.OIDC != nil {
			options.ResourceMetadataURL = s.baseURL(r) + metadataPath + "/mcp"
		} else if r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		auth.RequireBearerToken(verify, options)(next).ServeHTTP(w, r)
	})
}

func (s *Site) userOf(r *http.Request) config.User {
	if s.Identify == nil {
		return s.Anyone
	}
	return auth.TokenInfoFromContext(r.Context()).Extra[userKey].(config.User)
}

func (s *Site) baseURL(r *http.Request) string {
	return cmp.Or(strings.TrimSuffix(s.Config().HTTP.PublicURL, "/"), "http://"+r.Host)
}

func (s *Site) serveMetadata(w http.ResponseWriter, r *http.Request) {
	provider := s.Config().HTTP.OIDC
	if provider == nil {
		http.NotFound(w, r)
		return
	}
	auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: s.baseURL(r) + "/mcp", AuthorizationServers: []string{provider.Issuer}, BearerMethodsSupported: []string{"header"},
	}).ServeHTTP(w, r)
}
