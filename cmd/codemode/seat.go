package main

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"codemode/cmd/codemode/internal/server"
	"codemode/runtime"
	"codemode/runtime/gate"
	"codemode/runtime/observe"
	"codemode/runtime/spec"
	"codemode/runtime/worker"
	"codemode/store"
	"codemode/store/config"
)

// A seat is the parts of codemode that one user has to themselves.
type seat struct {
	app      *app
	user     config.User
	observer *observe.Observer
	face     atomic.Pointer[server.Server]

	mu      sync.Mutex
	edition *edition
	built   *runtime.Runtime
	workers *worker.Pool
}

// seatOf returns a user's seat. The same name with other rights has another, over the same private data.
func (a *app) seatOf(user config.User) *seat {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := user.Key()
	if a.seats[key] == nil {
		a.seats[key] = &seat{app: a, user: user, observer: observe.New(a.db.Account(user.Name))}
	}
	return a.seats[key]
}

func (a *app) allSeats() []*seat {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.seats))
}

// server returns the user's MCP server.
func (s *seat) server() *server.Server {
	if s.face.Load() == nil {
		s.face.CompareAndSwap(nil, server.New(s.runtime, s.app.drain, buildVersion()))
	}
	return s.face.Load()
}

// runtime returns the user's runtime under the config as it is now.
func (s *seat) runtime() *runtime.Runtime {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.app.current(); e != s.edition {
		s.renewWorkers(e.config.Limits)
		s.edition, s.built = e, s.build(e)
	}
	return s.built
}

func (s *seat) renewWorkers(limits config.Limits) {
	if s.workers != nil {
		if last := s.built.Limits; last.MemoryMB == limits.MemoryMB && last.MessageBytes == limits.MessageBytes {
			return
		}
		s.workers.Close()
	}
	s.workers = worker.NewPool(worker.Options{Command: workerCommand, MemoryMB: limits.MemoryMB, MessageBytes: limits.MessageBytes, Spare: s.app.purpose.serves})
}

func (s *seat) build(e *edition) *runtime.Runtime {
	a, cfg := s.app, e.config
	directory := gate.NewDirectory(within(s.user.Groups, e.upstreams), a.saved)
	return &runtime.Runtime{
		User: store.Editor{Name: s.user.Name, Admin: s.user.Admin}, Account: a.db.Account(s.user.Name),
		Executor: s.workers, Directory: directory, Saved: a.saved, Mask: a.mask, Installer: e.installer, Config: cfg,
		Spec:  &spec.Spec{Directory: directory, Observer: s.observer, Finder: e.finder, Mask: a.mask, Budget: cfg.Limits.OutputBytes, Notice: e.notice, OffersRegistry: cfg.Offers("search_registry")},
		Admit: e.queue.For(s.user.Name), Explain: e.explain, Latest: a.latest,
		OnFinished: func(ctx context.Context, run *store.Run) {
			for _, tell := range a.onFinished {
				tell(ctx, run)
			}
			a.db.Tend(cfg.History)
		},
	}
}

func (s *seat) close() {
	s.observer.Flush()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workers != nil {
		s.workers.Close()
	}
}
