package main

import (
	"context"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"time"

	"codemode/proxy/pipe"
	"codemode/runtime/worker"
	"codemode/store"
)

// tuneForServing trades memory for fewer collections while runs are coming, and gives it back when they stop.
func (a *app) tuneForServing() {
	const restAfter = time.Second
	debug.SetGCPercent(200)
	rest := time.AfterFunc(restAfter, worker.Shrinker())
	a.onFinished = append(a.onFinished, func(context.Context, *store.Run) { rest.Reset(restAfter) })
}

// tuneForStdio puts the server on one core. With one client it only passes messages along,
// and waking a second thread for each costs more than the work; scripts run in the workers.
func (c *cli) tuneForStdio() {
	if c.stdin == os.Stdin && pipe.PollStdin() {
		c.stdin, c.stdout = pipe.Quick(os.Stdin), pipe.Quick(os.Stdout)
		goruntime.GOMAXPROCS(1)
	}
}
