package js

import (
	"time"

	"github.com/dop251/goja"

	"codemode/runtime/script"
)

// drain runs the event loop until the script has its value and no call is in flight.
func (r *run) drain(main *goja.Promise) {
	for {
		r.haltIfStopped()
		if main.State() == goja.PromiseStateRejected {
			panic(r.uncaught(r.unhandled[main]))
		}
		waiting := main.State() == goja.PromiseStatePending
		if len(r.inFlight) > 0 || waiting && r.timers.first() != nil {
			r.turn()
			continue
		}
		if first, ok := r.firstUnhandled(); ok {
			failure := r.uncaught(first)
			if failure.Hint == "" {
				failure.Hint = "Nothing handled this rejection: await the Promise, or give it a .catch()."
			}
			panic(failure)
		}
		if waiting {
			panic(script.Errorf(script.ScriptError, "the script awaits a Promise that can never settle: no call or timer is pending").
				WithHint("Call resolve or reject on every path through new Promise(…)."))
		}
		return
	}
}

// turn waits for replies or the next timer, and runs the code that was waiting for them.
func (r *run) turn() {
	var due <-chan time.Time
	if next := r.timers.first(); next != nil {
		alarm := time.NewTimer(time.Until(next.due))
		defer alarm.Stop()
		due = alarm.C
	}
	select {
	case <-r.ctx.Done():
	case <-due:
		r.fireTimer()
	case <-r.replies.ready:
		for _, c := range r.takeReplies() {
			r.haltIfStopped()
			r.settle(c)
		}
	}
}

func (r *run) takeReplies() []*call {
	answered := r.replies.take()
	for _, c := range answered {
		delete(r.inFlight, c)
	}
	return answered
}

// outwaitCalls lets the calls of a failed script finish, so that no write is left with an unknown outcome.
func (r *run) outwaitCalls() {
	for len(r.inFlight) > 0 {
		select {
		case <-r.ctx.Done():
			return
		case <-r.replies.ready:
			r.takeReplies()
		}
	}
}

// haltIfStopped ends a run that was interrupted or had a fatal reply. No script can catch this.
func (r *run) haltIfStopped() {
	if r.fatal.Load() != nil || r.ctx.Err() != nil {
		panic(r.stopped(r.stack()))
	}
}

// stopped says why the run must end, and where the script was running or else waiting.
func (r *run) stopped(running []goja.StackFrame) *script.Diagnostic {
	failure := script.Interrupted(r.ctx)
	if c := r.fatal.Load(); c != nil && r.ctx.Err() == nil {
		failure, running = c.reply.Err, c.stack
	}
	position := r.program.locateStack(running)
	if position.Line == 0 {
		position = r.program.locateStack(r.oldestWait())
	}
	return failure.At(position)
}

// oldestWait returns the stack of the oldest call in flight, or else of the oldest timer.
func (r *run) oldestWait() []goja.StackFrame {
	var oldest *call
	for c := range r.inFlight {
		if oldest == nil || c.number < oldest.number {
			oldest = c
		}
	}
	if oldest != nil {
		return oldest.stack
	}
	return r.timers.oldestStack()
}
