// Package proxytest provides an upstream for tests: a real child process that misbehaves on request,
// and keeps a log of what it was sent. The test binary plays the part, so TestMain must call [Play].
package proxytest

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"codemode/store/config"
)

const role = "__mock"

// Quirks are the ways in which a mock departs from good manners.
type Quirks struct {
	// Noisy prints lines that are not JSON-RPC on stdout.
	Noisy bool
	// PageSize splits tools/list; LoopCursor makes its last page point to itself.
	PageSize   int
	LoopCursor bool
	// Crash is printed on stderr by a mock that then exits at once.
	Crash string
	// Grandchild starts a process that ignores SIGTERM; Detached puts it in a session of its own.
	Grandchild, Detached bool
	// Stubborn ignores SIGTERM and the end of its input.
	Stubborn bool
	// StartMS delays the first answer.
	StartMS int
	// Tools, a JSON array, replaces the usual tools. Each returns its arguments.
	Tools jsontext.Value `json:",omitzero"`
}

// An Event is something that happened to a mock: "start", "grandchild", "call" or "cancelled".
type Event struct {
	Kind string
	PID  int            `json:",omitzero"`
	Tool string         `json:",omitzero"`
	Args jsontext.Value `json:",omitzero"`
}

// A Mock is one configured upstream.
type Mock struct {
	t   testing.TB
	dir string
}

// New prepares a mock, which starts when a pool first uses it.
func New(t testing.TB, quirks Quirks) *Mock {
	t.Helper()
	m := &Mock{t: t, dir: t.TempDir()}
	m.Become(quirks)
	return m
}

// Become changes the mock from its next start on, as an upgrade would.
func (m *Mock) Become(quirks Quirks) {
	m.t.Helper()
	text, err := json.Marshal(quirks)
	if err == nil {
		err = os.WriteFile(filepath.Join(m.dir, quirksFile), text, 0o600)
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

// Server returns the mock's config entry.
func (m *Mock) Server(name string) config.Server {
	m.t.Helper()
	executable, err := os.Executable()
	if err != nil {
		m.t.Fatal(err)
	}
	return config.Server{Name: name, Command: executable, Args: []config.Text{role, config.Text(m.dir)}}
}

// Events returns the events of one kind, over all of the mock's lives.
func (m *Mock) Events(kind string) []Event { return readEvents(m.dir, kind) }

// Calls returns the arguments of each call of a tool.
func (m *Mock) Calls(tool string) (args []string) {
	for _, event := range m.Events("call") {
		if event.Tool == tool {
			args = append(args, string(event.Args))
		}
	}
	return args
}

const (
	quirksFile = "quirks.json"
	logFile    = "log.jsonl"
)

func readEvents(dir, kind string) (events []Event) {
	text, _ := os.ReadFile(filepath.Join(dir, logFile))
	for line := range bytes.Lines(text) {
		var event Event
		if json.Unmarshal(line, &event) == nil && event.Kind == kind {
			events = append(events, event)
		}
	}
	return events
}

// Eventually waits for something that another process does.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
