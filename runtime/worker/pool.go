// Package worker runs other executors in a confined child process. An interrupt cannot stop
// everything that a script can do, and a Go process cannot survive running out of memory or stack;
// a child can be killed, and can die.
package worker

import (
	"context"
	"os/exec"
	"sync"
	"time"

	"codemode/runtime/script"
)

const (
	// warmAfter is how long the pool may be out of idle workers before it starts a spare. Most runs end sooner.
	warmAfter = 25 * time.Millisecond
	// Workers beyond the first go soon after a burst of runs, and that one when its user has long been away.
	surplusLife = 1500 * time.Millisecond
	idleLife    = 30 * time.Minute
)

// Options configure a [Pool].
type Options struct {
	// Command returns a command that calls [Serve] with this memory cap.
	Command  func(memoryMB int) *exec.Cmd
	MemoryMB int
	// MessageBytes bounds one value from a script.
	MessageBytes int
	// Spare keeps a started worker ready once the first has been used.
	Spare bool
}

// A Pool is a [script.Executor] that gives each run a worker process to itself.
type Pool struct {
	options Options

	mu                 sync.Mutex
	idle               []*process // the most recently used last
	closed             bool
	warm, trim, expire *time.Timer
}

// NewPool returns a pool that starts no process until it is used.
func NewPool(options Options) *Pool {
	p := &Pool{options: options}
	p.trim = time.AfterFunc(surplusLife, func() { p.keepOnly(1) })
	p.warm = time.AfterFunc(idleLife, p.addSpare)
	p.warm.Stop()
	p.expire = time.AfterFunc(idleLife, func() { p.keepOnly(0) })
	return p
}

// Execute implements [script.Executor].
func (p *Pool) Execute(ctx context.Context, req script.Request, host script.Host) (script.Result, error) {
	if ctx.Err() != nil {
		return script.Result{}, script.Interrupted(ctx)
	}
	worker, err := p.start(req)
	if err != nil {
		return script.Result{}, script.Errorf(script.Limit, "a worker process could not start: %v", err)
	}
	result, reusable, err := worker.attend(ctx, host)
	if reusable {
		p.put(worker)
	} else {
		worker.stop()
	}
	return result, err
}

// start hands the request to a worker, passing over any that died while it was idle.
func (p *Pool) start(req script.Request) (*process, error) {
	for {
		worker := p.take()
		fresh := worker == nil
		if fresh {
			var err error
			if worker, err = spawn(p.options); err != nil {
				return nil, err
			}
		}
		// A fresh worker's failure is left for attend to explain.
		if worker.link.send(startFrame, 0, req, nil) == nil || fresh {
			return worker, nil
		}
		worker.stop()
	}
}

func (p *Pool) take() (worker *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		worker, p.idle = p.idle[last], p.idle[:last]
	}
	if len(p.idle) == 0 && p.options.Spare && !p.closed {
		p.warm.Reset(warmAfter)
	}
	return worker
}

func (p *Pool) addSpare() {
	// If this fails, so will the next run's own attempt, which reports it.
	if worker, err := spawn(p.options); err == nil {
		p.put(worker)
	}
}

func (p *Pool) put(worker *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		worker.stop()
		return
	}
	p.idle = append(p.idle, worker)
	p.warm.Stop()
	if p.expire.Reset(idleLife); len(p.idle) > 1 {
		p.trim.Reset(surplusLife)
	}
}

func (p *Pool) keepOnly(n int) {
	p.mu.Lock()
	surplus := p.idle[:max(0, len(p.idle)-n)]
	p.idle = p.idle[len(surplus):]
	p.mu.Unlock()
	for _, worker := range surplus {
		worker.stop()
	}
}

// Close stops the idle workers. A busy one stops when its run ends.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.warm.Stop()
	p.trim.Stop()
	p.expire.Stop()
	p.mu.Unlock()
	p.keepOnly(0)
}
