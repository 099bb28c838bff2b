package oauth

import (
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2/clientcredentials"
)

const (
	challengeHeader = "WWW-Authenticate"
	mostRedirects   = 5
)

// newClient returns a client for the occasional request to an authorization server.
func newClient() *http.Client {
	return &http.Client{
		Timeout:   20 * time.Second,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			// Only metadata is fetched with GET. Any other request holds a secret.
			if via[0].Method == http.MethodGet && len(via) <= mostRedirects {
				return nil
			}
			return withinOrigin(next, via)
		},
	}
}

func withinOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; len(via) > mostRedirects || next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		return http.ErrUseLastResponse
	}
	return nil
}

// refreshRequest goes by way of clientcredentials, since oauth2.Config cannot send the resource that MCP requires.
func (a *Account) refreshRequest(r *record) *clientcredentials.Config {
	secret := r.Client.Secret
	if r.Client.ID == a.Server.OAuth.ClientID {
		secret = a.Server.OAuth.ClientSecret
	}
	return &clientcredentials.Config{
		ClientID: r.Client.ID, ClientSecret: secret, TokenURL: r.Client.TokenURL, AuthStyle: r.Client.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {r.Grant.Refresh}, "resource": {r.Grant.Resource}},
	}
}
