package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// Load reads a config file. A fault in one server's entry is that server's Problem; any other is the error.
func Load(path string, lookup Lookup) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config, err := Parse(data, lookup)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Decode turns a file's bytes into text. A byte order mark chooses the encoding, which is otherwise UTF-8.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Standardize turns a file that people edit into standard JSON, with every line in its place.
// Comments, trailing commas and a byte order mark are allowed, and a blank file is {}.
func Standardize(data []byte) (jsontext.Value, error) {
	tree, err := parseTree(data)
	if err != nil {
		return nil, err
	}
	tree.Standardize()
	return tree.Pack(), nil
}

func parseTree(data []byte) (hujson.Value, error) {
	text, err := Decode(data)
	if err != nil {
		return hujson.Value{}, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}")
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		// A last comment needs its newline.
		text = append(text, '\n')
	}
	tree, err := hujson.Parse(text)
	if err != nil {
		return tree, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return tree, nil
}

// file is the top level of servers.json.
type file struct {
	*Config    `json:",embed"`
	MCPServers map[string]jsontext.Value `json:"mcpServers"`
	// VSCodeServers is the same list under VS Code's key.
	VSCodeServers map[string]jsontext.Value `json:"servers"`
}

// Parse reads the bytes of a config file.
func Parse(data []byte, lookup Lookup) (*Config, error) {
	text, err := Standardize(data)
	if err != nil {
		return nil, err
	}
	f := file{Config: Default()}
	if err := decode(text, &f); err != nil {
		return nil, err
	}
	lookup = f.secrets.recording(lookup)
	entries := map[string]jsontext.Value{}
	maps.Copy(entries, f.VSCodeServers)
	for name, entry := range f.MCPServers {
		if entries[name] != nil {
			return nil, fmt.Errorf(`the server %q is under both "mcpServers" and "servers"`, name)
		}
		entries[name] = entry
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		server := Server{Name: name}
		server.Problem = server.read(entries[name], lookup)
		f.Servers = append(f.Servers, server)
	}
	return f.Config, f.validate()
}

func (s *Server) read(entry jsontext.Value, lookup Lookup) error {
	tree, err := hujson.Parse(entry)
	if err != nil {
		return err
	}
	// An entry is decoded even with a variable missing, so that "disabled" still holds.
	unset := expandStrings(&tree, lookup)
	if err := decode(tree.Pack(), s); err != nil {
		return errors.Join(unset, err)
	}
	if unset != nil {
		return unset
	}
	return s.validate()
}

// decode fills a struct. Other clients' keys pass, but a near miss of one of ours does not.
func decode(text jsontext.Value, into any) error {
	if err := json.Unmarshal(text, into); err != nil {
		return rawjson.Explain(err)
	}
	return checkKeys(text, reflect.TypeOf(into))
}

// checkKeys looks for misspelt keys in text, which decodes into t.
func checkKeys(text jsontext.Value, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var members map[string]jsontext.Value
	if t.Kind() != reflect.Struct || json.Unmarshal(text, &members) != nil {
		return nil
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			fields[key] = field.Type
		}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if field, ours := fields[key]; ours {
			if err := checkKeys(members[key], field); err != nil {
				return err
			}
		} else if meant, near := ident.NearMiss(key, slices.Sorted(maps.Keys(fields))); near {
			return fmt.Errorf("unknown key %q; did you mean %q?", key, meant)
		}
	}
	return nil
}
