package js

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"codemode/runtime/script"
)

// natives gives the polyfills what is better done in Go. polyfill/natives.d.ts declares it.
func (r *run) natives() goja.Value {
	natives := r.vm.NewObject()
	check(errors.Join(
		natives.Set("random", r.random),
		natives.Set("setDeadline", r.setDeadline),
		natives.Set("toBytes", func(text goja.Value, encoding string) goja.ArrayBuffer {
			return r.vm.NewArrayBuffer(r.toBytes(text, encoding))
		}),
		natives.Set("fromBytes", r.fromBytes),
		natives.Set("charsetName", charsetName),
		natives.Set("digest", r.digest),
		natives.Set("parseURL", parseURL),
		natives.Set("needsMatcher", needsMatcher),
		natives.Set("matcherFor", r.matcherFor),
	))
	return natives
}

// toBytes reads text in one of Buffer's encodings, as forgivingly as Node.
func (r *run) toBytes(value goja.Value, encoding string) []byte {
	var data []byte
	switch encoding {
	case "utf8":
		return []byte(value.String())
	case "hex":
		data, _ = hex.DecodeString(value.String()) // What precedes a fault is kept.
	case "base64", "base64url":
		digits, _, _ := strings.Cut(value.String(), "=")
		digits = strings.Map(base64Digit, digits)
		if len(digits)%4 == 1 {
			digits = digits[:len(digits)-1]
		}
		return must(base64.RawStdEncoding.DecodeString(digits))
	default:
		text := r.toText(value)
		for i := range text.Length() {
			if data = append(data, byte(text.CharAt(i))); encoding == "utf16le" {
				data = append(data, byte(text.CharAt(i)>>8))
			}
		}
	}
	return data
}

// base64Digit maps both alphabets to the standard one, and drops everything else.
func base64Digit(c rune) rune {
	switch {
	case c == '-':
		return '+'
	case c == '_':
		return '/'
	case c == '+' || '/' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z':
		return c
	}
	return -1
}

// fromBytes makes text in one of Buffer's encodings, or decodes a character set that charsetName named.
func (r *run) fromBytes(data []byte, encoding string) goja.Value {
	var units []uint16
	switch encoding {
	case "hex":
		return r.vm.ToValue(hex.EncodeToString(data))
	case "base64":
		return r.vm.ToValue(base64.StdEncoding.EncodeToString(data))
	case "base64url":
		return r.vm.ToValue(base64.RawURLEncoding.EncodeToString(data))
	case "latin1":
		for _, b := range data {
			units = append(units, uint16(b))
		}
	case "ascii":
		for _, b := range data {
			units = append(units, uint16(b&0x7f))
		}
	case "windows-1252": // The web gives its five unassigned bytes their own values.
		for _, b := range data {
			char := charmap.Windows1252.DecodeByte(b)
			if char == utf8.RuneError {
				char = rune(b)
			}
			units = append(units, uint16(char))
		}
	case "utf16le":
		for ; len(data) >= 2; data = data[2:] {
			units = append(units, uint16(data[0])|uint16(data[1])<<8)
		}
	default:
		return r.vm.ToValue(string(must(must(htmlindex.Get(encoding)).NewDecoder().Bytes(data))))
	}
	return goja.StringFromUTF16(units)
}

// charsetName returns the standard name for a label, and is empty for an unknown one.
func charsetName(label string) string {
	charset, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	return must(htmlindex.Name(charset))
}

func (r *run) digest(algorithm string, data []byte) goja.ArrayBuffer {
	create := script.Hashes[strings.ReplaceAll(strings.ToLower(algorithm), "-", "")]
	if create == nil {
		panic(r.newError("Error", "the digest "+algorithm+" is not supported; use MD5, SHA-1, SHA-256, SHA-384 or SHA-512"))
	}
	sum := create()
	sum.Write(data)
	return r.vm.NewArrayBuffer(sum.Sum(nil))
}

// parseURL returns nil for an invalid URL. An empty base is none.
func parseURL(text, base string) *whatwg.Url {
	parser := whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^'))) // A late addition to the standard.
	parsed, err := parser.ParseRef(base, text)
	if err != nil {
		return nil
	}
	return parsed
}
