// Package proxy connects to upstream MCP servers. Results stay raw JSON from end to end.
package proxy

import (
	"context"
	"errors"
	"sync"

	"codemode/store/config"
)

// Options configure a [Pool].
type Options struct {
	Servers []config.Server
	// MessageBytes bounds one message from a server.
	MessageBytes int
	// Cache may be nil.
	Cache Cache
	// Version is what codemode tells servers of itself.
	Version string
}

// A Pool holds every configured server.
type Pool struct {
	options   Options
	upstreams []*Upstream

	life    context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup
}

// New returns a pool in which nothing has started.
func New(options Options) *Pool {
	p := &Pool{options: options}
	p.life, p.end = context.WithCancelCause(context.Background())
	for _, server := range options.Servers {
		if !server.Disabled {
			p.upstreams = append(p.upstreams, &Upstream{Config: server, pool: p, memory: memory{cache: options.Cache, server: server.Name, fingerprint: server.Fingerprint()}})
		}
	}
	return p
}

// Upstreams returns the servers that are not disabled, in order of name.
func (p *Pool) Upstreams() []*Upstream { return p.upstreams }

// Close stops every server, and returns when they have gone.
func (p *Pool) Close() {
	p.end(errors.New("codemode is shutting down"))
	p.running.Wait()
}
