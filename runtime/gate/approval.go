package gate

import (
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"codemode/proxy/clock"
	"codemode/runtime/script"
	"codemode/store"
)

const (
	// gatherFor is how long calls that need a person wait for others to share the question.
	gatherFor = 30 * time.Millisecond
	// mostShownBytes bounds the arguments in one question; further calls get another.
	mostShownBytes = 32 << 10
)

// An Approver shows calls to a person. An error means that nobody could be asked.
type Approver func(ctx context.Context, calls []store.Approval) (Consent, error)

// Consent is a person's answer.
type Consent struct {
	Given bool
	// ToAll extends it to every call of the same tools in this run.
	ToAll bool
}

// approvals gets the consent that a run's calls need: from a grant that waits in its chain, or by asking.
type approvals struct {
	run *Run

	mu      sync.Mutex
	grants  []store.Approval
	allowed map[toolKey]bool
	queue   []*petition
	// unanswered are the calls that nobody could be asked about.
	unanswered []store.Approval
}

// A petition is one call's wait for consent.
type petition struct {
	call    store.Approval
	ctx     context.Context
	decided chan error
	// spent is the stored grant for this one call that it has used up, if any.
	spent *store.Approval
}

// request puts a call in line. saved is the tool that the call enters, if any.
func (a *approvals) request(ctx context.Context, server, tool string, args jsontext.Value, saved *store.Tool) *petition {
	p := &petition{call: store.Approval{Server: server, Tool: tool, Args: args, Script: a.run.ScriptID()}, ctx: ctx, decided: make(chan error, 1)}
	if saved != nil {
		p.call.Script += fmt.Sprintf(":%.16x", sha256.Sum256([]byte(saved.Code)))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch decided, err := a.byGrant(p); {
	case decided:
		p.decided <- err
	case a.run.Approver == nil:
		// The run stops now, but lingers so that the calls made together wait together.
		stop := a.giveUp(p.call)
		time.AfterFunc(gatherFor, func() { p.decided <- stop })
	default:
		if a.queue = append(a.queue, p); len(a.queue) == 1 {
			time.AfterFunc(gatherFor, a.serve)
		}
	}
	return p
}

// wait returns nil if the call may be made.
func (p *petition) wait() error {
	select {
	case err := <-p.decided:
		return err
	case <-p.ctx.Done():
		return script.Interrupted(p.ctx)
	}
}

// refund gives back the grant of a call that was then not sent, so that nobody has to approve it twice.
func (a *approvals) refund(p *petition) {
	if p != nil && p.spent != nil {
		a.run.Chain.Refund(context.WithoutCancel(p.ctx), *p.spent)
	}
}

// savedCode is the part of an approval's Script that identifies the saved tool which it enters, or "".
func savedCode(call store.Approval) string {
	_, code, _ := strings.Cut(call.Script, ":")
	return code
}

// byGrant applies a decision that a person has already made.
func (a *approvals) byGrant(p *petition) (decided bool, err error) {
	call := p.call
	key := keyOf(call.Server, call.Tool, call.Args)
	if a.allowed[key.toolKey] {
		return true, nil
	}
	refused := false
	for i, grant := range a.grants {
		if grant.Server != call.Server || grant.Tool != call.Tool || grant.State == store.Pending || grant.State == store.Used {
			continue
		}
		wholesale := grant.State == store.GrantedAll && grant.Script == call.Script
		if !wholesale && (keyOf(grant.Server, grant.Tool, grant.Args) != key || savedCode(grant) != savedCode(call)) {
			continue
		}
		if grant.State == store.Refused {
			refused = true
			continue
		}
		a.grants[i].State = store.Used
		if a.spend(p, grant) {
			a.allow(key.toolKey, wholesale)
			return true, nil
		}
	}
	if refused {
		return true, errDeclined
	}
	return false, nil
}

// spend uses a grant up. One for a saved tool holds for the whole chain, since each resumption enters the tool again,
// and its own calls are judged one by one. A dry run spends nothing.
func (a *approvals) spend(p *petition, grant store.Approval) bool {
	if grant.Server == script.SavedServer || a.run.DryRun {
		return true
	}
	spent, _ := a.run.Chain.Use(p.ctx, grant)
	if spent && grant.State == store.Granted {
		p.spent = &grant
	}
	return spent
}

var errDeclined = script.Errorf(script.Denied, "a person declined the call")

func (a *approvals) allow(tool toolKey, all bool) {
	if a.allowed == nil {
		a.allowed = map[toolKey]bool{}
	}
	a.allowed[tool] = a.allowed[tool] || all
}

func (a *approvals) giveUp(call store.Approval) *script.Diagnostic {
	if shown := a.run.Abridge(string(call.Args), math.MaxInt); shown != string(call.Args) {
		call.Shown = []byte(shown)
	}
	a.unanswered = append(a.unanswered, call)
	stop := script.Errorf(script.ApprovalRequired, "the policy wants a person to approve this call, and none can be asked from here")
	stop.Server, stop.Tool = call.Server, call.Tool
	if stop.Hint = "Ask the user to run: codemode approve " + a.run.ID + "\nThen resume."; a.run.DryRun {
		stop.Hint = "A dry run cannot wait for that. Run the script without dry_run."
	}
	a.run.halt(stop)
	return stop
}

// serve asks about the waiting calls, one question at a time, until none is left.
func (a *approvals) serve() {
	for batch := a.nextBatch(nil); len(batch) > 0; batch = a.nextBatch(batch) {
		var calls []store.Approval
		for _, p := range batch {
			if !a.isAllowed(p.call) && p.ctx.Err() == nil {
				calls = append(calls, p.call)
			}
		}
		consent, err := Consent{Given: true}, error(nil)
		if len(calls) > 0 {
			resume := clock.Pause(batch[0].ctx)
			consent, err = a.run.Approver(batch[0].ctx, calls)
			resume()
		}
		a.answer(batch, consent, err)
	}
}

func (a *approvals) isAllowed(call store.Approval) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.allowed[toolKey{call.Server, call.Tool}]
}

// nextBatch drops the batch that is done. Until then it stays in the queue, which tells request that serve is running.
func (a *approvals) nextBatch(done []*petition) []*petition {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.queue = a.queue[len(done):]
	shown := 0
	for i, p := range a.queue {
		if shown += len(p.call.Args); shown > mostShownBytes && i > 0 {
			return slices.Clone(a.queue[:i])
		}
	}
	return slices.Clone(a.queue)
}

func (a *approvals) answer(batch []*petition, consent Consent, askErr error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range batch {
		switch tool := (toolKey{p.call.Server, p.call.Tool}); {
		case p.ctx.Err() != nil:
			p.decided <- script.Interrupted(p.ctx)
		case a.allowed[tool]:
			p.decided <- nil
		case askErr != nil:
			p.decided <- a.giveUp(p.call)
		case consent.Given:
			a.allow(tool, consent.ToAll)
			p.decided <- nil
		default:
			p.decided <- errDeclined
		}
	}
}
