package config

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codemode/typesgen/ident"
)

// shortestSecret keeps values such as "true" from being masked wherever they appear.
const shortestSecret = 8

var secretWords = []string{"token", "key", "secret", "password", "passwd", "authorization", "credential", "credentials", "cookie"}

// EndsLikeSecret holds for API_KEY and apitoken, but not for KEYBOARD, KEY_FILE or TOKEN_LIMIT.
func EndsLikeSecret(name string) bool {
	folded := ident.Fold(name)
	return slices.ContainsFunc(secretWords, func(secret string) bool { return strings.HasSuffix(folded, secret) })
}

// isSecretName reports whether any word of the name ends like a secret's.
func isSecretName(name string) bool { return slices.ContainsFunc(ident.Words(name), EndsLikeSecret) }

// secrets gathers the values that must never be shown.
type secrets []string

// named adds a value that is a secret by its name, and any secret written inside it.
func (s *secrets) named(name, value string) {
	if isSecretName(name) && len(value) >= shortestSecret {
		*s = append(*s, value)
		// "Bearer abc" gives abc too.
		if _, credential, found := strings.Cut(value, " "); found && len(credential) >= shortestSecret {
			*s = append(*s, credential)
		}
	}
	s.within(value)
}

var embedded = sync.OnceValues(func() (password, setting *regexp.Regexp) {
	return regexp.MustCompile(`://[^/:@\s]*:([^/\s]+)@`), regexp.MustCompile(`([\w-]+)(?:=["']?|: +["']?|["'] *: *["'])((?:Bearer |Basic )?[^\s&;"']+)`)
})

// within adds a URL's password, and the secrets among settings such as --api-key=… or ?token=….
func (s *secrets) within(text string) {
	if !strings.ContainsAny(text, "=:") {
		return
	}
	password, setting := embedded()
	for _, match := range password.FindAllStringSubmatch(text, -1) {
		if len(match[1]) < shortestSecret {
			// A short password may be a common word, so it is masked only in its place.
			*s = append(*s, ":"+match[1]+"@")
		} else if decoded, err := url.PathUnescape(match[1]); err == nil {
			*s = append(*s, match[1], decoded)
		} else {
			*s = append(*s, match[1])
		}
	}
	for _, match := range setting.FindAllStringSubmatch(text, -1) {
		s.named(match[1], match[2])
	}
}

// recording returns a lookup that also notes each secret that it is asked for.
func (s *secrets) recording(lookup Lookup) Lookup {
	return func(name string) (string, bool) {
		value, set := lookup(name)
		s.named(name, value)
		return value, set
	}
}

func (s *secrets) addServer(server *Server) {
	for _, values := range []map[string]Text{server.Env, server.Headers} {
		for name, value := range values {
			s.named(name, string(value))
		}
	}
	previous := ""
	for _, arg := range server.Args {
		if strings.HasPrefix(string(arg), "-") {
			previous = ""
		}
		s.named(previous, string(arg))
		if previous = ""; strings.HasPrefix(string(arg), "-") && !strings.Contains(string(arg), "=") {
			previous = string(arg)
		}
	}
	s.within(server.URL)
	s.named("secret", server.OAuth.ClientSecret)
}

// Secrets returns the values that must never be shown: the config's own, and those that its servers inherit from environ.
func (c *Config) Secrets(environ []string) []string {
	found := slices.Clone(c.secrets)
	for _, server := range c.Servers {
		found.addServer(&server)
	}
	for _, token := range c.HTTP.Tokens {
		found.named("token", token.Token)
	}
	for _, address := range append([]string{c.Database}, c.Registries...) {
		found.within(address)
	}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if basicEnvironment.Match(strings.ToUpper(name)) || slices.ContainsFunc(c.Servers, func(s Server) bool { return Patterns(s.InheritEnv).Match(name) }) {
			found.named(name, value)
		}
	}
	return found
}
