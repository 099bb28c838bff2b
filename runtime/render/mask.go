package render

import (
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"codemode/runtime/gate"
	"codemode/typesgen/rawjson"
)

// Masked is what stands in place of a secret.
const Masked = "[secret]"

// A Mask hides secrets in whatever is shown or logged. It is safe for concurrent use, and the zero Mask hides nothing.
type Mask struct {
	adding sync.Mutex
	forms  atomic.Pointer[[]string] // the longest first, so that a secret inside another leaves no rest
}

// Add hides more secrets, also as JSON and URLs write them.
func (m *Mask) Add(secrets ...string) {
	m.adding.Lock()
	defer m.adding.Unlock()
	forms := slices.Clone(m.all())
	inner := func(quoted []byte) string { return string(quoted[1 : len(quoted)-1]) }
	for _, secret := range secrets {
		if secret != "" {
			once := inner(rawjson.Quote(secret))
			twice := inner(rawjson.Quote(once))
			htmlSafe, _ := json.Marshal(secret)
			forms = append(forms, opaqueLines(secret)...)
			forms = append(forms, secret, once, twice, inner(rawjson.Quote(twice)), inner(htmlSafe), url.QueryEscape(secret))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	forms = slices.Compact(forms)
	m.forms.Store(&forms)
}

// opaqueLines returns the lines of a key of many lines, which a log may show only some of.
func opaqueLines(secret string) []string {
	const shortest = 16
	return slices.DeleteFunc(strings.FieldsFunc(secret, func(r rune) bool { return r == '\n' || r == '\r' }), func(line string) bool {
		return len(line) < shortest || strings.Contains(line, " ")
	})
}

func (m *Mask) all() []string {
	if forms := m.forms.Load(); forms != nil {
		return *forms
	}
	return nil
}

// Text hides the secrets in text. It must come before any cut, which could leave half of one.
func (m *Mask) Text(text string) string {
	for _, form := range m.all() {
		text = strings.ReplaceAll(text, form, Masked)
	}
	return text
}

// JSON hides the secrets in a value. If that breaks it, as when a number is a secret, the result is a string.
func (m *Mask) JSON(value jsontext.Value) jsontext.Value {
	text := rawjson.String(value)
	hidden := m.Text(text)
	if hidden == text {
		return value
	}
	if result := rawjson.Bytes(hidden); result.IsValid(rawjson.Lenient) {
		return result
	}
	return rawjson.Quote(hidden)
}

// Writer hides the secrets in each write to w.
func (m *Mask) Writer(w io.Writer) io.Writer { return maskedWriter{m, w} }

type maskedWriter struct {
	mask *Mask
	to   io.Writer
}

func (w maskedWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.to, w.mask.Text(string(p)))
	return len(p), err
}

// Hide masks all of a report, and leaves what it was made from unchanged.
func (r *Report) Hide(m *Mask) {
	if len(m.all()) == 0 {
		return
	}
	r.exact, r.Value, r.Source = r.Value, m.JSON(r.Value), m.Text(r.Source)
	if r.Err != nil {
		r.Err = r.Err.WithHint(m.Text(r.Err.Hint))
		r.Err.Message = m.Text(r.Err.Message)
	}
	r.Blocks, r.Warnings = mapped(r.Blocks, m.JSON), mapped(r.Warnings, m.Text)
	r.Samples = mapped(r.Samples, func(s gate.Sample) gate.Sample { return gate.Sample{Call: s.Call, Value: m.JSON(s.Value)} })
	hide := func(call *gate.Record) *gate.Record {
		hidden := *call
		hidden.Args = m.Text(call.Args)
		return &hidden
	}
	r.Calls, r.Unmatched = mapped(r.Calls, hide), mapped(r.Unmatched, hide)
}

func mapped[T any](items []T, change func(T) T) (changed []T) {
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}
