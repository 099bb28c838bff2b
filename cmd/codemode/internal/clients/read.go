package clients

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"codemode/store/config"
)

// Read takes the servers from a file that the user has named. The path is absolute, or empty for standard input.
// It tells the client by the path, or else by the content.
func (m Machine) Read(path string, data []byte) ([]Source, error) {
	sources := slices.DeleteFunc(m.places(), func(s Source) bool { return s.Path != path })
	if len(sources) == 0 {
		sources = []Source{m.recognize(path, data)}
	}
	for i := range sources {
		if err := m.read(&sources[i], data); err != nil {
			return nil, err
		}
	}
	if sources = slices.DeleteFunc(sources, func(s Source) bool { return len(s.Servers) == 0 }); len(sources) == 0 {
		return nil, errors.New(`it has no servers under "mcpServers", "servers" or [mcp_servers]`)
	}
	return sources, nil
}

func (m Machine) recognize(path string, data []byte) Source {
	source := Source{Client: unknown, Path: path}
	// With no project and no home, the places are the endings by which such files are known anywhere.
	for _, place := range (Machine{OS: m.OS, Getenv: func(string) string { return "" }, Project: "."}).places() {
		if root, found := strings.CutSuffix(path, string(filepath.Separator)+place.Path); found && !place.local {
			source.Client = place.Client
			if place.Client != metatool && place.Client != windsurf && place.Client != claudeDesktop && root != m.Home {
				source.project = root
			}
		}
	}
	text, _ := config.Decode(data)
	switch _, notJSON := config.Standardize(data); {
	case filepath.Ext(path) == ".toml", notJSON != nil && bytes.Contains(text, []byte("mcp_servers")):
		source.Client = codex
	case filepath.Base(path) == "claude_desktop_config.json":
		source.Client = claudeDesktop
	}
	return source
}

// read fills in a source's servers from the bytes of its file.
func (m Machine) read(source *Source, data []byte) error {
	file, err := parse(data, source.Client == codex)
	if err != nil {
		return err
	}
	if source.local {
		file = claudeProject(file, source.project)
	}
	off := m.switchedOff(source)
	for _, key := range []string{"mcpServers", "servers", "mcp.servers", `mcp\.servers`, "mcp_servers"} {
		list := file.Get(key)
		// An editor's settings hold much else.
		if !list.IsObject() || filepath.Base(source.Path) == "settings.json" && key == "servers" {
			continue
		}
		for name, entry := range list.ForEach {
			server := m.translate(source, name.Str, entry)
			server.Entry.Disabled = server.Entry.Disabled || slices.Contains(off, name.Str)
			// Of two members with one name, JSON parsers keep the last.
			source.Servers = append(slices.DeleteFunc(source.Servers, func(s Server) bool { return s.Name == name.Str }), server)
		}
	}
	return nil
}

func parse(data []byte, isTOML bool) (gjson.Result, error) {
	if !isTOML {
		text, err := config.Standardize(data)
		return gjson.ParseBytes(text), err
	}
	text, err := config.Decode(data)
	if err != nil {
		return gjson.Result{}, err
	}
	var file struct {
		Servers any `json:"mcp_servers" toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(text, &file); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			err = fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
		return gjson.Result{}, err
	}
	text, err = json.Marshal(file, json.Deterministic(true))
	return gjson.ParseBytes(text), err
}

func texts(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}
