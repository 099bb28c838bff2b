// Package gate is the one path that every tool call takes, from any language or interface:
// resolve the name, validate the arguments, send the call, and keep the record.
package gate

import (
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/runtime/script"
	"codemode/store/config"
)

const (
	// mostInFlight bounds the calls that one run has at upstreams. More wait their turn.
	mostInFlight = 128
	mostWarnings = 20
)

// A Run is what the calls of one run share, those of the saved tools that it calls included.
type Run struct {
	directory *Directory
	limits    config.Limits
	slots     chan struct{}

	mu           sync.Mutex
	calls        int
	pendingBytes int
	records      []*Record
	warnings     []string
}

// NewRun opens the gate for one run.
func NewRun(directory *Directory, limits config.Limits) *Run {
	return &Run{directory: directory, limits: limits, slots: make(chan struct{}, mostInFlight)}
}

// An Outcome is what became of a call.
type Outcome string

const (
	// Completed means that the tool answered, without isError.
	Completed Outcome = "completed"
	// Failed means that the tool answered with an error, or was never asked.
	Failed Outcome = "failed"
	// Unknown means that the call was sent and no answer came.
	Unknown Outcome = "unknown"
)

// A Record is one call to an upstream.
type Record struct {
	Server, Tool string
	Write        bool
	// Args is kept for a write only.
	Args        jsontext.Value
	Outcome     Outcome
	Started     time.Time
	Took        time.Duration
	ResultBytes int
}

// Records returns the run's calls in the order that they were sent. They are final once every [Caller] is closed.
func (r *Run) Records() []*Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.records
}

// Warn adds something that the model should know, once.
func (r *Run) Warn(warning string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.warnings) < mostWarnings && !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// Warnings returns what has been passed to Warn.
func (r *Run) Warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.warnings
}

// reserve counts a call, and its arguments until they are released.
func (r *Run) reserve(args jsontext.Value) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.calls >= r.limits.Calls:
		return script.Errorf(script.Limit, "the run has made its %d calls (limits.calls)", r.limits.Calls)
	case r.pendingBytes+len(args) > r.limits.MessageBytes:
		return script.Errorf(script.Limit, "the calls in flight would hold over %d bytes of arguments (limits.messageBytes)", r.limits.MessageBytes).
			WithHint("Wait for some calls before you make more.")
	}
	r.calls++
	r.pendingBytes += len(args)
	return nil
}

func (r *Run) release(args jsontext.Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pendingBytes -= len(args)
}

func (r *Run) record(record *Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.records = append(r.records, record)
}
