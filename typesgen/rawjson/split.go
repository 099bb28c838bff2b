package rawjson

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Members validates a JSON object, and returns its members as slices of text.
// Unlike a cursor it unescapes no value, so it suits large payloads.
func Members(text []byte) (map[string]jsontext.Value, error) {
	members := make(map[string]jsontext.Value, 4)
	err := split(text, '{', func(key string, value jsontext.Value) { members[key] = value })
	return members, err
}

// Items validates a JSON array, and returns its items as slices of text.
func Items(text []byte) (items []jsontext.Value, err error) {
	err = split(text, '[', func(_ string, value jsontext.Value) { items = append(items, value) })
	return items, err
}

func split(text []byte, open jsontext.Kind, visit func(key string, value jsontext.Value)) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), Lenient)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != open {
		return errors.New("the JSON does not begin with " + open.String())
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		var key string
		if open == '{' {
			token, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			key = token.String()
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		end := int(decoder.InputOffset())
		visit(key, text[end-len(value):end:end])
	}
	_, err := decoder.ReadToken()
	return err
}

// Unquote returns the text of a JSON string, and whether value is one.
func Unquote(value jsontext.Value) (string, bool) {
	if value.Kind() != '"' {
		return "", false
	}
	return View(value).Str, true
}
