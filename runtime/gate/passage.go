package gate

import (
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"codemode/proxy"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A passage is one call on its way through the gate.
type passage struct {
	*Caller
	call   script.Call
	number int
	server *Server
	// A call is admitted in the order of the script, and sent in the order of the script's calls to its server.
	admission, sending turn
	// A live result is handed over in the order of arrival, and a replayed one in the order of the record.
	answering turn
	replayed  *precedentEntry

	target   Target
	record   *Record
	entry    store.Entry
	hasSlot  bool
	petition *petition
	ended    chan struct{}
}

func (p *passage) perform(deliver delivery) {
	p.ended = make(chan struct{})
	defer close(p.ended)
	result, err := p.steps()
	p.admission.leave(p.ctx)
	p.sending.leave(p.ctx)
	if p.record != nil {
		if p.record.Took = time.Since(p.record.Started); p.record.Outcome == "" {
			p.run.approvals.refund(p.petition)
		}
	}
	if err == nil && result.IsError && p.call.Form == script.Unwrapped {
		err = p.target.failure(script.ToolError, "%s", result.complaint())
	}
	p.run.release(p.call.Args)
	if p.answering.wait(p.ctx); p.replayed != nil {
		p.run.journal.order.await(p.ctx, p.replayed)
		p.answering = p.replayed.turn
	}
	deliver(p.target, result, err)
	p.answering.pass()
	if p.hasSlot {
		p.run.freeSlot()
	}
}

func (p *passage) steps() (result *Result, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = script.Errorf(script.ScriptError, "codemode failed while calling %s.%s: %v", p.server.Name, p.call.Tool, panicked)
		}
	}()
	if err := p.resolve(); err != nil {
		return nil, err
	}
	p.admission.wait(p.ctx)
	p.open()
	if err := p.validate(); err != nil {
		return nil, err
	}
	rule := p.run.decide(config.Call{Server: p.server.Name, Tool: p.target.Name, Write: p.record.Write, HasTwin: p.target.hasTwin})
	if rule.Action == config.Deny {
		p.record.Decision = Denied
		return nil, p.target.blame(denial(rule))
	}
	if result, err = p.recall(); result != nil || err != nil {
		return result, err
	}
	if p.record.Write && p.run.DryRun {
		p.record.Decision, p.record.Asks = Previewed, rule.Action == config.Ask
		return &Result{previewed: true}, nil
	}
	if err := p.seekConsent(rule); err != nil {
		return nil, err
	}
	p.sending.wait(p.ctx)
	if result, err = p.dispatch(); err == nil && !result.IsError && !p.run.DryRun {
		p.run.Observer.Observe(p.target, result.unwrapped())
	}
	return result, err
}

func (p *passage) resolve() (err error) {
	if failure, down := p.run.unavailable.LoadAndDelete(p.server); down {
		return failure.(error)
	}
	p.target, err = p.server.Tool(p.ctx, p.call.Tool, proxy.Live)
	if err != nil {
		p.run.noteSlowStart(p.server)
	} else if p.ShownOnly && !p.server.Shows(p.target.Name) {
		return script.Errorf(script.UnknownTool, "%s is hidden by the config, so only a script can call it", p.target)
	}
	return err
}

// open starts the call's record, and its entry for the journal.
func (p *passage) open() {
	p.record = &Record{Server: p.server.Name, Tool: p.target.Name, Decision: Stopped, Started: time.Now(), number: p.number}
	p.entry = store.Entry{Kind: store.ReadEntry, Server: p.server.Name, Tool: p.target.Name, Args: p.call.Args}
	p.record.Write = p.target.Writes() || p.run.journal.wroteWith(p.entry)
	if p.record.Write {
		p.record.Args, p.entry.Kind = p.run.abridge(p.call.Args), store.WriteEntry
	}
	p.run.record(p.record)
}

func (p *passage) validate() error {
	findings := schema.For(p.target.Input).Check(p.call.Args)
	for _, key := range findings.Undeclared {
		ignored := p.record.Write || p.target.Saved != nil && !strings.Contains(p.target.Saved.Code, key)
		if ignored && AsksDryRun(key, rawjson.View(p.call.Args).Get(key)) {
			findings.Faults = append(findings.Faults, key+" is not an argument, so the write would really be made; give dry_run to the run instead")
		}
	}
	if len(findings.Faults) > 0 {
		p.record.Decision = Invalid
		return p.target.refusal(findings)
	}
	if len(findings.Undeclared) > 0 {
		p.run.Warn(fmt.Sprintf("%s does not declare %s, and may ignore it.", p.target, strings.Join(findings.Undeclared, ", ")))
	}
	return nil
}

// AsksDryRun reports whether an argument asks for a dry run, in any spelling.
func AsksDryRun(key string, value gjson.Result) bool {
	return ident.Fold(key) == "dryrun" && value.Bool()
}

func denial(rule config.Rule) *script.Diagnostic {
	return script.Errorf(script.Denied, "the user's policy denies this call (rule %q)", rule.Match)
}

// recall answers the call from the chain's earlier runs, if they settle it.
func (p *passage) recall() (*Result, error) {
	var was precedent
	switch {
	case p.target.Saved != nil:
	case p.record.Write:
		was = p.run.journal.recallWrite(p.entry)
	default:
		was.record = p.run.journal.recallRead(p.entry)
	}
	switch p.replayed = was.record; {
	case was.divergesFrom != nil:
		p.record.Decision = Diverged
		stop := p.diverged(was.divergesFrom)
		p.run.halt(stop)
		return nil, stop
	case was.record != nil && was.record.Outcome == store.Unknown:
		p.record.Decision, p.record.Outcome = Replayed, store.Unknown
		return nil, p.target.failure(script.OutcomeUnknown, "an earlier run sent this write and had no answer, so it is not sent again").WithHint(unknownAdvice)
	case was.record != nil:
		p.record.Decision, p.record.Outcome = Replayed, store.Completed
		if p.record.Write && !p.server.Upstream.Used() {
			p.run.Warn(p.server.Name + " has been restarted since the writes being replayed, so any that changed only its memory, such as opening a page, no longer hold.")
		}
		return parseResult(was.record.Result, p.target.Tool)
	}
	p.entry.Seq = was.seq
	return nil, nil
}

const unknownAdvice = "It may have taken effect: read the state back. To resume past it, keep the call and catch this error; if it is missing, make it in a new run."

func (p *passage) diverged(from []store.Entry) *script.Diagnostic {
	p.run.keepUnmatched(from)
	return p.target.failure(script.Diverged, "this write matches none of those that the run being resumed made with the tool, and may be a changed form of one").
		WithHint("Make the recorded writes again, unchanged and before any new one: they will not be sent. Or do what remains in a new run, without resume.")
}

// seekConsent ends the call's admission, and waits for a person if the rule wants one.
func (p *passage) seekConsent(rule config.Rule) error {
	if rule.Action != config.Ask {
		p.admission.pass()
		return nil
	}
	p.petition = p.run.approvals.request(p.ctx, p.server.Name, p.target.Name, p.call.Args, p.target.Saved)
	p.admission.pass()
	failure := script.Diagnose(p.petition.wait(), script.Denied)
	switch {
	case failure == nil:
		p.record.Decision = Approved
		return nil
	case failure.Code == script.Denied:
		p.record.Decision = Declined
	case failure.Code == script.ApprovalRequired:
		p.record.Decision = Awaiting
	}
	return p.target.blame(failure)
}
