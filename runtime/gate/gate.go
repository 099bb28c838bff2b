// Package gate is the one path that every tool call takes, from any language or interface: resolve the name,
// validate the arguments, apply the policy, consult the journal, get consent, send, and learn from the result.
package gate

import (
	"context"
	"encoding/json/jsontext"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"codemode/proxy"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
)

// mostInFlight bounds the calls that one run has at upstreams. More wait their turn.
const mostInFlight = 128

// An Observer is shown each successful live result, unwrapped. It must not block.
type Observer interface {
	Observe(Target, jsontext.Value)
}

// Setup is what a run's gate works with.
type Setup struct {
	ID        string
	Directory *Directory
	Limits    config.Limits
	Policy    config.Policy
	// Latest gives the config as it is now, since a restriction must reach a run that is under way.
	Latest   func() *config.Config
	Chain    *store.Chain
	Observer Observer
	// Approver is nil when no person can be asked.
	Approver Approver
	// Client is who the run is for. Its Note is set here.
	Client proxy.Listener
	// ScriptID identifies the run's source and params, to which a grant for all of a tool's calls is bound.
	ScriptID func() string
	// Abridge makes text fit to show in at most limit bytes.
	Abridge func(text string, limit int) string
	// DryRun lists writes instead of sending them.
	DryRun bool
}

// A Run is what the calls of one run share, those of the saved tools that it calls included.
type Run struct {
	Setup
	journal   *journal
	approvals approvals
	listener  *proxy.Listener
	slots     *semaphore.Weighted
	// unavailable holds, by server, a failure to start that the check met. The first call takes it rather than try again at once.
	unavailable sync.Map
	// halted is a failure after which no write may be sent.
	halted atomic.Pointer[script.Diagnostic]
	// keptBytes is the size of the arguments in the account.
	keptBytes atomic.Int64

	mu           sync.Mutex
	calls        int
	pendingBytes int
	account      Account
}

// NewRun opens the gate for one run.
func NewRun(setup Setup) *Run {
	r := &Run{Setup: setup, journal: newJournal(setup.Chain), slots: semaphore.NewWeighted(mostInFlight)}
	r.listener, r.Client.Note = &r.Client, r.Warn
	r.approvals.run, r.approvals.grants = r, setup.Chain.Approvals
	return r
}

func (r *Run) halt(cause *script.Diagnostic) { r.halted.CompareAndSwap(nil, cause) }

// Ending is what the run leaves in its chain, given how it failed, if it did.
func (r *Run) Ending(failure *script.Diagnostic) store.Ending {
	ending := r.journal.ending(failure)
	r.approvals.mu.Lock()
	defer r.approvals.mu.Unlock()
	ending.Asks = r.approvals.unanswered
	return ending
}

// inOrder reports whether one call's admission can change another's, so that they must be admitted in order.
// Otherwise a server that is slow to start holds up only its own calls.
func (r *Run) inOrder() bool { return len(r.Chain.Entries) > 0 || r.Policy.Asks() }

// reserve counts a call, and its arguments until they are released. It returns the call's number.
func (r *Run) reserve(args jsontext.Value) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.calls >= r.Limits.Calls:
		return 0, script.Errorf(script.Limit, "the run has made its %d calls (limits.calls)", r.Limits.Calls)
	case r.pendingBytes+len(args) > r.Limits.MessageBytes:
		return 0, script.Errorf(script.Limit, "the calls in flight would hold over %d bytes of arguments (limits.messageBytes)", r.Limits.MessageBytes).
			WithHint("Wait for some calls before you make more.")
	}
	r.calls++
	r.pendingBytes += len(args)
	return r.calls, nil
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
