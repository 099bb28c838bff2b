// Package oauth logs in to remote servers, and keeps their tokens fresh for every process that shares a store.
package oauth

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"codemode/store/config"
)

// A Store keeps one private record for each key.
type Store interface {
	// Load returns nil when there is no record.
	Load(key string) ([]byte, error)
	// Update replaces a record, or removes it if change returns nil. Updates of a key take turns, across processes.
	Update(ctx context.Context, key string, change func(record []byte) ([]byte, error)) error
}

// An Account is the user's standing with one server. It holds nothing in memory,
// so a login or a logout by another process counts from the next request.
type Account struct {
	Server config.Server
	Store  Store
	// OnSecrets is given every token and client secret before it is used.
	OnSecrets func(...string)
}

type record struct {
	Client       client       `json:"client,omitzero"`
	Grant        grant        `json:"grant,omitzero"`
	Registration registration `json:"registration,omitzero"`
	// Challenge is the WWW-Authenticate of the last refusal, which tells the next login what to ask for.
	Challenge []string `json:"challenge,omitempty"`
}

// A client is codemode as an authorization server knows it.
type client struct {
	ID string `json:"id"`
	// Secret is empty for a client from the config, whose secret stays there.
	Secret    string           `json:"secret,omitempty"`
	TokenURL  string           `json:"tokenUrl"`
	AuthStyle oauth2.AuthStyle `json:"authStyle"`
}

type grant struct {
	Access   string    `json:"access"`
	Refresh  string    `json:"refresh,omitempty"`
	RenewAt  time.Time `json:"renewAt,omitzero"`
	Resource string    `json:"resource"`
	Scopes   []string  `json:"scopes,omitempty"`
}

func (g *grant) take(token *oauth2.Token) {
	g.Access, g.Refresh, g.RenewAt = token.AccessToken, token.RefreshToken, token.Expiry
	if !token.Expiry.IsZero() {
		g.RenewAt = token.Expiry.Add(-min(time.Minute, time.Until(token.Expiry)/10))
	}
}

// key binds a record to the URL, so that an entry pointed elsewhere takes no token with it,
// and to the name, so that two entries can be two users of one server.
func (a *Account) key() string { return a.Server.Name + " " + a.Server.URL }

// decode takes a damaged record for none, which a login mends.
func (a *Account) decode(data []byte) (r record) {
	if data == nil || json.Unmarshal(data, &r) != nil {
		return record{}
	}
	a.OnSecrets(r.Grant.Access, r.Grant.Refresh, r.Client.Secret)
	return r
}

func (a *Account) load() (record, error) {
	data, err := a.Store.Load(a.key())
	return a.decode(data), err
}

func (a *Account) update(ctx context.Context, change func(*record) error) error {
	return a.Store.Update(ctx, a.key(), func(data []byte) ([]byte, error) {
		r := a.decode(data)
		if err := change(&r); err != nil {
			return nil, err
		}
		a.OnSecrets(r.Grant.Access, r.Grant.Refresh, r.Client.Secret)
		return json.Marshal(r)
	})
}

// Token returns the access token, renewed if it is about to expire. It is empty when nobody has logged in.
func (a *Account) Token(ctx context.Context) (string, error) {
	r, err := a.load()
	if err != nil || r.Grant.Refresh == "" || r.Grant.RenewAt.IsZero() || time.Now().Before(r.Grant.RenewAt) {
		return r.Grant.Access, err
	}
	if token, err := a.Renew(ctx, r.Grant.Access); err == nil {
		return token, nil
	}
	// The old one may still serve. If it does not, the caller renews it and learns the cause.
	return r.Grant.Access, nil
}

// Renew returns a token to use in place of a stale one, or nothing if that takes a login.
func (a *Account) Renew(ctx context.Context, stale string) (token string, err error) {
	err = a.update(ctx, func(r *record) (err error) {
		switch {
		case r.Grant.Access != stale:
			// Someone else has renewed it, and the old refresh token must not be used twice.
		case r.Grant.Refresh == "":
			return nil
		default:
			err = a.refresh(ctx, r)
		}
		token = r.Grant.Access
		return err
	})
	return token, err
}

func (a *Account) refresh(ctx context.Context, r *record) error {
	// A caller who gives up must not lose a token that the server has already rotated.
	const grace = 5 * time.Second
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	token, err := a.refreshRequest(r).Token(context.WithValue(patient, oauth2.HTTPClient, newClient()))
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		r.Grant.take(token)
	case !refused:
		return fmt.Errorf("its token could not be renewed: %w", err)
	case !rejectsGrant(refusal):
		return fmt.Errorf("its token could not be renewed: the authorization server answered HTTP %d", refusal.Response.StatusCode)
	default:
		r.Grant = grant{Scopes: r.Grant.Scopes}
		if refusal.ErrorCode == "invalid_client" {
			r.Registration = registration{}
		}
	}
	return nil
}

// rejectsGrant tells the authorization server's own verdict from an outage, or from a firewall's page.
func rejectsGrant(refusal *oauth2.RetrieveError) bool {
	status := refusal.Response.StatusCode
	passing := status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	return status == http.StatusBadRequest || status == http.StatusUnauthorized || refusal.ErrorCode != "" && !passing
}

// Challenged keeps a refusal's demands for the next login.
func (a *Account) Challenged(ctx context.Context, header http.Header) error {
	challenge := header.Values(challengeHeader)
	if r, err := a.load(); err != nil || len(challenge) == 0 || slices.Equal(r.Challenge, challenge) {
		return err
	}
	return a.update(ctx, func(r *record) error {
		r.Challenge = challenge
		return nil
	})
}

// Logout forgets everything about the server, and reports whether anyone was logged in.
func (a *Account) Logout(ctx context.Context) (was bool, err error) {
	err = a.Store.Update(ctx, a.key(), func(data []byte) ([]byte, error) {
		was = a.decode(data).Grant.Access != ""
		return nil, nil
	})
	return was, err
}
