package oauth

import (
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2/clientcredentials"
)

const challengeHeader = "WWW-Authenticate"

// newClient returns a client for the occasional request to an authorization server.
func newClient() *http.Client {
	return &http.Client{
		Timeout:   20 * time.Second,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			// Only metadata is fetched with GET. Any other request holds a secret.
			first := via[0]
			if len(via) > 5 || first.Method != http.MethodGet && (next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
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
