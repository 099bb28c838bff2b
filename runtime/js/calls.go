package js

import (
	"sync"

	"github.com/dop251/goja"

	"codemode/runtime/script"
)

// mostOverLimit is how many calls may fail with a limit before the run does.
const mostOverLimit = 10_000

// A call is a request that the script made of its host.
type call struct {
	number int
	stack  []goja.StackFrame
	// reply may be read once the call has come out of the mailbox.
	reply           script.Reply
	resolve, reject func(any) error
}

// A mailbox carries answered calls from any goroutine to the one that owns the VM.
type mailbox struct {
	mu    sync.Mutex
	calls []*call
	// ready holds a token whenever something may have been put since the last look.
	ready chan struct{}
}

func (m *mailbox) put(c *call) {
	m.mu.Lock()
	m.calls = append(m.calls, c)
	m.mu.Unlock()
	select {
	case m.ready <- struct{}{}:
	default:
	}
}

func (m *mailbox) take() []*call {
	m.mu.Lock()
	defer m.mu.Unlock()
	calls := m.calls
	m.calls = nil
	return calls
}

// stack captures enough of the call stack to find the author's code.
func (r *run) stack() []goja.StackFrame { return r.vm.CaptureCallStack(8, nil) }

// send starts a call. answered runs on whichever goroutine brings the reply.
func (r *run) send(c *call, request script.Call, answered func(*call)) {
	r.haltIfStopped()
	r.sent++
	c.number, c.stack = r.sent, r.stack()
	r.host.Send(request, func(reply script.Reply) {
		c.reply = reply
		if r.endsRun(reply.Err) && r.fatal.CompareAndSwap(nil, c) {
			r.vm.Interrupt(nil)
		}
		answered(c)
	})
}

// endsRun reports whether a call's failure ends the run. A limit can be caught, but a loop that awaits nothing
// never sees it, and would go on making calls until memory ran out.
func (r *run) endsRun(failure *script.Diagnostic) bool {
	return failure != nil && (failure.Code.Fatal() || failure.Code == script.Limit && r.overLimit.Add(1) > mostOverLimit)
}

// sendAsync starts a call and returns a Promise of its value.
func (r *run) sendAsync(request script.Call) goja.Value {
	promise, resolve, reject := r.vm.NewPromise()
	c := &call{resolve: resolve, reject: reject}
	r.send(c, request, r.replies.put)
	r.inFlight[c] = struct{}{}
	return r.vm.ToValue(promise)
}

// sendAndWait holds the whole script until a call is answered, and throws its failure.
func (r *run) sendAndWait(request script.Call) []byte {
	c, answered := &call{}, make(chan struct{})
	r.send(c, request, func(*call) { close(answered) })
	select {
	case <-answered:
	case <-r.ctx.Done():
	}
	r.haltIfStopped()
	if c.reply.Err != nil {
		panic(r.callError("Error", c))
	}
	return c.reply.Value
}

// refuse returns a rejected Promise for a call that was not fit to send.
func (r *run) refuse(failure *script.Diagnostic) goja.Value {
	promise, _, reject := r.vm.NewPromise()
	check(reject(r.callError("Error", &call{stack: r.stack(), reply: script.Reply{Err: failure}})))
	return r.vm.ToValue(promise)
}

// settle hands a reply to the script, which runs until it next has to wait.
func (r *run) settle(c *call) {
	if c.reply.Err != nil {
		check(c.reject(r.callError("Error", c)))
		return
	}
	value := r.decodeReply(c.reply.Value)
	c.reply.Value = nil
	check(c.resolve(value))
}

// callError makes what a script catches when a call fails.
func (r *run) callError(class string, c *call) *goja.Object {
	failure := c.reply.Err
	thrown := r.newError(class, failure.Message)
	for _, field := range [][2]string{{"code", string(failure.Code)}, {"server", failure.Server}, {"tool", failure.Tool}, {"hint", failure.Hint}} {
		if field[1] != "" {
			check(thrown.Set(field[0], field[1]))
		}
	}
	r.failedCalls[thrown] = c
	return thrown
}
