package js

import (
	"container/heap"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/dop251/goja"
)

const longestDelay = math.MaxInt32 * time.Millisecond

type timer struct {
	id  int64
	due time.Time
	// interval is zero for a timer that fires once.
	interval time.Duration
	action   func()
	stack    []goja.StackFrame
	// expendable marks a time-out, which is expected to be left behind.
	expendable bool
}

// timers holds what is scheduled. A cleared timer leaves live at once, and queue when it reaches the front.
type timers struct {
	lastID int64
	// racedID is the last timer that was set before a Promise.race, and may have lost it.
	racedID int64
	live    map[int64]*timer
	queue   timerQueue
}

// first returns the next timer to fire, or nil.
func (ts *timers) first() *timer {
	for len(ts.queue) > 0 {
		if next := ts.queue[0]; ts.live[next.id] != nil {
			return next
		}
		heap.Pop(&ts.queue)
	}
	return nil
}

func (ts *timers) oldestStack() []goja.StackFrame {
	oldest := &timer{id: math.MaxInt64}
	for _, t := range ts.live {
		if t.id < oldest.id {
			oldest = t
		}
	}
	return oldest.stack
}

func (r *run) schedule(delay, interval time.Duration, action func()) goja.Value {
	ts := &r.timers
	if ts.live == nil {
		ts.live = map[int64]*timer{}
	}
	ts.lastID++
	t := &timer{id: ts.lastID, due: time.Now().Add(delay), interval: interval, action: action, stack: r.stack()}
	ts.live[t.id] = t
	heap.Push(&ts.queue, t)
	return r.vm.ToValue(t.id)
}

// fireTimer runs the timer that first returned.
func (r *run) fireTimer() {
	t := r.timers.queue[0]
	if t.interval > 0 {
		t.due = time.Now().Add(t.interval)
		heap.Fix(&r.timers.queue, 0)
	} else {
		delete(r.timers.live, t.id)
	}
	t.action()
}

func (r *run) watchRaces() {
	r.before(r.standard("Promise"), "race", func([]goja.Value) { r.timers.racedID = r.timers.lastID })
}

// setDeadline is a setTimeout that draws no warning if the script ends first.
func (r *run) setDeadline(call goja.FunctionCall) goja.Value {
	id := r.setTimeout(call)
	r.timers.live[id.ToInteger()].expendable = true
	return id
}

// newPromiseTimers makes Node's module timers/promises.
func (r *run) newPromiseTimers() goja.Value {
	module := r.vm.NewObject()
	check(module.Set("setTimeout", r.function("setTimeout", r.sleep)))
	return module
}

func (r *run) newPerformance() goja.Value {
	start, performance := r.now(), r.vm.NewObject()
	check(performance.Set("timeOrigin", start.UnixMilli()))
	defineHidden(performance, "now", r.function("now", func(goja.FunctionCall) goja.Value {
		return r.vm.ToValue(r.now().Sub(start).Seconds() * 1000)
	}))
	return performance
}

func (r *run) warnOfDroppedTimers() {
	maps.DeleteFunc(r.timers.live, func(id int64, t *timer) bool { return t.expendable || id <= r.timers.racedID })
	if count := len(r.timers.live); count > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("the script ended before %d of its timers or sleeps, the first set at %s; what waited on them did not run",
			count, r.program.locateStack(r.timers.oldestStack())))
	}
}

func (r *run) sleep(call goja.FunctionCall) goja.Value {
	if math.IsNaN(call.Argument(0).ToFloat()) {
		panic(r.vm.NewTypeError("sleep takes a number of milliseconds, but got %s", r.display(call.Argument(0))))
	}
	promise, resolve, _ := r.vm.NewPromise()
	value := call.Argument(1)
	r.schedule(milliseconds(call.Argument(0)), 0, func() { check(resolve(value)) })
	return r.vm.ToValue(promise)
}

func (r *run) setTimeout(call goja.FunctionCall) goja.Value {
	return r.schedule(milliseconds(call.Argument(1)), 0, r.callback(call, 2))
}

func (r *run) setInterval(call goja.FunctionCall) goja.Value {
	interval := max(milliseconds(call.Argument(1)), time.Millisecond)
	return r.schedule(interval, interval, r.callback(call, 2))
}

func (r *run) setImmediate(call goja.FunctionCall) goja.Value {
	return r.schedule(0, 0, r.callback(call, 1))
}

func (r *run) clearTimer(call goja.FunctionCall) goja.Value {
	delete(r.timers.live, call.Argument(0).ToInteger())
	return goja.Undefined()
}

func (r *run) queueMicrotask(call goja.FunctionCall) goja.Value {
	action := r.callback(call, len(call.Arguments))
	promise, resolve, _ := r.vm.NewPromise()
	settled := r.vm.ToValue(promise).(*goja.Object)
	r.invoke(settled.Get("then"), settled, r.function("", func(goja.FunctionCall) goja.Value {
		action()
		return goja.Undefined()
	}))
	check(resolve(goja.Undefined()))
	return goja.Undefined()
}

// callback binds a call's first argument, a function, to its arguments from the given index on.
func (r *run) callback(call goja.FunctionCall, from int) func() {
	function := call.Argument(0)
	if !isFunction(function) {
		panic(r.vm.NewTypeError("the callback must be a function, but is %s", r.display(function)))
	}
	arguments := slices.Clone(call.Arguments[min(from, len(call.Arguments)):])
	return func() { r.invoke(function, goja.Undefined(), arguments...) }
}

func milliseconds(value goja.Value) time.Duration {
	if count := value.ToFloat(); count > 0 {
		return time.Duration(min(count*float64(time.Millisecond), float64(longestDelay)))
	}
	return 0
}

// A timerQueue is a heap, by due time and then by age.
type timerQueue []*timer

func (q *timerQueue) Len() int      { return len(*q) }
func (q *timerQueue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *timerQueue) Push(t any)    { *q = append(*q, t.(*timer)) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.due.Before(b.due) || a.due.Equal(b.due) && a.id < b.id
}

func (q *timerQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
