package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"al.essio.dev/pkg/shellescape"

	"codemode/proxy/clock"
	"codemode/proxy/oauth"
	"codemode/store/config"
)

// A courier carries requests to one origin, with the entry's credentials.
// It repeats a request only when the server has said that it did not act on it.
type courier struct {
	server    config.Server
	endpoint  *url.URL
	transport *http.Transport
	userAgent string
	// ownCredentials means that the entry says how to authorize, so OAuth has no part.
	ownCredentials bool
	account        *oauth.Account // nil when there are no tokens to use
}

func (u *Upstream) newCourier() (*courier, error) {
	address, err := url.Parse(u.Config.URL)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	options := u.pool.options
	c := &courier{
		server: u.Config, endpoint: address, transport: http.DefaultTransport.(*http.Transport).Clone(),
		userAgent: "codemode/" + options.Version, ownCredentials: u.Config.HasAuthorization(),
	}
	c.transport.MaxIdleConnsPerHost = c.transport.MaxIdleConns
	// Servers commonly drop an idle connection after 5 s, and a write that crosses with that has an unknown outcome.
	c.transport.IdleConnTimeout = 4 * time.Second
	if options.Tokens != nil && !c.ownCredentials {
		c.account = &oauth.Account{Server: u.Config, Store: options.Tokens, OnSecrets: options.OnSecrets}
	}
	return c, nil
}

func originOf(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}

func (c *courier) checkOrigin(address *url.URL) *Error {
	if origin := originOf(address); origin != originOf(c.endpoint) {
		return &Error{Fault: Refused, Err: fmt.Errorf("it points to another origin, %s; if you trust that, put its address in the config", origin)}
	}
	return nil
}

// A delivery is one request, however many attempts it takes.
type delivery struct {
	*http.Request
	// safe means that the request changes nothing.
	safe bool
	// exchange, when set, is told whether the server may have the request.
	exchange *exchange
	// sentBefore means that an earlier round of the same exchange reached the server.
	sentBefore bool
}

func (d delivery) setSent(sent bool) {
	if d.exchange != nil {
		d.exchange.setSent(sent || d.sentBefore)
	}
}

const (
	longestWait  = time.Minute // in all, for one request
	mostAttempts = 6
)

// deliver returns any response but one that asks for credentials or for patience.
func (c *courier) deliver(d delivery) (*http.Response, *Error) {
	if failure := c.checkOrigin(d.URL); failure != nil {
		return nil, failure
	}
	ctx, deadline := d.Context(), time.Now().Add(longestWait)
	token, err := c.token(ctx)
	for attempt, renewed := 1, false; err == nil; attempt++ {
		response, failure := c.attempt(d, token)
		if failure != nil {
			return nil, failure
		}
		switch status := response.StatusCode; {
		case status == http.StatusUnauthorized, status == http.StatusForbidden:
			d.setSent(false)
			refusal := c.statusError(response, readExcuse(response))
			if status == http.StatusUnauthorized && token != "" && !renewed {
				renewed = true
				if token, err = c.account.Renew(ctx, token); token != "" || err != nil {
					continue
				}
			}
			return nil, c.needsLogin(ctx, response.Header, refusal)
		case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && d.safe && response.Header.Get("Retry-After") != "":
			excuse := readExcuse(response)
			refusal, wait := c.statusError(response, excuse), retryAfter(response.Header, attempt)
			if !d.safe && answersCall(excuse) {
				return nil, &Error{Fault: Refused, Sent: true, Err: fmt.Errorf("%w; try again in %s", refusal, wait.Round(time.Second))}
			}
			d.setSent(false)
			if attempt >= mostAttempts || wait > clock.Left(ctx, time.Until(deadline)) {
				return nil, &Error{Fault: Refused, Err: fmt.Errorf("%w; try again in %s", refusal, wait.Round(time.Second))}
			}
			err = sleep(ctx, wait)
		default:
			return response, nil
		}
	}
	return nil, &Error{Err: err, isolated: true}
}

func (c *courier) token(ctx context.Context) (string, error) {
	if c.account == nil {
		return "", nil
	}
	return c.account.Token(ctx)
}

func (c *courier) attempt(d delivery, token string) (*http.Response, *Error) {
	var connected atomic.Bool
	note := func(sent bool) {
		connected.Store(sent)
		d.setSent(sent)
	}
	request := d.Clone(httptrace.WithClientTrace(d.Context(), &httptrace.ClientTrace{
		// net/http asks for a second connection only if the request went nowhere on the first.
		GetConn: func(string) { note(false) },
		GotConn: func(httptrace.GotConnInfo) { note(true) },
		WroteRequest: func(httptrace.WroteRequestInfo) {
			if d.exchange != nil && d.exchange.onSent != nil {
				d.exchange.onSent()
			}
		},
	}))
	c.address(request, token)
	if d.GetBody != nil {
		request.Body, _ = d.GetBody()
	}
	if request.Header.Get("Idempotency-Key")+request.Header.Get("X-Idempotency-Key") != "" {
		// These would let net/http repeat a write.
		request.GetBody = nil
	}
	response, err := c.transport.RoundTrip(request)
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, cutOff(err)
	}
	return nil, &Error{Err: err, isolated: true}
}

// address adds the entry's headers, which yield to the protocol's own.
func (c *courier) address(request *http.Request, token string) {
	for name, value := range c.server.Headers {
		if request.Header.Get(name) == "" {
			request.Header.Set(name, string(value))
		}
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	request.Header.Set("User-Agent", cmp.Or(request.Header.Get("User-Agent"), c.userAgent))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
}

func (c *courier) needsLogin(ctx context.Context, header http.Header, refusal error) *Error {
	if c.ownCredentials {
		return &Error{Fault: NeedsLogin, Err: fmt.Errorf("the Authorization in its config entry was refused: %w", refusal)}
	}
	if c.account != nil {
		if err := c.account.Challenged(ctx, header); err != nil {
			slog.Warn("a server's challenge was not kept", "server", c.server.Name, "error", err)
		}
	}
	return &Error{Fault: NeedsLogin, Err: fmt.Errorf("%w; run `codemode login %s`", refusal, shellWord(c.server.Name))}
}

func shellWord(text string) string {
	if strings.HasPrefix(text, "-") {
		return "-- " + shellescape.Quote(text)
	}
	return shellescape.Quote(text)
}

// retryAfter is the wait that the server asks for, or else one that doubles with each attempt.
func retryAfter(header http.Header, attempt int) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 125 * time.Millisecond << attempt
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func cutOff(cause error) *Error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return &Error{Sent: true, Err: errors.New("the connection closed before it answered"), isolated: true}
	}
	return &Error{Sent: true, Err: fmt.Errorf("the connection failed before it answered: %w", cause), isolated: true}
}
