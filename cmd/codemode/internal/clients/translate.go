package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"github.com/tidwall/gjson"

	"codemode/store/config"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A foreignEntry has codemode's own keys, and those that the clients add or write differently.
type foreignEntry struct {
	config.Server

	Env   map[string]*config.Text `json:"env"`
	OAuth jsontext.Value          `json:"oauth"`

	Transport     config.Transport `json:"transport"`
	EnvFile       string           `json:"envFile"`       // VS Code, Cursor
	Auth          jsontext.Value   `json:"auth"`          // Cursor
	ServerURL     string           `json:"serverUrl"`     // Windsurf
	DisabledTools config.Patterns  `json:"disabledTools"` // Windsurf

	// The rest are Codex's.
	EnvVars        jsontext.Value         `json:"env_vars"`
	BearerVariable string                 `json:"bearer_token_env_var"`
	HTTPHeaders    map[string]config.Text `json:"http_headers"`
	EnvHTTPHeaders map[string]string      `json:"env_http_headers"`
	OnlyTools      config.Patterns        `json:"enabled_tools"`
	ExceptTools    config.Patterns        `json:"disabled_tools"`
	ToolTimeout    float64                `json:"tool_timeout_sec"`
	Scopes         []string               `json:"scopes"`

	Others map[string]jsontext.Value `json:",embed"`
}

// A translation is the making of one Server.
type translation struct {
	Server
	machine Machine
	source  *Source
	from    foreignEntry
}

func (t *translation) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}

// block notes what cannot be carried over faithfully, and disables the entry.
func (t *translation) block(format string, args ...any) {
	t.note(format, args...)
	t.Entry.Disabled = true
}

func (m Machine) translate(source *Source, name string, entry gjson.Result) Server {
	t := &translation{Name: name, machine: m, source: source}
	if err := json.Unmarshal([]byte(entry.Raw), &t.from, rawjson.Lenient); err != nil {
		t.Skipped = rawjson.Explain(err).Error()
		return t.Server
	}
	from := &t.from
	t.Entry = from.Server
	t.Entry.Disabled, t.Entry.Enabled = from.Disabled || from.Enabled != nil && !*from.Enabled, nil
	t.Entry.Timeout = cmp.Or(from.Timeout, config.Millis(math.Ceil(from.ToolTimeout*1000)))
	from.URL = cmp.Or(from.URL, from.ServerURL)
	switch {
	case m.isCodemode(name, &from.Server):
		t.Skipped, t.isCodemode = "it is codemode itself", true
	case program(from.Command) == "mcp-metatool":
		t.Skipped = "codemode takes its place"
	case from.Command != "" && from.URL != "":
		t.Skipped = "it has both a command and a url"
	case from.Command != "":
		t.local()
	case from.URL != "":
		t.remote()
	default:
		t.Skipped = "it has neither a command nor a url"
	}
	t.restrictions()
	t.otherKeys()
	return t.Server
}

func (t *translation) local() {
	entry, client := &t.Entry, t.source.Client
	entry.Type, entry.Headers, entry.Args = "", nil, nil
	entry.Command, entry.Cwd = t.text(t.from.Command), t.folder()
	for _, arg := range t.from.Args {
		entry.Args = append(entry.Args, config.Text(t.text(string(arg))))
	}
	if client.inherits && entry.InheritEnv == nil {
		entry.InheritEnv = config.Inheritance{"*"}
	}
	for _, variable := range rawjson.View(t.from.EnvVars).Array() {
		entry.InheritEnv = append(entry.InheritEnv, config.Pattern(cmp.Or(variable.Get("name").Str, variable.Str)))
	}
	entry.Env = t.envFile()
	for _, name := range slices.Sorted(maps.Keys(t.from.Env)) {
		switch value := t.from.Env[name]; {
		case value == nil:
			t.block("it unsets the variable %s; make inheritEnv a list without it", name)
		case client == vsCode && strings.EqualFold(name, "PATH"):
			// VS Code adds to the PATH that it has.
			entry.Env["PATH"] = config.Text("${PATH}" + string(filepath.ListSeparator) + t.text(string(*value)))
		default:
			entry.Env[name] = config.Text(t.text(string(*value)))
		}
	}
}

// base is the folder that relative paths start from.
func (t *translation) base() string {
	switch {
	case t.source.project != "":
		return t.source.project
	case t.source.Client == vsCode:
		return t.machine.Home
	case t.source.Client == unknown && t.source.Path != "":
		return filepath.Dir(t.source.Path)
	}
	return t.machine.Project
}

// path resolves a path that the entry gives, in the config's syntax.
func (t *translation) path(original string) string {
	path := t.text(original)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(config.Literal(t.machine.Home), path[1:])
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "${") {
		return path
	}
	return filepath.Join(config.Literal(t.base()), path)
}

