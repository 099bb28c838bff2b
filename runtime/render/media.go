package render

import (
	"encoding/base64"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// passThrough keeps an upstream's blocks as they are. One that a client would refuse,
// and the whole reply with it, becomes JSON text.
func passThrough(content []jsontext.Value) []Block {
	blocks := make([]Block, len(content))
	for i, raw := range content {
		switch block := rawjson.View(raw); {
		case block.Get("type").Str == "text" && isString(block, "text"):
			blocks[i].Text = block.Get("text").Str
		case isMedia(block):
			blocks[i].Native = raw
		default:
			blocks[i].Text = Text(raw)
		}
	}
	return blocks
}

// isMedia reports whether a value is a well-formed image, audio or resource block.
func isMedia(block gjson.Result) bool {
	switch block.Get("type").Str {
	case "image", "audio":
		return isString(block, "mimeType") && isBase64(block, "data")
	case "resource":
		return isString(block, "resource.uri") && (isString(block, "resource.text") || isBase64(block, "resource.blob"))
	case "resource_link":
		return isString(block, "uri") && isString(block, "name")
	}
	return false
}

func isString(block gjson.Result, path string) bool { return block.Get(path).Type == gjson.String }

func isBase64(block gjson.Result, path string) bool {
	field := block.Get(path)
	_, err := base64.StdEncoding.DecodeString(field.Str)
	return field.Type == gjson.String && err == nil
}
