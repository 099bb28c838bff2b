package httpd

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json/jsontext"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/modelcontextprotocol/go-sdk/auth"

	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// A Doorkeeper tells whose a bearer token is. It is safe for concurrent use.
type Doorkeeper struct {
	// Settings gives the config as it is now, so that a token which is taken out stops working at once.
	Settings func() config.HTTPSettings
	// Fallback gives the tokens that are accepted for as long as the settings let nobody else in. It may be nil.
	Fallback func() []config.Token

	guesses  guessMeter
	mu       sync.Mutex
	provider config.OIDC
	verifier *oidc.IDTokenVerifier
}

// errProvider says no more, since the caller is not known.
var errProvider = errors.New("the identity provider cannot be reached")

// Identify returns the user of a token. For a wrong one the error is [auth.ErrInvalidToken].
func (d *Doorkeeper) Identify(ctx context.Context, token string) (config.User, error) {
	settings := d.Settings()
	if len(settings.Tokens) == 0 && settings.OIDC == nil && d.Fallback != nil {
		settings.Tokens = d.Fallback()
	}
	if !d.guesses.allows(token) {
		return config.User{}, errGuessing
	}
	given := sha256.Sum256([]byte(token))
	for _, known := range settings.Tokens {
		if sum := sha256.Sum256([]byte(known.Token)); subtle.ConstantTimeCompare(given[:], sum[:]) == 1 {
			return known.User, nil
		}
	}
	d.guesses.missed(token)
	if settings.OIDC == nil {
		return config.User{}, auth.ErrInvalidToken
	}
	return d.identifyByOIDC(ctx, *settings.OIDC, token)
}

func (d *Doorkeeper) identifyByOIDC(ctx context.Context, provider config.OIDC, token string) (config.User, error) {
	verifier, err := d.verifierFor(provider)
	if err != nil {
		slog.Warn(errProvider.Error(), "issuer", provider.Issuer, "error", err)
		return config.User{}, errProvider
	}
	verified, err := verifier.Verify(ctx, token)
	var claims map[string]jsontext.Value
	if err == nil {
		err = verified.Claims(&claims)
	}
	if err != nil || verified.Subject == "" {
		slog.Debug("an access token was refused", "error", err)
		return config.User{}, auth.ErrInvalidToken
	}
	user := config.User{Name: config.OIDCPrefix + verified.Subject}
	for _, group := range rawjson.View(claims[cmp.Or(provider.GroupsClaim, "groups")]).Array() {
		user.Groups = append(user.Groups, group.Str)
	}
	// No groups would be no bound.
	if slices.Sort(user.Groups); user.Groups == nil {
		user.Groups = []string{config.DefaultGroup}
	}
	user.Admin = provider.AdminGroup != "" && slices.Contains(user.Groups, provider.AdminGroup)
	return user, nil
}

// verifierFor asks the provider at first need, so that start-up does not depend on it.
func (d *Doorkeeper) verifierFor(provider config.OIDC) (*oidc.IDTokenVerifier, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.verifier == nil || d.provider != provider {
		discovered, err := oidc.NewProvider(oidc.ClientContext(context.Background(), &http.Client{Timeout: 5 * time.Second}), provider.Issuer)
		if err != nil {
			return nil, err
		}
		d.provider, d.verifier = provider, discovered.Verifier(&oidc.Config{ClientID: provider.Audience})
	}
	return d.verifier, nil
}
