package server

import (
	"context"
	"math"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
)

// heartbeat is well within the minute after which clients give up on a silent request.
const heartbeat = 5 * time.Second

// A reporter sends the progress of one request to its client.
type reporter struct {
	stopping, stopped chan struct{}
}

// report sends the reports that come, and a heartbeat when none does, until it is stopped.
func report(ctx context.Context, session *mcp.ServerSession, token any, reports <-chan proxy.Progress) reporter {
	r := reporter{make(chan struct{}), make(chan struct{})}
	last := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: -1}
	send := func(p proxy.Progress) {
		// The protocol wants each value above the last, but several calls may be reporting at once.
		if p.Done <= last.Progress {
			p.Done = math.Floor(last.Progress) + 1
		}
		if p.Total < p.Done {
			p.Total = 0
		}
		last = &mcp.ProgressNotificationParams{ProgressToken: token, Progress: p.Done, Total: p.Total, Message: p.Message}
		_ = session.NotifyProgress(ctx, last)
	}
	go func() {
		defer close(r.stopped)
		for {
			select {
			case p := <-reports:
				send(p)
			case <-time.After(heartbeat):
				send(proxy.Progress{Done: max(last.Progress, 0) + 0.001, Total: last.Total, Message: last.Message})
			case <-r.stopping:
				for range len(reports) {
					send(<-reports)
				}
				return
			}
		}
	}()
	return r
}

// stop returns once all that was reported has been sent.
func (r reporter) stop() {
	close(r.stopping)
	<-r.stopped
}
