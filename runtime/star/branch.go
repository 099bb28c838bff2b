package star

import (
	"errors"
	"fmt"
	"math"
	"time"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
)

const (
	// maxDepth bounds the calls in progress, counted through parallel too.
	maxDepth = 2000
	// cancelledPrefix begins the error of a thread that was cancelled.
	cancelledPrefix = "Starlark computation cancelled"
	branchKey       = "branch"
)

// errAbandoned unwinds a branch whose sibling failed.
var errAbandoned = errors.New("another branch of parallel failed")

// A branch is a line of execution: the script itself, or one function of a parallel.
// The latter are coroutines, so just one branch runs at a time, and it keeps its turn until it waits.
type branch struct {
	run    *run
	thread *starlark.Thread
	parent *branch
	// depth counts the calls in progress in the branches above.
	depth int
	// calls counts the calls in flight from this branch and those below it.
	calls int
	// ready is set while a coroutine waits, and tells when it can go on.
	ready  func() bool
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
}

func (r *run) newBranch(parent *branch) *branch {
	b := &branch{run: r, parent: parent}
	if parent != nil {
		b.depth = parent.depth + parent.thread.CallStackDepth()
	}
	b.thread = &starlark.Thread{OnMaxSteps: b.poll}
	r.connect(b.thread)
	b.thread.SetMaxExecutionSteps(1) // Polls at every call and every pass of a loop.
	b.thread.SetLocal(branchKey, b)
	return b
}

func branchOf(thread *starlark.Thread) *branch { return thread.Local(branchKey).(*branch) }

func (b *branch) poll(thread *starlark.Thread) {
	if b.run.fatal == nil && b.depth+thread.CallStackDepth() > maxDepth {
		b.run.fatal = script.Errorf(script.ScriptError, "stack overflow: calls are nested more than %d deep", maxDepth).
			WithHint("Check that the recursion ends, or use a loop.").At(b.position())
	}
	if err := b.run.halted(); err != nil {
		thread.Cancel(err.Error())
	}
}

// position is the place in the source that the branch has reached.
func (b *branch) position() script.Position {
	for ; b != nil; b = b.parent {
		for depth := range b.thread.CallStackDepth() {
			if pos := b.thread.CallFrame(depth).Pos; pos.Line > 0 {
				return b.run.source.position(pos)
			}
		}
	}
	return script.Position{}
}

// waitUntil gives up the turn until ready holds. The script's own branch spends that time handling events.
// It fails only when the run is interrupted or the branch is abandoned.
func (b *branch) waitUntil(ready func() bool) error {
	defer func() { b.run.active = b }()
	for !ready() {
		var alive bool
		if b.parent == nil {
			alive = b.run.events.handleNext(b.run.ctx)
		} else {
			b.ready = ready
			alive = b.yield(struct{}{})
			b.ready = nil
		}
		if !alive {
			if err := b.run.halted(); err != nil {
				return err
			}
			return errAbandoned
		}
	}
	return nil
}

// wake gives the turn to b and then to each branch above it, as far as they can go on.
func (b *branch) wake() {
	for ; b != nil; b = b.parent {
		if b.ready != nil && b.ready() {
			b.resume()
		}
	}
}

func (b *branch) countCalls(change int) {
	for ; b != nil; b = b.parent {
		b.calls += change
	}
}

// call sends a call to the host, and waits for its value.
func (b *branch) call(call script.Call, args *starlark.Dict) (starlark.Value, error) {
	r := b.run
	if err := r.halted(); err != nil {
		return nil, err
	}
	var err error
	if call.Args, err = encodeArguments(args); err != nil {
		return nil, invalidArguments(call, err.Error())
	}
	position := b.position()
	var reply *script.Reply
	b.countCalls(+1)
	r.host.Send(call, func(got script.Reply) {
		r.events.post(func() {
			reply = &got
			if got.Err != nil && got.Err.Code.Fatal() && r.fatal == nil {
				r.fatal = got.Err.At(position)
			}
			b.countCalls(-1)
			b.wake()
		})
	})
	if err := b.waitUntil(func() bool { return reply != nil }); err != nil {
		return nil, err
	}
	if err := r.halted(); err != nil {
		return nil, err
	}
	if reply.Err != nil {
		return nil, reply.Err.At(position)
	}
	return decode(reply.Value)
}

// sleeper makes a sleep whose parameter counts this unit.
func sleeper(parameter string, unit time.Duration) *starlark.Builtin {
	return builtin("sleep", func(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var given starlark.Value
		if err := starlark.UnpackArgs("sleep", args, kwargs, parameter, &given); err != nil {
			return nil, err
		}
		count, ok := starlark.AsFloat(given)
		if !ok || math.IsNaN(count) {
			return nil, fmt.Errorf("sleep: got %s, want a number of %s", brief(given), parameter)
		}
		return starlark.None, b.sleep(count * float64(unit))
	})
}

func (b *branch) sleep(nanoseconds float64) error {
	const century = 100 * 365 * 24 * time.Hour
	rung := false
	timer := time.AfterFunc(time.Duration(min(max(nanoseconds, 0), float64(century))), func() {
		b.run.events.post(func() {
			rung = true
			b.wake()
		})
	})
	defer timer.Stop()
	return b.waitUntil(func() bool { return rung })
}

// guardedCall is [starlark.Call] for a caller that handles the function's failure.
func (b *branch) guardedCall(function starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return pylib.Guard(func() (starlark.Value, error) { return starlark.Call(b.thread, function, args, kwargs) })
}
