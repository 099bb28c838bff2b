package rawjson

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"sync"
	"unicode/utf8"
)

// A Scanner validates JSON in one pass, and gives its parts as slices of the text.
// Unlike a cursor it unescapes no value, so it suits large payloads. After an error it gives nothing more.
type Scanner struct {
	text    []byte
	source  bytes.Buffer
	decoder jsontext.Decoder
	err     error
}

var scanners = sync.Pool{New: func() any { return new(Scanner) }}

// Scan gives read a scanner at the start of text, and returns the first error that it met.
func Scan(text []byte, read func(*Scanner)) error {
	s := scanners.Get().(*Scanner)
	s.reset(text)
	defer scanners.Put(s)
	defer s.reset(nil)
	read(s)
	return s.err
}

func (s *Scanner) reset(text []byte) {
	s.text, s.source, s.err = text, *bytes.NewBuffer(text), nil
	s.decoder.Reset(&s.source, Lenient)
}

// Kind is that of the next value.
func (s *Scanner) Kind() jsontext.Kind { return s.decoder.PeekKind() }

// Value reads the next value.
func (s *Scanner) Value() jsontext.Value {
	if s.err != nil {
		return nil
	}
	var value jsontext.Value
	value, s.err = s.decoder.ReadValue()
	return s.since(int(s.decoder.InputOffset()) - len(value))
}

// EachMember reads the next value, which must be an object. It calls visit at each member, which must read its value.
func (s *Scanner) EachMember(visit func(key string)) jsontext.Value {
	return s.EachQuoted(func(key []byte) { visit(UnquoteValid(key)) })
}

// EachQuoted is [Scanner.EachMember] with each key as it is written.
func (s *Scanner) EachQuoted(visit func(key []byte)) jsontext.Value {
	return s.within('{', func() {
		if key := s.Value(); key != nil {
			visit(key)
		}
	})
}

// EachItem reads the next value, which must be an array. It calls visit at each item, which must read it.
func (s *Scanner) EachItem(visit func()) jsontext.Value { return s.within('[', visit) }

func (s *Scanner) within(kind jsontext.Kind, visit func()) jsontext.Value {
	if s.err == nil && s.Kind() != kind {
		s.err = errors.New("the JSON does not begin with " + kind.String())
	}
	s.token()
	start := int(s.decoder.InputOffset()) - len("{")
	for s.err == nil && !closes(s.Kind()) {
		visit()
	}
	s.token()
	return s.since(start)
}

func closes(kind jsontext.Kind) bool { return kind == '}' || kind == ']' }

// End fails the scan if anything follows what has been read.
func (s *Scanner) End() {
	if s.err == nil && len(bytes.TrimLeft(s.text[s.decoder.InputOffset():], " \t\r\n")) > 0 {
		s.err = errors.New("more text follows the value")
	}
}

func (s *Scanner) token() {
	if s.err == nil {
		_, s.err = s.decoder.ReadToken()
	}
}

func (s *Scanner) since(start int) jsontext.Value {
	if s.err != nil {
		return nil
	}
	end := int(s.decoder.InputOffset())
	return s.text[start:end:end]
}

// Members validates a JSON object, and returns its members as slices of text.
func Members(text []byte) (map[string]jsontext.Value, error) {
	members := make(map[string]jsontext.Value, 4)
	return members, Scan(text, func(s *Scanner) { s.EachMember(func(key string) { members[key] = s.Value() }) })
}

// Items validates a JSON array, and returns its items as slices of text.
func Items(text []byte) (items []jsontext.Value, err error) {
	err = Scan(text, func(s *Scanner) { s.EachItem(func() { items = append(items, s.Value()) }) })
	return items, err
}

// Unquote returns the text of a JSON string, and whether value is one.
func Unquote(value jsontext.Value) (string, bool) {
	if value.Kind() != '"' {
		return "", false
	}
	// The only error left in valid JSON reports broken Unicode, which has been replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), bytes.TrimSpace(value))
	return String(text), true
}

// UnquoteValid is a quicker [Unquote] for a string that a decoder has accepted, with no space around it.
func UnquoteValid(quoted []byte) string {
	if text := quoted[1 : len(quoted)-1]; bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text) {
		return string(text)
	}
	text, _ := Unquote(quoted)
	return text
}
