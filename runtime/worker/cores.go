package worker

import (
	"runtime"
	"sync"
	"time"
)

// widenAfter is how long a script computes before its garbage collector gets the other cores.
const (
	widenAfter      = 4 * time.Millisecond
	longestPatience = 16 * time.Millisecond
)

// cores keeps a worker on one core until a script needs more. On one, a reply goes from the pipe
// to the script without waking another thread, which is much of the cost of a small script or call.
type cores struct {
	all       int
	computing func(time.Duration) bool

	mu    sync.Mutex
	timer *time.Timer // the running script's
	wide  bool
}

// newCores takes a test of whether the script has been computing for a time, rather than making calls.
func newCores(computing func(time.Duration) bool) *cores {
	return &cores{all: runtime.GOMAXPROCS(1), computing: computing}
}

func (c *cores) busy() {
	// The longer a script has waited for calls, the less often it is looked at.
	patience := widenAfter
	c.mu.Lock()
	defer c.mu.Unlock()
	var timer *time.Timer
	timer = time.AfterFunc(patience, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		switch {
		case c.timer != timer:
		case !c.computing(widenAfter / 2):
			patience = min(2*patience, longestPatience)
			timer.Reset(patience)
		default:
			c.wide = true
			runtime.GOMAXPROCS(c.all)
		}
	})
	c.timer = timer
}

func (c *cores) idle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer.Stop(); c.wide {
		runtime.GOMAXPROCS(1)
	}
	c.timer, c.wide = nil, false
}
