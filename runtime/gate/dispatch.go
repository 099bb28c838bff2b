package gate

import (
	"errors"
	"time"

	"codemode/proxy"
	"codemode/runtime/script"
	"codemode/store"
)

// dispatch makes the call, now that nothing stands in its way.
func (p *passage) dispatch() (*Result, error) {
	if stop := p.run.halted.Load(); stop != nil && (p.record.Write || p.target.Saved != nil) {
		return nil, stop
	}
	if p.target.Saved != nil {
		return p.enterSaved()
	}
	if err := p.run.takeSlot(p.ctx); err != nil {
		return nil, err
	}
	p.hasSlot = true
	if !p.record.Write {
		result, err := p.send()
		if err == nil {
			p.run.journal.keepRead(p.entry)
		}
		return result, err
	}
	return p.write()
}

func (p *passage) enterSaved() (*Result, error) {
	p.sending.pass()
	p.markSent()
	value, err := p.runSaved(p.ctx, p.target.Saved, p.call.Args)
	switch failure := script.Diagnose(err, script.ScriptError); {
	case failure == nil:
		p.record.Outcome = store.Completed
		return resultOf(value), nil
	// These are what an upstream would have answered with isError. The gate's own refusals throw in any form.
	case p.call.Form != script.Unwrapped && (failure.Code == script.ToolError || failure.Code == script.ScriptError):
		return failureOf(failure), nil
	}
	return nil, err
}

func (p *passage) markSent() {
	if p.record.Outcome, p.record.Started = store.Failed, time.Now(); p.record.Decision != Approved {
		p.record.Decision = Allowed
	}
}

// write sends a write between two journal entries: it is recorded before it is sent, or it is not sent.
func (p *passage) write() (*Result, error) {
	const slow = time.Second / 2
	began := time.Now()
	if err := p.run.journal.intend(p.ctx, &p.entry); err != nil {
		if time.Since(began) > slow && p.ctx.Err() != nil {
			p.run.Warn("The time went in waiting to record a write, which was not sent. Another process may have the database locked.")
		}
		if p.ctx.Err() != nil {
			return nil, script.Interrupted(p.ctx)
		}
		return nil, p.target.failure(script.Limit, "the write was not sent, because it could not be recorded first: %v", err)
	}
	result, err := p.send()
	if unrecorded := p.run.journal.settle(p.ctx, p.entry); unrecorded != nil && err == nil {
		return nil, p.target.failure(script.OutcomeUnknown, "the write was sent and %s, but that could not be recorded: %v", p.entry.Outcome, unrecorded)
	}
	return result, err
}

func (p *passage) send() (*Result, error) {
	p.markSent()
	defer func() { p.entry.Outcome = p.record.Outcome }()
	parts, err := p.server.Upstream.Call(p.ctx, proxy.Call{
		Tool: p.target.Name, Args: p.call.Args, Read: !p.record.Write, Listener: p.run.listener, OnSent: p.sending.pass, PassedOn: p.ended,
	})
	p.entry.Answered, p.answering = p.arrivals.next(&p.run.journal.order)
	if fault, failed := errors.AsType[*proxy.Error](err); failed {
		return nil, p.explain(fault)
	}
	if p.record.ResultBytes, p.entry.Result = len(parts.Whole), parts.Whole; !parts.IsError {
		p.record.Outcome = store.Completed
	}
	return newResult(parts, p.target.Tool), nil
}

func (p *passage) explain(fault *proxy.Error) *script.Diagnostic {
	if fault.Sent && fault.Fault != proxy.Refused {
		p.record.Outcome = store.Unknown
	}
	switch {
	case fault.Fault == proxy.Abandoned:
		return p.diagnose(fault)
	case p.record.Write && p.record.Outcome == store.Unknown:
		return p.target.failure(script.OutcomeUnknown, "the write was sent, but %v", fault).WithHint(unknownAdvice)
	}
	return p.target.blame(p.diagnose(fault))
}
