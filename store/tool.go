package store

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"codemode/store/config"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A Tool is a saved tool, as its file has it.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Code        string         `json:"code"`
	Language    string         `json:"language"`
}

// longestName is what model APIs accept.
const longestName = 64

// IsNameCharacter reports whether model APIs accept r in a tool's name.
func IsNameCharacter(r rune) bool {
	return r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// CheckName refuses a name that a client could not list, or that is unsafe as a file name.
func CheckName(name string) error {
	illegal := func(r rune) bool { return !IsNameCharacter(r) }
	switch {
	case name == "" || len(name) > longestName || strings.ContainsFunc(name, illegal) || !filepath.IsLocal(name):
		return fmt.Errorf("%q cannot name a tool: use 1 to %d letters, digits, _ and -", name, longestName)
	case strings.Contains(name, "__"):
		return fmt.Errorf("%q cannot name a tool: __ marks an upstream's tools", name)
	}
	return nil
}

// Encode returns the text of the tool's file.
func (t *Tool) Encode() ([]byte, error) {
	text, err := json.Marshal(t, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

func readTool(path, name string) (*Tool, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tool, err := parseTool(data, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tool, nil
}

// parseTool reads the file of the named tool, and fills in what an author may leave out.
func parseTool(data []byte, name string) (*Tool, error) {
	tool := &Tool{Name: name}
	text, err := config.Standardize(data)
	if err == nil {
		err = rawjson.Explain(json.Unmarshal(text, tool))
	}
	if other := rawjson.View(text).Get("input_schema"); len(tool.InputSchema) == 0 && other.IsObject() {
		tool.InputSchema = jsontext.Value(other.Raw)
	}
	if err == nil && tool.Language == "" {
		err = checkLanguageKey(text)
	}
	if err == nil {
		err = tool.complete(name)
	}
	if err != nil {
		return nil, err
	}
	return tool, nil
}

// checkLanguageKey looks for a misspelt "language", without which a tool would get another dialect's results.
func checkLanguageKey(text jsontext.Value) error {
	for key := range rawjson.View(text).ForEach {
		if meant, near := ident.NearMiss(key.Str, []string{"language"}); near && key.Str != meant {
			return fmt.Errorf("unknown key %q; did you mean %q?", key.Str, meant)
		}
	}
	return nil
}

func (t *Tool) complete(fileName string) error {
	// mcp-metatool wrote no language.
	t.Language = cmp.Or(t.Language, "metatool")
	if t.InputSchema.Kind() != '{' {
		if len(t.InputSchema) > 0 && t.InputSchema.Kind() != 'n' {
			return errors.New(`"inputSchema" must be an object`)
		}
		t.InputSchema = jsontext.Value(`{"type":"object"}`)
	}
	switch {
	case t.Name != fileName:
		return fmt.Errorf("it holds the tool %q, so it must be called %[1]s.json", t.Name)
	case t.Code == "":
		return errors.New(`it has no "code"`)
	}
	return errors.Join(CheckName(t.Name), t.InputSchema.Compact())
}
