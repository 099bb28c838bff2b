package oauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// A callback is where the browser comes back to, on loopback.
type callback struct {
	listener net.Listener
	port     uint16
}

// listenForCallback takes the required port if there is one, and otherwise the preferred one or any other.
func listenForCallback(required, preferred uint16) (*callback, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", cmp.Or(required, preferred)))
	if err != nil && required == 0 {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("there is no port for the browser to come back to: %w", err)
	}
	return &callback{listener, uint16(listener.Addr().(*net.TCPAddr).Port)}, nil
}

func (c *callback) url() string { return fmt.Sprintf("http://127.0.0.1:%d/callback", c.port) }

func (c *callback) close() { _ = c.listener.Close() }

// await returns what the browser brings back. A visit with any other state is turned away, and the wait goes on.
func (c *callback) await(ctx context.Context, state string, show func()) (*auth.AuthorizationResult, error) {
	visits := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if r.URL.Path != "/callback" || subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the login that codemode is waiting for.", http.StatusBadRequest)
			return
		}
		fmt.Fprintln(w, "You can close this tab, and go back to the terminal.")
		select {
		case visits <- query:
		default:
		}
	})}
	go func() { _ = server.Serve(c.listener) }()
	defer func() {
		grace, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	}()
	show()
	select {
	case query := <-visits:
		if query.Get("code") == "" {
			return nil, fmt.Errorf("the login was refused: %q", cmp.Or(query.Get("error_description"), query.Get("error")))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
