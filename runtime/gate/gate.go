// Package gate is the one path that every tool call takes, from any language or interface:
// resolve the name, validate the arguments, send the call, and keep the record.
package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"codemode/proxy"
	"codemode/runtime/script"
	"codemode/store/config"
)

const (
	// mostInFlight bounds the calls that one run has at upstreams. More wait their turn.
	mostInFlight = 128
	mostWarnings = 20
)

// An Observer is shown each successful live result, unwrapped. It must not block.
type Observer interface {
	Observe(Target, jsontext.Value)
}

// Setup is what a run's gate works with.
type Setup struct {
	Directory *Directory
	Limits    config.Limits
	Observer  Observer
	// Client is who the run is for. Its Note is set here.
	Client proxy.Listener
}

// A Run is what the calls of one run share, those of the saved tools that it calls included.
type Run struct {
	Setup
	listener *proxy.Listener
	// unavailable holds, by server, a failure to start that the check met. The first call takes it rather than try again at once.
	unavailable sync.Map
	slots       *semaphore.Weighted

	mu           sync.Mutex
	calls        int
	pendingBytes int
	records      []*Record
	warnings     []string
	samples      []Sample
}

// NewRun opens the gate for one run.
func NewRun(setup Setup) *Run {
	r := &Run{Setup: setup, slots: semaphore.NewWeighted(mostInFlight)}
	r.listener, r.Client.Note = &r.Client, r.Warn
	return r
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
	case r.calls >= r.Limits.Calls:
		return script.Errorf(script.Limit, "the run has made its %d calls (limits.calls)", r.Limits.Calls)
	case r.pendingBytes+len(args) > r.Limits.MessageBytes:
		return script.Errorf(script.Limit, "the calls in flight would hold over %d bytes of arguments (limits.messageBytes)", r.Limits.MessageBytes).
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

func (r *Run) takeSlot(ctx context.Context) error {
	if r.slots.Acquire(ctx, 1) != nil {
		return script.Interrupted(ctx)
	}
	return nil
}

func (r *Run) freeSlot() { r.slots.Release(1) }

func (r *Run) record(record *Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.records = append(r.records, record)
}

// A Sample is a result as a script got it.
type Sample struct {
	// Call is the tool's name, with .raw if that was used.
	Call  string
	Value jsontext.Value
}

// Samples returns the last result of each of the last few tools, the latest last.
func (r *Run) Samples() []Sample {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.samples
}

func (r *Run) keepSample(sample Sample) {
	const mostSamples = 5
	r.mu.Lock()
	defer r.mu.Unlock()
	r.samples = append(slices.DeleteFunc(r.samples, func(s Sample) bool { return s.Call == sample.Call }), sample)
	r.samples = slices.Delete(r.samples, 0, max(0, len(r.samples)-mostSamples))
}