// folder returns where the program must run, since codemode may be started anywhere.
func (t *translation) folder() string {
	if t.from.Cwd != "" {
		return t.path(t.from.Cwd)
	}
	if t.source.project != "" {
		return config.Literal(t.base())
	}
	if HasRelativePath(&t.from.Server, t.base()) {
		t.note("it has a relative path, so it will run in %s", t.base())
		return config.Literal(t.base())
	}
	return ""
}

// envFile returns the variables in the entry's file of them.
func (t *translation) envFile() map[string]config.Text {
	env := map[string]config.Text{}
	if t.from.EnvFile == "" {
		return env
	}
	path := t.path(t.from.EnvFile)
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = config.Decode(data)
	}
	if err != nil {
		t.block("its envFile cannot be read (%v); put those variables in env", err)
		return env
	}
	// The parser would expand $NAME, which the editors leave alone. No variable can hold a NUL.
	variables, err := godotenv.Unmarshal(strings.ReplaceAll(string(data), "$", "\x00"))
	if err != nil {
		// The parser's error quotes the file, secrets and all.
		t.block("its envFile %s is malformed; put those variables in env", path)
		return env
	}
	for name, value := range variables {
		env[name] = config.Text(config.Literal(strings.ReplaceAll(value, "\x00", "$")))
	}
	t.note("the variables in %s are copied; later edits there have no effect", path)
	return env
}

func (t *translation) remote() {
	entry, from := &t.Entry, &t.from
	entry.URL, entry.Args, entry.Cwd, entry.Type = t.text(from.URL), nil, "", ""
	switch transport := cmp.Or(from.Type, from.Transport); ident.Fold(string(transport)) {
	case "sse":
		entry.Type = config.SSE
	case "http", "streamablehttp":
		// VS Code falls back from this type to SSE, as codemode does with none.
		if t.source.Client != vsCode {
			entry.Type = config.HTTP
		}
	case "", "stdio": // ToolHive may name the transport behind its proxy.
	default:
		t.Skipped = fmt.Sprintf("codemode has no %q transport", transport)
	}
	if !IsWebAddress(entry.URL) {
		t.Skipped = "its url is not http or https"
	}
	entry.Headers = map[string]config.Text{}
	for _, headers := range []map[string]config.Text{from.Headers, from.HTTPHeaders} {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			entry.Headers[name] = config.Text(t.text(string(headers[name])))
		}
	}
	for name, variable := range from.EnvHTTPHeaders {
		entry.Headers[name] = config.Text("${" + variable + "}")
	}
	if from.BearerVariable != "" {
		entry.Headers["Authorization"] = config.Text("Bearer ${" + from.BearerVariable + "}")
	}
	t.oauth()
}

// oauth reads settings that each client spells in its own way: clientId, client_id and CLIENT_ID.
func (t *translation) oauth() {
	oauth := &t.Entry.OAuth
	oauth.Scopes = t.from.Scopes
	for _, settings := range []jsontext.Value{t.from.OAuth, t.from.Auth} {
		for key, value := range rawjson.View(settings).ForEach {
			switch ident.Fold(key.Str) {
			case "clientid":
				oauth.ClientID = t.text(value.Str)
			case "clientsecret":
				oauth.ClientSecret = t.text(value.Str)
			case "callbackport":
				oauth.CallbackPort = uint16(value.Uint())
			case "scopes":
				oauth.Scopes = strings.Fields(strings.Join(texts(value), " "))
			default:
				t.note("not carried over: the login setting %q", cmp.Or(key.Str, "auth"))
			}
		}
	}
}

// restrictions deals with tools that the client forbids. codemode's lists only hide a tool, so they are not enough.
func (t *translation) restrictions() {
	only, except := t.from.OnlyTools, slices.Concat(t.from.DisabledTools, t.from.ExceptTools, t.machine.deniedTools(t.source, t.Name))
	switch {
	case only != nil:
		t.Entry.AllowedTools = slices.DeleteFunc(only, func(tool config.Pattern) bool { return slices.Contains(except, tool) })
	case len(except) > 0:
		t.Entry.HiddenTools = except
	default:
		return
	}
	t.block(`it forbids some tools, which scripts could still call; add "deny" rules for them to the policy`)
}

func (t *translation) otherKeys() {
	var dropped []string
	for _, key := range slices.Sorted(maps.Keys(t.from.Others)) {
		if slices.Contains([]string{"null", "false", "[]", "{}", `""`}, string(rawjson.Compact(t.from.Others[key]))) {
			continue
		}
		switch key {
		case "headersHelper", "http_headers_helper", "bearer_token":
			t.block("codemode has no %s; put the credentials in headers", key)
		case "sandbox", "sandboxEnabled":
			t.block("the editor runs it in a sandbox, and codemode would not")
		case "description", "name", "version", "gallery", "autoApprove", "alwaysAllow":
			// These change nothing about the server.
		default:
			dropped = append(dropped, key)
		}
	}
	if dropped != nil {
		t.note("not carried over: %s", strings.Join(dropped, ", "))
	}
}
