package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"codemode/store/config"
)

const (
	sessionLife  = 24 * time.Hour
	sessionsEach = 16
	sessionsAll  = 4096
)

// A Door lets people into the console, by bearer token or else by one-time link. It is safe for concurrent use.
type Door struct {
	// Identify tells whose a token is. It is asked at every request, so a session ends with its token.
	Identify func(ctx context.Context, token string) (config.User, error)
	// Without Identify, whoever follows the link that Announce was given is Anyone.
	Announce func(path string)
	Anyone   config.User

	mu       sync.Mutex
	key      string    // that of the link, until it is used
	sessions []session // the oldest first
}

type session struct {
	id          [sha256.Size]byte
	user, token string
	ends        time.Time
}

// Invite announces the link that has not been used yet, making one if need be.
func (d *Door) Invite() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.key == "" {
		d.key = rand.Text()
	}
	d.Announce("/enter?key=" + d.key)
}

func (d *Door) spend(key string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	fits := d.key != "" && subtle.ConstantTimeCompare([]byte(key), []byte(d.key)) == 1
	if fits {
		d.key = ""
	}
	return fits
}

// open begins a session, and returns its secret. A user who has too many loses their own oldest.
func (d *Door) open(user, token string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	own := 0
	for i, s := range slices.Backward(d.sessions) {
		if s.user == user {
			if own++; own == sessionsEach {
				d.sessions = slices.Delete(d.sessions, i, i+1)
				break
			}
		}
	}
	if len(d.sessions) == sessionsAll {
		d.sessions = slices.Delete(d.sessions, 0, 1)
	}
	secret := rand.Text()
	d.sessions = append(d.sessions, session{sha256.Sum256([]byte(secret)), user, token, time.Now().Add(sessionLife)})
	return secret
}

// isOf returns a test for the session that a request's cookie names.
func isOf(r *http.Request) func(session) bool {
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return func(session) bool { return false }
	}
	id := sha256.Sum256([]byte(cookie.Value))
	return func(s session) bool { return s.id == id }
}

func (d *Door) close(r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sessions = slices.DeleteFunc(d.sessions, isOf(r))
}

func (d *Door) sessionOf(r *http.Request) (_ session, live bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.sessions, isOf(r))
	if i < 0 {
		return session{}, false
	}
	return d.sessions[i], time.Now().Before(d.sessions[i].ends)
}

// userOf says who sent a request. For a stranger the error is [auth.ErrInvalidToken].
func (d *Door) userOf(r *http.Request) (config.User, error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); d.Identify != nil && strings.EqualFold(scheme, "Bearer") {
		return d.Identify(r.Context(), token)
	}
	switch s, live := d.sessionOf(r); {
	case !live:
		return config.User{}, auth.ErrInvalidToken
	case d.Identify == nil:
		return d.Anyone, nil
	default:
		return d.Identify(r.Context(), s.token)
	}
}

// cookieName has the port, since a browser gives all the ports of a host the same cookies.
func cookieName(r *http.Request) string { return "codemode" + (&url.URL{Host: r.Host}).Port() }
