// Package catalog holds what a server says of its tools.
package catalog

import (
	"encoding/json/jsontext"

	"github.com/tidwall/gjson"

	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A Catalog is one server's tools at one time. It never changes.
type Catalog struct {
	// Instructions is the server's own advice to a model.
	Instructions string
	Tools        []*Tool

	names  []string
	byName map[string]*Tool
	index  ident.Index
}

// A Tool is one entry of tools/list.
type Tool struct {
	Name, Description string
	// Input and Output are JSON Schemas. Output is nil when none is declared.
	Input, Output jsontext.Value
	// ReadOnly is the tool's own readOnlyHint.
	ReadOnly bool
	// Raw is the whole entry.
	Raw jsontext.Value
}

// New makes a catalogue. Of two tools with one name, the first counts.
func New(instructions string, tools []*Tool) *Catalog {
	c := &Catalog{Instructions: instructions, byName: make(map[string]*Tool, len(tools))}
	for _, tool := range tools {
		if c.byName[tool.Name] == nil {
			c.byName[tool.Name] = tool
			c.Tools, c.names = append(c.Tools, tool), append(c.names, tool.Name)
		}
	}
	c.index = ident.NewIndex(c.Names())
	return c
}

// Names returns the tools' exact names, in order.
func (c *Catalog) Names() []string { return c.names }

// Resolve returns the tools that a spelling fits: one, unless it is unknown or ambiguous.
func (c *Catalog) Resolve(spelling string) []*Tool {
	if tool := c.byName[spelling]; tool != nil {
		return []*Tool{tool}
	}
	var tools []*Tool
	for _, name := range c.index.Resolve(spelling) {
		tools = append(tools, c.byName[name])
	}
	return tools
}

// HasTwin reports whether some spelling of a tool's name fits another tool too.
func (c *Catalog) HasTwin(name string) bool { return c.index.HasTwin(name) }

// ParseTools reads the entries of tools/list. A field of the wrong type is taken as absent,
// and an entry with no name is dropped, so that a broken tool harms no other.
func ParseTools(entries []gjson.Result) []*Tool {
	var tools []*Tool
	for _, entry := range entries {
		tool := &Tool{Input: jsontext.Value(`{"type":"object"}`), Raw: rawjson.Bytes(entry.Raw)}
		for key, value := range entry.ForEach {
			switch {
			case key.Str == "name":
				tool.Name = value.Str
			case key.Str == "description":
				tool.Description = value.Str
			case key.Str == "inputSchema" && value.IsObject():
				tool.Input = rawjson.Bytes(value.Raw)
			case key.Str == "outputSchema" && value.IsObject():
				tool.Output = rawjson.Bytes(value.Raw)
			case key.Str == "annotations":
				tool.ReadOnly = value.Get("readOnlyHint").Type == gjson.True
			}
		}
		if tool.Name != "" {
			tools = append(tools, tool)
		}
	}
	return tools
}
