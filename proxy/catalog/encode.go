package catalog

import (
	"encoding/json/jsontext"
	"errors"

	"codemode/typesgen/rawjson"
)

// Encode writes the catalogue for a cache, with each tool as its server sent it.
func (c *Catalog) Encode() []byte {
	tools := make([]jsontext.Value, len(c.Tools))
	for i, tool := range c.Tools {
		tools[i] = tool.Raw
	}
	var object rawjson.Object
	object.Add("instructions", rawjson.Quote(c.Instructions))
	object.Add("tools", rawjson.Array(tools))
	return object.Value()
}

// Decode reads what Encode wrote.
func Decode(text []byte) (*Catalog, error) {
	members, err := rawjson.Members(text)
	if err != nil || members["tools"].Kind() != '[' {
		return nil, errors.New("it is not a catalogue")
	}
	instructions, _ := rawjson.Unquote(members["instructions"])
	return New(instructions, ParseTools(rawjson.View(members["tools"]).Array())), nil
}
