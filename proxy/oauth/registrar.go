package oauth

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A registration is an authorization server's answer to a request to register a client.
type registration struct {
	Endpoint string `json:"endpoint"`
	Answer   string `json:"answer"`
	// Port is the callback's at the last login. Some servers insist on the one that was registered.
	Port uint16 `json:"port"`
}

func (r registration) servesAt(endpoint string) bool {
	expiry := gjson.Get(r.Answer, "client_secret_expires_at").Int()
	return r.Endpoint == endpoint && (expiry == 0 || time.Now().Add(time.Hour).Unix() < expiry)
}

// A registrar answers the SDK's request to register with the last answer from the same endpoint,
// since the SDK would register a new client at every login.
type registrar struct {
	http.RoundTripper
	known     registration
	onSecrets func(...string)
}

func (r *registrar) RoundTrip(request *http.Request) (*http.Response, error) {
	// A request for a token is a form.
	if request.Method != http.MethodPost || request.Header.Get("Content-Type") != "application/json" {
		return r.RoundTripper.RoundTrip(request)
	}
	defer request.Body.Close()
	if endpoint := request.URL.String(); !r.known.servesAt(endpoint) {
		response, err := r.RoundTripper.RoundTrip(request)
		if err != nil || response.StatusCode >= http.StatusMultipleChoices {
			return response, err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
		if err != nil {
			return nil, err
		}
		r.known = registration{Endpoint: endpoint, Answer: string(answer)}
	}
	r.onSecrets(gjson.Get(r.known.Answer, "client_secret").Str, gjson.Get(r.known.Answer, "registration_access_token").Str)
	return &http.Response{StatusCode: http.StatusCreated, Body: io.NopCloser(strings.NewReader(r.known.Answer)), Request: request}, nil
}
