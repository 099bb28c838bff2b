// Package proxy connects to upstream MCP servers, and keeps them up. Results stay raw JSON from end to end.
package proxy

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"codemode/proxy/oauth"
	"codemode/store/config"
)

// Options configure a [Pool].
type Options struct {
	// MessageBytes bounds one message from a server.
	MessageBytes int
	// Cache may be nil.
	Cache Cache
	// Tokens may be nil. If it is not, OnSecrets is given every OAuth token and client secret before it is used.
	Tokens    oauth.Store
	OnSecrets func(...string)
	// Environ is added to the environment of every child.
	Environ []string
	// Version is what codemode tells servers of itself.
	Version string
	// OnToolsChanged, when set, is called after a server's tools turn out to differ from those known.
	OnToolsChanged func()
}

// A Pool holds the configured servers, and bounds how many run at once.
type Pool struct {
	options Options

	life    context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup

	mu        sync.Mutex
	settings  config.Pool
	upstreams []*Upstream
	vacated   chan struct{} // closed when a server may have become evictable; nil while nobody waits
}

// New returns a pool with no servers.
func New(options Options) *Pool {
	p := &Pool{options: options}
	p.life, p.end = context.WithCancelCause(context.Background())
	return p
}

// Configure sets the servers, and returns those that are not disabled. It starts none.
// One whose entry is unchanged keeps its session; any other stops once its calls are done.
func (p *Pool) Configure(settings config.Pool, servers []config.Server) []*Upstream {
	p.mu.Lock()
	old := slices.Clone(p.upstreams)
	p.settings, p.upstreams = settings, nil
	p.signalVacancy()
	for _, server := range servers {
		if server.Disabled {
			continue
		}
		if i := slices.IndexFunc(old, func(u *Upstream) bool { return u.Config.Name == server.Name && reflect.DeepEqual(u.Config, server) }); i >= 0 {
			p.upstreams = append(p.upstreams, old[i])
			old = slices.Delete(old, i, i+1)
			continue
		}
		p.upstreams = append(p.upstreams, &Upstream{
			Config: server, pool: p, breaker: new(breaker),
			memory: memory{cache: p.options.Cache, server: server.Name, fingerprint: server.Fingerprint},
		})
	}
	for _, u := range p.upstreams {
		u.breaker.configure(settings)
	}
	for _, u := range old {
		u.retired = true
	}
	current := p.upstreams
	p.mu.Unlock()
	for _, u := range old {
		u.rest()
	}
	return current
}

// makeRoom reports whether another server may start, having stopped an idle one if need be:
// first one that has only been asked for its tools, then the one unused for longest.
func (p *Pool) makeRoom() bool {
	var up int
	var idle []*Upstream
	for _, u := range p.upstreams {
		if u.current.state() != Idle && !u.Config.KeepsAlive() {
			up++
		}
		if u.evictable() {
			idle = append(idle, u)
		}
	}
	if up < p.settings.MaxServers || len(idle) == 0 {
		return up < p.settings.MaxServers
	}
	slices.MinFunc(idle, func(a, b *Upstream) int {
		switch aCalled, bCalled := a.current.session.called.Load(), b.current.session.called.Load(); {
		case aCalled == bCalled:
			return a.lastUsed.Compare(b.lastUsed)
		case bCalled:
			return -1
		}
		return 1
	}).dismiss("it made room for another server (pool.maxServers)")
	return true
}

func (p *Pool) vacancy() <-chan struct{} {
	if p.vacated == nil {
		p.vacated = make(chan struct{})
	}
	return p.vacated
}

func (p *Pool) signalVacancy() {
	if p.vacated != nil {
		close(p.vacated)
		p.vacated = nil
	}
}

func (p *Pool) announce() {
	if p.options.OnToolsChanged != nil {
		p.options.OnToolsChanged()
	}
}

// Close stops every server, and returns when they have gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end(errors.New("codemode is shutting down"))
	p.mu.Unlock()
	p.running.Wait()
}
