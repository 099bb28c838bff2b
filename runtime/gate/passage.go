package gate

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"codemode/proxy"
	"codemode/runtime/schema"
	"codemode/runtime/script"
)

// A passage is one call on its way through the gate.
type passage struct {
	*Caller
	call   script.Call
	server *Server
	turn   turn

	target  Target
	hasSlot bool
}

func (p *passage) perform(deliver delivery) {
	result, err := p.steps()
	if err == nil && !result.isError {
		p.run.Observer.Observe(p.target, result.unwrapped())
	}
	p.turn.pass()
	p.run.release(p.call.Args)
	deliver(p.target, result, err)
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
	p.turn.wait(p.ctx)
	if err := p.resolve(); err != nil {
		return nil, err
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	if p.target.Saved != nil {
		p.turn.pass()
		value, err := p.runSaved(p.ctx, p.target.Saved, p.call.Args)
		return resultOf(value), err
	}
	if result, err = p.send(); err == nil && result.isError && p.call.Form == script.Unwrapped {
		return nil, p.target.failure(script.ToolError, "%s", result.complaint())
	}
	return result, err
}

func (p *passage) resolve() (err error) {
	if failure, down := p.run.unavailable.LoadAndDelete(p.server); down {
		return failure.(error)
	}
	p.target, err = p.server.Tool(p.ctx, p.call.Tool, proxy.Live)
	if err == nil && p.ShownOnly && !p.server.Shows(p.target.Name) {
		return script.Errorf(script.UnknownTool, "%s is hidden by the config, so only a script can call it", p.target)
	}
	return err
}

func (p *passage) validate() error {
	findings := schema.For(p.target.Input).Check(p.call.Args)
	if len(findings.Faults) > 0 {
		return p.target.refusal(findings)
	}
	if len(findings.Undeclared) > 0 {
		p.run.Warn(fmt.Sprintf("%s does not declare %s; it was sent, but may have been ignored.", p.target, strings.Join(findings.Undeclared, ", ")))
	}
	return nil
}

func (p *passage) send() (*Result, error) {
	if err := p.run.takeSlot(p.ctx); err != nil {
		return nil, err
	}
	p.hasSlot = true
	record := &Record{Server: p.server.Name, Tool: p.target.Name, Write: p.target.Writes(), Outcome: Failed, Started: time.Now()}
	if record.Write {
		record.Args = p.call.Args
	}
	p.run.record(record)
	whole, err := p.server.Upstream.Call(p.ctx, proxy.Call{Tool: p.target.Name, Args: p.call.Args, Read: !record.Write, Listener: p.run.listener, OnSent: p.turn.pass})
	record.Took, record.ResultBytes = time.Since(record.Started), len(whole)

	var result *Result
	if err == nil {
		if result, err = parseResult(whole, p.target.Tool); err != nil {
			err = &proxy.Error{Fault: proxy.Garbled, Sent: true, Err: fmt.Errorf("its result is malformed: %w", err)}
		}
	}
	if fault, failed := errors.AsType[*proxy.Error](err); failed {
		if fault.Sent && fault.Fault != proxy.Refused {
			record.Outcome = Unknown
		}
		return nil, p.explain(fault, record)
	}
	if !result.isError {
		record.Outcome = Completed
	}
	return result, nil
}

func (p *passage) explain(fault *proxy.Error, record *Record) *script.Diagnostic {
	failure := p.diagnose(fault)
	if fault.Fault == proxy.Abandoned {
		return failure
	}
	if record.Write && record.Outcome == Unknown {
		failure = script.Errorf(script.OutcomeUnknown, "the write was sent, but %v", fault).
			WithHint("It may have taken effect. Read the state back before you send it again.")
	}
	failure.Server, failure.Tool = p.server.Name, p.target.Name
	return failure
}

func (t Target) failure(code script.Code, format string, args ...any) *script.Diagnostic {
	d := script.Errorf(code, format, args...)
	d.Server, d.Tool = t.Server.Name, t.Name
	return d
}
