package stdio

import (
	"slices"
	"strings"
	"sync"
)

const (
	tailBytes = 2000
	tailLines = 20
)

// A tail is a writer that remembers only the end of what it was given.
type tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut = t.cut || len(t.text)+len(p) > tailBytes
	t.text = append(t.text, p[max(0, len(p)-tailBytes):]...)
	t.text = slices.Delete(t.text, 0, max(0, len(t.text)-tailBytes))
	return len(p), nil
}

// String returns the last lines. It starts at a whole word, so that no half of a secret escapes masking.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	if t.cut {
		text = text[strings.IndexAny(text+" ", " \n"):]
	}
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(text, "")), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
