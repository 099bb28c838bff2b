package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// HTTPSettings say who may use codemode over HTTP.
type HTTPSettings struct {
	Tokens []Token `json:"tokens"`
	OIDC   *OIDC   `json:"oidc"`
	// PublicURL is where clients reach codemode, when that is not the address that it listens on.
	PublicURL string `json:"publicUrl"`
	// Problem says why these settings cannot be used.
	Problem error `json:"-"`
}

// A User is someone who has been let in. The zero User is the only one of a local codemode.
type User struct {
	Name string `json:"name"`
	// Groups bound the servers that the user can reach. Nil is no bound.
	Groups []string `json:"groups"`
	Admin  bool     `json:"admin"`
}

// Key is the same for the same name with the same rights.
func (u User) Key() string { return fmt.Sprintf("%#v", u) }

// A Token is a bearer token, and the user that it stands for.
type Token struct {
	User
	Token string `json:"token"`
}

// OIDC accepts the access tokens of an OpenID Connect provider.
type OIDC struct {
	Issuer   string `json:"issuer"`
	Audience string `json:"audience"`
	// GroupsClaim names the claim that lists a user's groups; it is "groups" when empty.
	GroupsClaim string `json:"groupsClaim"`
	// AdminGroup makes its members admins.
	AdminGroup string `json:"adminGroup"`
}

// OIDCPrefix begins the name of every user who comes by OIDC, so that none can pass for a token's.
const OIDCPrefix = "oidc:"

func (h *HTTPSettings) validate() error {
	for i, token := range h.Tokens {
		switch {
		case token.Name == "" || strings.HasPrefix(token.Name, OIDCPrefix):
			return fmt.Errorf("http.tokens[%d] needs a name, and one that does not begin with %q", i, OIDCPrefix)
		case len(token.Token) < shortestSecret:
			return fmt.Errorf("the token of %s must have at least %d characters", token.Name, shortestSecret)
		case slices.ContainsFunc(h.Tokens[:i], func(other Token) bool { return other.Token == token.Token }):
			return fmt.Errorf("the token of %s is also an earlier entry's", token.Name)
		}
	}
	if public, err := url.Parse(h.PublicURL); err != nil || h.PublicURL != "" && public.Host == "" {
		return errors.New("http.publicUrl must be a whole address, such as https://codemode.example.com")
	}
	if h.OIDC != nil && (h.OIDC.Issuer == "" || h.OIDC.Audience == "") {
		return errors.New("http.oidc needs an issuer and an audience")
	}
	return nil
}
