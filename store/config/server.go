package config

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"codemode/typesgen/rawjson"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

	Disabled bool   `json:"disabled"`
	Timeout  Millis `json:"timeoutMs"`
	// ReadOnly names tools that are reads although they do not say so.
	ReadOnly Patterns `json:"readOnly"`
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
	text, _ := json.Marshal([]any{s.Name, s.Command, s.Args, s.Env, s.Cwd, s.InheritEnv}, json.Deterministic(true), rawjson.Lenient)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (s *Server) validate() error {
	switch {
	case s.Name == "saved":
		return errors.New(`the name "saved" belongs to the saved tools; rename this server`)
	case s.Command == "":
		return errors.New(`it has no "command"`)
	case s.Timeout < 0:
		return fmt.Errorf("timeoutMs is %d; it must not be negative", s.Timeout)
	}
	return nil
}
