package config

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
