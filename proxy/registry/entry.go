package registry

import (
	"encoding/json/v2"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// An Entry is what a registry says of one server. Only its Name has been checked: the rest is a stranger's text.
type Entry struct {
	Name        string    `json:"name"`
	Title       string    `json:"title,omitempty"`
	Description string    `json:"description,omitempty"`
	Version     string    `json:"version,omitempty"`
	Packages    []Package `json:"packages,omitempty"`
	Remotes     []Remote  `json:"remotes,omitempty"`
	// Keywords are the tags and tool names that ToolHive adds.
	Keywords []string `json:"searchKeywords,omitempty"`
}

// A Package is a way to run a server locally.
type Package struct {
	Kind       string `json:"registryType"`
	BaseURL    string `json:"registryBaseUrl,omitempty"`
	Identifier string `json:"identifier"`
	Version    string `json:"version,omitempty"`
	Transport  struct {
		Type string `json:"type"`
	} `json:"transport"`
	RuntimeArguments []Input `json:"runtimeArguments,omitempty"`
	PackageArguments []Input `json:"packageArguments,omitempty"`
	Environment      []Input `json:"environmentVariables,omitempty"`
}

// A Remote is a hosted server.
type Remote struct {
	Type      string           `json:"type"`
	URL       string           `json:"url"`
	Headers   []Input          `json:"headers,omitempty"`
	Variables map[string]Input `json:"variables,omitempty"`
}

// An Input is an argument, an environment variable, a header, or a {variable} in the Value of one of those.
type Input struct {
	// Type is "named" or "positional" for an argument.
	Type        string      `json:"type,omitempty"`
	Name        string      `json:"name,omitempty"`
	Description string      `json:"description,omitempty"`
	Format      string      `json:"format,omitempty"`
	Value       config.Text `json:"value,omitempty"`
	Default     config.Text `json:"default,omitempty"`
	ValueHint   string      `json:"valueHint,omitempty"`
	// Required is nil when the publisher did not say.
	Required  *bool            `json:"isRequired,omitempty"`
	Secret    bool             `json:"isSecret,omitzero"`
	Variables map[string]Input `json:"variables,omitempty"`
}

// ShortName returns the last segment of the name.
func (e *Entry) ShortName() string { return e.Name[strings.LastIndexByte(e.Name, '/')+1:] }

// Publisher returns the last label of the namespace: "octo" for io.github.octo/notes.
func (e *Entry) Publisher() string {
	namespace := strings.TrimSuffix(strings.TrimSuffix(e.Name, e.ShortName()), "/")
	return namespace[strings.LastIndexAny(namespace, "./")+1:]
}

var validName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*$`)
})

const (
	longestName = 200

	officialMeta = `_meta.io\.modelcontextprotocol\.registry/official`
	toolHiveMeta = `_meta.io\.modelcontextprotocol\.registry/publisher-provided.io\.github\.stacklok`
)

// parseEntry reads one item of a list, with or without the API's wrapper.
// It is not ok if the item is malformed, deleted or superseded.
func parseEntry(item gjson.Result) (entry Entry, ok bool) {
	server := item.Get("server")
	if !server.IsObject() {
		server = item
	}
	official := item.Get(officialMeta)
	if official.Get("isLatest").Type == gjson.False || official.Get("status").Str == "deleted" || server.Get("status").Str == "deleted" {
		return entry, false
	}
	// Early entries spell their keys in snake case.
	if json.Unmarshal([]byte(server.Raw), &entry, rawjson.Lenient, json.MatchCaseInsensitiveNames(true)) != nil {
		return entry, false
	}
	for _, extra := range server.Get(toolHiveMeta).ForEach {
		for _, word := range append(extra.Get("tags").Array(), extra.Get("tools").Array()...) {
			entry.Keywords = append(entry.Keywords, strings.Clone(word.Str))
		}
	}
	return entry, len(entry.Name) <= longestName && validName().MatchString(entry.Name)
}

// older reports whether a is a lower version than b. A version that is not semantic is lower than any that is.
func older(a, b string) bool {
	return semver.Compare("v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v")) < 0
}
