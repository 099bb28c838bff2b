package spec

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"codemode/proxy/catalog"
	"codemode/runtime/gate"
	"codemode/runtime/script"
)

const (
	// patience is how long a listing waits for one server, which goes on starting after that.
	patience = 30 * time.Second
	// startsAtOnce keeps a crowd of starting servers from starving each other.
	startsAtOnce = 16
)

// An Entry is a server with its tools, or with the reason why they are not known.
type Entry struct {
	Server  *gate.Server
	Catalog *catalog.Catalog
	Err     error
}

// Survey gets the catalogues of servers, in parallel.
func Survey(ctx context.Context, servers []*gate.Server) []Entry {
	entries := make([]Entry, len(servers))
	var group errgroup.Group
	group.SetLimit(startsAtOnce)
	for i, server := range servers {
		group.Go(func() error {
			ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("it is still starting; try again shortly"))
			defer cancel()
			tools, err := server.Catalog(ctx)
			entries[i] = Entry{server, tools, err}
			return nil
		})
	}
	_ = group.Wait()
	return entries
}

// Problem words Err.
func (e Entry) Problem() string { return script.Diagnose(e.Err, script.UpstreamUnavailable).Message }
