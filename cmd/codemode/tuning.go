package main

import (
	"context"
	"os"
	goruntime "runtime"
	"time"

	_ "codemode/cmd/codemode/internal/gcpace"
	"codemode/proxy/pipe"
	"codemode/runtime/worker"
	"codemode/store"
)

// tuneForServing gives memory back when runs stop coming.
func (a *app) tuneForServing() {
	const restAfter = time.Second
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
