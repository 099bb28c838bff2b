package config

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"codemode/typesgen/rawjson"
)

// A Document is a config file being edited. All that an edit does not touch stays as it was, comments included.
type Document struct {
	tree hujson.Value
	root *hujson.Object
	crlf bool
}

// ParseDocument reads a config file for editing. No bytes are an empty config.
func ParseDocument(data []byte) (*Document, error) {
	tree, err := parseTree(data)
	if err != nil {
		return nil, err
	}
	root, ok := tree.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("the config must be an object")
	}
	return &Document{tree: tree, root: root, crlf: bytes.Contains(data, []byte("\r\n"))}, nil
}

// Bytes returns the file.
func (d *Document) Bytes() []byte { return d.tree.Pack() }

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// lists returns the objects that hold servers.
func (d *Document) lists() (lists []*hujson.Object) {
	for _, member := range d.root.Members {
		if list, ok := member.Value.Value.(*hujson.Object); ok && (nameOf(member) == "mcpServers" || nameOf(member) == "servers") {
			lists = append(lists, list)
		}
	}
	return lists
}

// Servers returns each entry as standard JSON, with its variables not expanded.
func (d *Document) Servers() map[string]jsontext.Value {
	servers := map[string]jsontext.Value{}
	for _, list := range d.lists() {
		for _, member := range list.Members {
			entry := member.Value.Clone()
			entry.Minimize()
			servers[nameOf(member)] = entry.Pack()
		}
	}
	return servers
}

// AddServer appends an entry. It never replaces one.
func (d *Document) AddServer(name string, entry jsontext.Value) error {
	if d.Servers()[name] != nil {
		return fmt.Errorf("a server named %q is already configured", name)
	}
	if len(d.lists()) == 0 {
		if err := d.appendTo(d.root, "mcpServers", jsontext.Value("{}"), 1); err != nil {
			return err
		}
	}
	return d.appendTo(d.lists()[0], name, entry, 2)
}

func (d *Document) appendTo(object *hujson.Object, name string, value jsontext.Value, depth int) error {
	const step = "  "
	indent := strings.Repeat(step, depth)
	lines := func(text string) []byte {
		if d.crlf {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return []byte(text)
	}
	value = value.Clone()
	if err := value.Indent(jsontext.WithIndentPrefix(indent), jsontext.WithIndent(step)); err != nil {
		return err
	}
	parsed, err := hujson.Parse(lines(string(value)))
	if err != nil {
		return err
	}
	parsed.BeforeExtra = hujson.Extra(" ")
	// Comments before the closing brace belong to what came before, so they go ahead of the new member.
	key := hujson.Value{BeforeExtra: slices.Concat(bytes.TrimRight(object.AfterExtra, " \t\r\n"), lines("\n"+indent)), Value: hujson.Literal(rawjson.Quote(name))}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: parsed})
	object.AfterExtra = lines("\n" + indent[len(step):])
	return nil
}

// RemoveServer drops an entry, and reports whether there was one. Comments around it stay.
func (d *Document) RemoveServer(name string) bool {
	for _, list := range d.lists() {
		at := slices.IndexFunc(list.Members, func(member hujson.ObjectMember) bool { return nameOf(member) == name })
		if at < 0 {
			continue
		}
		following := &list.AfterExtra
		if at+1 < len(list.Members) {
			following = &list.Members[at+1].Name.BeforeExtra
		}
		if comments := bytes.TrimRight(list.Members[at].Name.BeforeExtra, " \t"); len(bytes.TrimSpace(comments)) > 0 {
			*following = slices.Concat(comments, bytes.TrimLeft(*following, "\r\n"))
		}
		list.Members = slices.Delete(list.Members, at, at+1)
		return true
	}
	return false
}

// ReadDocument reads a config file for editing, whatever is wrong with its settings. No file is an empty one.
func ReadDocument(path string) (*Document, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	document, err := ParseDocument(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return document, nil
}

// Literal escapes text so that it holds no variable.
func Literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }
