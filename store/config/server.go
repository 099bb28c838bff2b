package config

import (
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A Server is one entry of mcpServers, with its variables expanded.
type Server struct {
	Name string `json:"-"`
	// Problem says why the entry cannot be used. It disables this server alone.
	Problem error `json:"-"`

	Command    string          `json:"command"`
	Args       []Text          `json:"args"`
	Env        map[string]Text `json:"env"`
	Cwd        string          `json:"cwd"`
	InheritEnv Inheritance     `json:"inheritEnv"`

	URL string `json:"url"`
	// Type is one of the transports, or empty to try what the entry allows.
	Type    Transport       `json:"type"`
	Headers map[string]Text `json:"headers"`
	OAuth   OAuth           `json:"oauth"`

	Exposure
	Lifecycle string `json:"lifecycle"`
	Disabled  bool   `json:"disabled"`
	// Enabled is how some clients say the opposite.
	Enabled *bool  `json:"enabled"`
	Timeout Millis `json:"timeoutMs"`
	// ReadOnly names tools that are reads although they do not say so.
	ReadOnly Patterns `json:"readOnly"`
}

// A Transport is a way to reach a server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// OAuth adjusts how codemode logs in to a server. Most need none of it.
type OAuth struct {
	// Scopes are asked for in place of those that the server suggests.
	Scopes []string `json:"scopes"`
	// CallbackPort fixes the port of the redirect URL.
	CallbackPort uint16 `json:"callbackPort"`
	// ClientID names a client that was registered beforehand, or is the URL of a client's metadata document.
	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret"`
}

const keepAlive = "keep-alive"

// KeepsAlive reports whether the server is never stopped for being idle.
func (s *Server) KeepsAlive() bool { return s.Lifecycle == keepAlive }

// HasAuthorization reports whether the entry gives its own credentials, in a header or in the URL.
func (s *Server) HasAuthorization() bool {
	for name := range s.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	address, err := url.Parse(s.URL)
	return err == nil && address.User != nil
}

// Text is a string that may be written as a number or a boolean, as people do in env and args.
type Text string

// UnmarshalJSON keeps a number's own digits.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '0', 't', 'f':
		*t = Text(data)
		return nil
	default:
		return json.Unmarshal(data, (*string)(t))
	}
}

// Fingerprint identifies the server that an entry reaches, without revealing its secrets.
func (s *Server) Fingerprint() string {
	text, _ := json.Marshal([]any{s.Name, s.Command, s.Args, s.Env, s.Cwd, s.InheritEnv, s.URL, s.Headers}, json.Deterministic(true), rawjson.Lenient)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (s *Server) validate() error {
	switch {
	case s.Name == "saved":
		return errors.New(`the name "saved" belongs to the saved tools; rename this server`)
	case (s.Command == "") == (s.URL == ""):
		return errors.New(`it must have either a "command" or a "url"`)
	case s.Timeout < 0:
		return fmt.Errorf("timeoutMs is %d; it must not be negative", s.Timeout)
	case s.AllowedTools != nil && s.HiddenTools != nil:
		return errors.New("it has both allowedTools and hiddenTools; keep one")
	case s.Lifecycle != "" && s.Lifecycle != keepAlive:
		return fmt.Errorf("lifecycle is %q; it must be %q, or left out", s.Lifecycle, keepAlive)
	}
	return s.validateTransport()
}

func (s *Server) validateTransport() error {
	if ident.Fold(string(s.Type)) == "streamablehttp" {
		s.Type = HTTP
	}
	if s.URL == "" {
		if s.Type != "" && s.Type != Stdio {
			return fmt.Errorf(`type is %q; with a "command" it must be "stdio"`, s.Type)
		}
		return nil
	}
	if s.Type != "" && s.Type != HTTP && s.Type != SSE {
		return fmt.Errorf(`type is %q; with a "url" it must be "http" or "sse"`, s.Type)
	}
	if address, err := url.Parse(s.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("the url must be a whole address that begins with https:// or http://")
	}
	return nil
}
