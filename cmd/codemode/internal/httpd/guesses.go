package httpd

import (
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/time/rate"
)

const (
	// unguessable is the length from which a token is not metered, so that no guesser can shut its user out.
	unguessable      = 20
	guessesPerSecond = 2
	guessesAtOnce    = 100
)

var errGuessing = fmt.Errorf("%w: after too many wrong tokens, none under %d characters is accepted for a moment", auth.ErrInvalidToken, unguessable)

// A guessMeter bounds how fast short tokens can be tried, from all addresses together. The zero guessMeter is ready to use.
type guessMeter struct {
	once  sync.Once
	wrong *rate.Limiter
}

func (m *guessMeter) limiter() *rate.Limiter {
	m.once.Do(func() { m.wrong = rate.NewLimiter(guessesPerSecond, guessesAtOnce) })
	return m.wrong
}

// allows reports whether a token may be looked at, right or wrong.
func (m *guessMeter) allows(token string) bool {
	return len(token) >= unguessable || m.limiter().Tokens() >= 1
}

func (m *guessMeter) missed(token string) {
	if len(token) < unguessable {
		m.limiter().Allow()
	}
}
