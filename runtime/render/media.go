package render

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"fmt"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// Clients refuse a reply with more media than this.
const (
	mostMedia      = 20
	mostMediaBytes = 16 << 20
)

// fit reports whether blocks can be given as they are.
func fit(blocks []Block, limit int) bool {
	count, size := 0, 0
	for _, block := range blocks {
		if isBinary(block.Native) {
			count, size = count+1, size+len(block.Native)
		}
	}
	return count <= mostMedia && size <= mostMediaBytes && textBytes(blocks) <= limit
}

// textBytes is how much of the blocks a model reads as text.
func textBytes(blocks []Block) (total int) {
	for _, block := range blocks {
		if total += len(block.Text); !isBinary(block.Native) {
			total += len(block.Native)
		}
	}
	return total
}

// isBinary reports whether a model sees or hears a block. It reads any other as text.
func isBinary(block jsontext.Value) bool {
	view := rawjson.View(block)
	kind := view.Get("type").Str
	return kind == "image" || kind == "audio" || view.Get("resource.blob").Exists()
}

// liftMedia takes the media blocks out of a value, wherever they are, and leaves a marker for each.
// Those that do not fit stay in the value.
func liftMedia(value jsontext.Value, textLimit int) (jsontext.Value, []Block) {
	if value.Kind() == '"' || !bytes.Contains(value, []byte(`"mimeType"`)) && !bytes.Contains(value, []byte(`"resource"`)) {
		return value, nil
	}
	var media []Block
	var rest jsontext.Value
	copied := 0
	for start, end := range typedObjects(value) {
		raw := value[start:end]
		block := rawjson.View(raw)
		if start < copied || !isMedia(block) {
			continue
		}
		at := slices.IndexFunc(media, func(b Block) bool { return bytes.Equal(b.Native, raw) })
		if at < 0 {
			if at = len(media); at == mostMedia || !fit(append(media, Block{Native: raw}), textLimit) {
				break
			}
			media = append(media, Block{Native: raw})
		}
		rest, copied = append(append(rest, value[copied:start]...), marker(block, at+1)...), end
	}
	return append(rest, value[copied:]...), media
}

// marker is what stays of a lifted block. Keys of the script's own, as in {...image, page: 3}, stay with it.
func marker(block gjson.Result, number int) jsontext.Value {
	const longestLabel = 200
	label := Prefix(block.Get("mimeType").Str+block.Get("resource.uri").Str, longestLabel)
	text := rawjson.Quote(fmt.Sprintf("[%s %d: %s]", block.Get("type").Str, number, label))
	var own rawjson.Object
	name := "block"
	for block.Get(name).Exists() {
		name += "_"
	}
	for key, value := range block.ForEach {
		if !slices.Contains([]string{"type", "data", "mimeType", "resource", "annotations", "_meta"}, key.Str) {
			own.Add(name, text)
			own.Add(key.Str, rawjson.Bytes(value.Raw))
		}
	}
	if own.Has(name) {
		return own.Value()
	}
	return text
}

// typedObjects yields the bounds of each object whose "type" is a kind of media, in one pass.
func typedObjects(value jsontext.Value) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		type object struct {
			start int
			typed bool
		}
		var open []object
		decoder := jsontext.NewDecoder(bytes.NewBuffer(value), rawjson.Lenient)
		for afterType := false; ; {
			token, err := decoder.ReadToken()
			if err != nil {
				return
			}
			offset, text := int(decoder.InputOffset()), ""
			switch token.Kind() {
			case '{':
				open = append(open, object{start: offset - len("{")})
			case '}':
				closed := open[len(open)-1]
				if open = open[:len(open)-1]; closed.typed && !yield(closed.start, offset) {
					return
				}
			case '"':
				if text = token.String(); afterType && len(open) > 0 && (text == "image" || text == "audio" || text == "resource") {
					open[len(open)-1].typed = true
				}
			}
			afterType = text == "type"
		}
	}
}

// passThrough keeps an upstream's blocks as they are. One that a client would refuse,
// and the whole reply with it, becomes JSON text.
func passThrough(content []jsontext.Value) []Block {
	blocks := make([]Block, len(content))
	for i, raw := range content {
		switch block := rawjson.View(raw); {
		case block.Get("type").Str == "text" && isString(block, "text"):
			if blocks[i].Text = block.Get("text").Str; block.Get("annotations").IsObject() || block.Get("_meta").IsObject() {
				blocks[i].Annotated = raw
			}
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
