package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// errNotAsked means that the server lets anyone in.
var errNotAsked = errors.New("it does not ask for a login")

// Login runs the authorization-code flow, and stores the tokens. show must bring the user to an address.
func (a *Account) Login(ctx context.Context, show func(address string)) error {
	before, err := a.load()
	if err != nil {
		return err
	}
	refusal, err := a.provoke(ctx, before.Challenge)
	if err != nil {
		return err
	}
	defer refusal.Body.Close()
	back, err := listenForCallback(a.Server.OAuth.CallbackPort, before.Registration.Port)
	if err != nil {
		return err
	}
	defer back.close()
	// The authorization server may have forgotten the registration, and would tell only the browser.
	// So it is kept only by a login that succeeds.
	if err := a.update(ctx, func(r *record) error { r.Registration = registration{}; return nil }); err != nil {
		return err
	}

	var after record
	web := newClient()
	registrar := &registrar{RoundTripper: web.Transport, known: before.Registration, onSecrets: a.OnSecrets}
	web.Transport = registrar
	settings := a.identify(back.url())
	settings.Client, settings.RequestRefreshToken, settings.AcceptUnadvertisedIss = web, true, true
	settings.ScopeFilter = func(suggested []string) []string { return a.scopes(suggested, before) }
	settings.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		address, err := url.Parse(args.URL)
		if err != nil || address.Scheme != "https" && address.Scheme != "http" {
			return nil, errors.New("its authorization endpoint is not a web address")
		}
		after.Grant.Resource = address.Query().Get("resource")
		return back.await(ctx, address.Query().Get("state"), func() { show(args.URL) })
	}
	settings.NewTokenSource = func(_ context.Context, used *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		after.Client = client{ID: used.ClientID, TokenURL: used.Endpoint.TokenURL, AuthStyle: used.Endpoint.AuthStyle}
		if used.ClientID != a.Server.OAuth.ClientID {
			after.Client.Secret = used.ClientSecret
		}
		after.Grant.Scopes = used.Scopes
		after.Grant.take(token)
		return oauth2.StaticTokenSource(token), nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(settings)
	if err != nil {
		return err
	}
	if err := handler.Authorize(ctx, refusal.Request, refusal); err != nil {
		return a.explain(err)
	}
	after.Registration, after.Challenge = registrar.known, before.Challenge
	after.Registration.Port = back.port
	return a.update(ctx, func(r *record) error { *r = after; return nil })
}

// identify says who the client is: the config's, or else one to be registered.
func (a *Account) identify(redirect string) *auth.AuthorizationCodeHandlerConfig {
	settings, given := &auth.AuthorizationCodeHandlerConfig{RedirectURL: redirect}, a.Server.OAuth
	if given.ClientID == "" {
		settings.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "codemode", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return settings
	}
	settings.PreregisteredClient = &oauthex.ClientCredentials{ClientID: given.ClientID}
	if given.ClientSecret != "" {
		settings.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: given.ClientSecret}
	}
	return settings
}

// scopes keeps those granted before, and adds those that a call was refused for. The config overrides both.
func (a *Account) scopes(suggested []string, before record) []string {
	if a.Server.OAuth.Scopes != nil {
		return slices.Clone(a.Server.OAuth.Scopes)
	}
	all := slices.Concat(suggested, before.Grant.Scopes)
	challenges, _ := oauthex.ParseWWWAuthenticate(before.Challenge)
	for _, challenge := range challenges {
		all = append(all, strings.Fields(challenge.Params["scope"])...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// provoke asks without a token, for the refusal that says where to log in.
// For a server that guards only some of its tools, it makes one of the last challenge or of the config.
func (a *Account) provoke(ctx context.Context, lastChallenge []string) (response *http.Response, err error) {
	web := newClient()
	web.CheckRedirect = withinOrigin
	var request *http.Request
	for _, probe := range [][2]string{{http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"tools/list"}`}, {http.MethodGet, ""}} {
		if request, err = http.NewRequestWithContext(ctx, probe[0], a.Server.URL, strings.NewReader(probe[1])); err != nil {
			return nil, errors.Unwrap(err)
		}
		for name, value := range a.Server.Headers {
			request.Header.Set(name, string(value))
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		if response, err = web.Do(request); err != nil {
			return nil, fmt.Errorf("it could not be reached: %w", errors.Unwrap(err))
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
			return unauthorized(request, response.Header.Values(challengeHeader)), nil
		}
	}
	if given := a.Server.OAuth; lastChallenge == nil && given.ClientID == "" && given.Scopes == nil {
		return nil, errNotAsked
	}
	return unauthorized(request, lastChallenge), nil
}

func unauthorized(request *http.Request, challenge []string) *http.Response {
	header := http.Header{http.CanonicalHeaderKey(challengeHeader): challenge}
	return &http.Response{StatusCode: http.StatusUnauthorized, Header: header, Body: http.NoBody, Request: request}
}

// explain shortens an error of the SDK's, which may quote a whole page or the server's URL.
func (a *Account) explain(err error) error {
	text := err.Error()
	if address, _ := url.Parse(a.Server.URL); address != nil && address.RawQuery != "" {
		text = strings.ReplaceAll(text, address.RawQuery, "…")
	}
	if strings.Contains(text, "client registration methods") || strings.Contains(text, "register client") {
		return fmt.Errorf("%.300s; register a client with it by hand, and set oauth.clientId in its entry", text)
	}
	return fmt.Errorf("%.500s", text)
}
