package config

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"codemode/typesgen/rawjson"
)

// Load reads a config file. A fault in one server's entry is that server's Problem; any other is the error.
func Load(path string, lookup Lookup) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tree, err := parseTree(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	tree.Standardize()
	l := &loader{path: path, tree: tree, text: tree.Pack(), config: Default()}
	l.lookup = l.config.secrets.recording(lookup)
	if err := l.load(); err != nil {
		return nil, err
	}
	return l.config, nil
}

// A loader reads one file. Its tree and text keep every line where it was, for the sake of errors.
type loader struct {
	path   string
	tree   hujson.Value
	text   []byte
	lookup Lookup
	config *Config
}

// file is the top level of servers.json.
type file struct {
	*Config
	MCPServers map[string]jsontext.Value `json:"mcpServers"`
	// VSCodeServers is the same list under VS Code's key.
	VSCodeServers map[string]jsontext.Value `json:"servers"`
}

func (l *loader) load() error {
	c := l.config
	f := file{Config: c}
	if err := l.decode("", l.text, &f); err != nil {
		return err
	}
	c.Ignored = append(c.Ignored, foreignKeys[file](l.text)...)
	for list, entries := range map[jsontext.Pointer]map[string]jsontext.Value{"/mcpServers": f.MCPServers, "/servers": f.VSCodeServers} {
		for name := range entries {
			if f.MCPServers[name] != nil && f.VSCodeServers[name] != nil {
				return l.at(list.AppendToken(name), fmt.Errorf(`the server %q is under both "mcpServers" and "servers"`, name))
			}
			for _, key := range foreignKeys[Server](entries[name]) {
				c.Ignored = append(c.Ignored, name+"."+key)
			}
			c.Servers = append(c.Servers, l.server(name, list.AppendToken(name)))
		}
	}
	slices.Sort(c.Ignored)
	slices.SortFunc(c.Servers, func(a, b Server) int { return cmp.Compare(a.Name, b.Name) })

	// Only a command that serves HTTP needs its variables to be set.
	if c.HTTP.Problem = l.decodeExpanded("/http", &c.HTTP); c.HTTP.Problem == nil {
		c.HTTP.Problem = l.at("/http", c.HTTP.validate())
	}
	if err := errors.Join(l.decodeExpanded("/database", &c.Database), l.decodeExpanded("/search", &c.Search), l.decodeExpanded("/registries", &c.Registries)); err != nil {
		return err
	}
	c.Search.Model = l.resolve(c.Search.Model)
	for i, registry := range c.Registries {
		if !strings.Contains(registry, "://") {
			c.Registries[i] = l.resolve(registry)
		}
	}
	return l.at(c.validate())
}

func (l *loader) server(name string, at jsontext.Pointer) Server {
	var s Server
	problem := l.decodeExpanded(at, &s)
	if s.Name, s.Problem = name, problem; problem == nil {
		s.Problem = l.at(at, s.validate())
	}
	s.Disabled = s.Disabled || s.Enabled != nil && !*s.Enabled
	s.Command, s.Cwd = l.untilde(s.Command), l.resolve(s.Cwd)
	for i, arg := range s.Args {
		s.Args[i] = Text(l.untilde(string(arg)))
	}
	for key, value := range s.Env {
		s.Env[key] = Text(l.untilde(string(value)))
	}
	return s
}

// untilde does what a shell does with a leading ~.
func (l *loader) untilde(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

// resolve takes a relative path from the config's folder, since a client starts codemode in any.
func (l *loader) resolve(path string) string {
	if path = l.untilde(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(l.path), path)
}

// decodeExpanded decodes a part of the file, if it is there, with its variables expanded.
// It does so even when one is not set, so that "disabled" still holds.
func (l *loader) decodeExpanded(at jsontext.Pointer, into any) error {
	found := l.tree.Find(string(at))
	if found == nil {
		return nil
	}
	part := found.Clone()
	unset := expandStrings(&part, l.lookup)
	return cmp.Or(l.decode(at, part.Pack(), into), l.at(at, unset))
}

// decode fills into from text, which is the part of the file at a pointer.
func (l *loader) decode(at jsontext.Pointer, text jsontext.Value, into any) error {
	err := json.Unmarshal(text, into)
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return l.at(at+mismatch.JSONPointer, rawjson.Explain(err))
	}
	if malformed, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return l.at(at+malformed.JSONPointer, fmt.Errorf("%w at %q", malformed.Err, malformed.JSONPointer.LastToken()))
	}
	if err != nil {
		return l.at(at, err)
	}
	inner, err := checkKeys(text, reflect.TypeOf(into))
	return l.at(at+inner, err)
}

// at puts the file's name and the line of a value before an error. It keeps nil.
func (l *loader) at(pointer jsontext.Pointer, err error) error {
	if err == nil {
		return nil
	}
	value := l.tree.Find(string(pointer))
	if value == nil || pointer == "" {
		return fmt.Errorf("%s: %w", l.path, err)
	}
	return fmt.Errorf("%s: line %d: %w", l.path, 1+strings.Count(string(l.text[:value.StartOffset]), "\n"), err)
}
