package gate

import (
	"context"
	"encoding/json/jsontext"
	"fmt"

	"codemode/runtime/script"
	"codemode/store"
)

// RunSaved runs a saved tool as a part of the caller's run, and returns its value.
type RunSaved func(ctx context.Context, tool *store.Tool, args jsontext.Value) (jsontext.Value, error)

// A Caller makes the calls of one script. They overlap, but reach each server in the order that they were made.
// One goroutine at a time may use it.
type Caller struct {
	// ShownOnly refuses the tools that the config hides from the model.
	ShownOnly bool

	run      *Run
	runSaved RunSaved
	ctx      context.Context
	cancel   context.CancelCauseFunc

	scope      string
	admissions queue
	queues     map[*Server]*queue
	arrivals   arrivals
	crew       *crew
	holds      []func()
}

// Caller returns a caller whose calls end with ctx.
func (r *Run) Caller(ctx context.Context, runSaved RunSaved) *Caller {
	c := &Caller{run: r, runSaved: runSaved, queues: map[*Server]*queue{}, crew: newCrew()}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	return c
}

// Tape returns the script's clock and random values. name tells the script from the others of the run.
func (c *Caller) Tape(name string) (tape *script.Tape) {
	tape, c.scope = c.run.journal.tape(name)
	return tape
}

// KeepClock records live readings of the script's tape. They are stored with the next write.
func (c *Caller) KeepClock(readings []script.Reading) { c.run.journal.keepClock(c.scope, readings) }

var errScriptEnded = script.Errorf(script.Cancelled, "the script had already ended")

// Close cancels the calls still in flight, and returns when each has its outcome.
func (c *Caller) Close() {
	c.cancel(errScriptEnded)
	c.crew.disband()
	for _, letGo := range c.holds {
		letGo()
	}
}

// Send starts a call for a script, as [script.Host] describes.
func (c *Caller) Send(call script.Call, done func(script.Reply)) {
	perform, err := c.enqueue(call)
	if err != nil {
		done(script.Reply{Err: script.Diagnose(err, script.ScriptError)})
		return
	}
	c.crew.start(func() {
		perform(func(target Target, result *Result, err error) {
			if err != nil {
				done(script.Reply{Err: script.Diagnose(err, script.ScriptError)})
				return
			}
			sample := Sample{Call: target.String(), Value: result.In(call.Form)}
			if call.Form != script.Unwrapped {
				sample.Call += ".raw"
			} else if what := result.Dropped(); what != "" {
				c.run.Warn(fmt.Sprintf("%s gave its structuredContent, but the result also held %s; .raw(…) gives all of it.", target, what))
			}
			c.run.keepSample(sample)
			done(script.Reply{Value: sample.Value})
		})
	})
}

// Do starts a call of a built-in. It waits for a slot as a tool call does, so that a flood of them is bounded.
func (c *Caller) Do(call script.Call, handler script.Handler, done func(script.Reply)) {
	if err := c.run.takeSlot(c.ctx); err != nil {
		done(script.Reply{Err: script.Diagnose(err, script.Cancelled)})
		return
	}
	c.crew.start(func() {
		defer c.run.freeSlot()
		done(handler.Answer(call))
	})
}

// Call makes one call and waits for it. A tool's own error comes with its result.
func (c *Caller) Call(call script.Call) (result *Result, err error) {
	perform, err := c.enqueue(call)
	if err == nil {
		perform(func(_ Target, r *Result, e error) { result, err = r, e })
	}
	return result, err
}

// A delivery takes a call's outcome. The call holds its slot until that returns,
// which bounds the results that wait in this process.
type delivery func(Target, *Result, error)

// enqueue gives a call its place in line, and returns the work that remains.
func (c *Caller) enqueue(call script.Call) (perform func(delivery), err error) {
	server, err := c.run.Directory.Server(call.Server)
	if err != nil {
		return nil, err
	}
	if len(call.Args) == 0 {
		call.Args = jsontext.Value("{}")
	}
	number, err := c.run.reserve(call.Args)
	if err != nil {
		return nil, err
	}
	if c.queues[server] == nil {
		if c.queues[server] = new(queue); server.Upstream != nil {
			c.holds = append(c.holds, server.Upstream.Hold())
		}
	}
	p := &passage{Caller: c, call: call, server: server, number: number, admission: anyTime, answering: anyTime, sending: c.queues[server].join()}
	if c.run.inOrder() {
		p.admission = c.admissions.join()
	}
	return p.perform, nil
}
