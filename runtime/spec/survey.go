package spec

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"codemode/proxy/catalog"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
)

const (
	// Patience is how long a listing waits for one server, which goes on starting after that.
	Patience = 30 * time.Second
	// startsAtOnce keeps a crowd of starting servers from starving each other.
	startsAtOnce = 16
)

// An Entry is a server with its tools, or with the reason why they are not known.
type Entry struct {
	Server *gate.Server
	// Catalog has every tool, and Shown those that a model is told of.
	Catalog, Shown *catalog.Catalog
	Err            error
}

// Survey gets the catalogues of servers, in parallel.
func Survey(ctx context.Context, servers []*gate.Server) []Entry {
	return SurveyWith(ctx, servers, func() {})
}

// SurveyWith is [Survey], and calls done as each server is, from any goroutine.
func SurveyWith(ctx context.Context, servers []*gate.Server, done func()) []Entry {
	entries := make([]Entry, len(servers))
	var group errgroup.Group
	group.SetLimit(startsAtOnce)
	for i, server := range servers {
		visit := func() error {
			defer done()
			entries[i] = survey(ctx, server)
			return nil
		}
		if server.Upstream == nil || server.Known(ctx) != nil {
			_ = visit()
		} else {
			group.Go(visit)
		}
	}
	_ = group.Wait()
	return entries
}

func survey(ctx context.Context, server *gate.Server) Entry {
	wait := Patience
	if server.Upstream != nil {
		// A server that never answers holds up the first listing, not every one.
		wait = max(Patience-server.Upstream.Trying(), time.Second)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, errStarting)
	defer cancel()
	tools, err := server.Catalog(ctx)
	if err != nil {
		return Entry{Server: server, Err: err}
	}
	return Entry{Server: server, Catalog: tools, Shown: server.Shown(tools)}
}

var errStarting = errors.New("it is still starting; try again shortly")

// Problem words Err.
func (e Entry) Problem() string { return script.Diagnose(e.Err, script.UpstreamUnavailable).Message }

// Status says in a line how many tools a server has and whether it is running, or what is wrong with it.
func (e Entry) Status() string {
	if e.Err != nil {
		return e.Problem()
	}
	state, cause := e.Server.State()
	status := fmt.Sprintf("%s: %s, %s", e.Server.Name, render.Count(len(e.Shown.Tools), "tool"), state)
	if cause != nil {
		status += ": " + cause.Error()
	}
	return status
}
