package config

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"maps"
	"slices"
	"strings"
)

// basicEnvironment is what any program needs to run, and holds nobody's credentials.
var basicEnvironment = Patterns{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TZ", "LANG", "LANGUAGE", "LC_*", "TMPDIR", "TEMP", "TMP",
	"XDG_*", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
	"NODE_PATH", "NVM_DIR", "NVM_BIN", "VOLTA_HOME", "PNPM_HOME", "BUN_INSTALL", "DENO_DIR", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR",
	"NPM_CONFIG_PREFIX", "NPM_CONFIG_CACHE", "PYENV_ROOT", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_CACHE_DIR", "UV_PYTHON",
	"GOROOT", "GOPATH", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME", "DOTNET_ROOT", "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG",
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH",
	"APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES*", "PROCESSOR_ARCHITECTURE",
}

// Inheritance names the variables that a child gets beyond the basic ones. JSON true is all of them.
type Inheritance Patterns

// UnmarshalJSON reads a boolean or a list of names.
func (i *Inheritance) UnmarshalJSON(data []byte) error {
	var all bool
	if json.Unmarshal(data, &all) == nil {
		if all {
			*i = Inheritance{"*"}
		}
		return nil
	}
	if json.Unmarshal(data, (*Patterns)(i)) != nil {
		return errors.New("want true or a list of names")
	}
	return nil
}

// Environ returns the child's environment, given ours. A later entry overrides an earlier one.
func (s *Server) Environ(ours []string) []string {
	environ := []string{}
	for _, entry := range ours {
		name, _, _ := strings.Cut(entry, "=")
		if basicEnvironment.Match(strings.ToUpper(name)) || Patterns(s.InheritEnv).Match(name) {
			environ = append(environ, entry)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		environ = append(environ, name+"="+string(s.Env[name]))
	}
	return environ
}

// Path returns the child's PATH, given ours.
func (s *Server) Path(ours string) string { return cmp.Or(string(s.Env["PATH"]), ours) }
