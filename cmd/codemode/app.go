package main

import (
	"context"
	"log/slog"
	"sync"

	"codemode/cmd/codemode/internal/server"
	"codemode/cmd/codemode/internal/telemetry"
	"codemode/proxy"
	"codemode/runtime"
	"codemode/runtime/render"
	"codemode/store"
	"codemode/store/config"
)

// An app is the parts of codemode that all of its users share, wired together. Making one starts nothing.
type app struct {
	// runtime is the local user's, under the config that the app began with: all that a one-shot command needs.
	runtime *runtime.Runtime

	cli       *cli
	site      site
	purpose   purpose
	mask      *render.Mask
	db        *store.DB
	saved     *store.Tools
	upstreams *proxy.Pool
	drain     *server.Drain
	traces    *telemetry.Traces
	// onFinished may be added to before the app is used.
	onFinished []func(context.Context, *store.Run)

	mu      sync.Mutex
	edition *edition
	seats   map[string]*seat
}

// A purpose says what an app is for.
type purpose struct {
	// serves means many runs, under a config that may be edited meanwhile.
	serves bool
	// shared means that there may be several users.
	shared bool
	// groups, unless nil, bounds the servers.
	groups []string
	// samples stands the sample servers in for the configured ones.
	samples bool
}

var localUser = config.User{Admin: true}

func (c *cli) newApp(site site, purpose purpose) *app {
	cfg := site.config
	a := &app{cli: c, site: site, purpose: purpose, mask: new(render.Mask), db: site.database(), seats: map[string]*seat{}, drain: server.NewDrain()}
	slog.SetDefault(slog.New(slog.NewTextHandler(a.mask.Writer(c.stderr), &slog.HandlerOptions{Level: c.logLevel(purpose)})))
	var err error
	if a.traces, err = telemetry.NewTraces(context.Background(), buildVersion()); err != nil {
		slog.Warn("no traces will be sent", "error", err)
	} else if a.traces != nil {
		a.onFinished = append(a.onFinished, a.traces.Add)
	}
	a.saved = site.home.Tools(a.db)
	a.upstreams = proxy.New(proxy.Options{
		MessageBytes: cfg.Limits.MessageBytes, Cache: a.db, Version: buildVersion(), Environ: []string{c.lineage(site)},
		Tokens: site.home.Tokens(), OnSecrets: a.mask.Add, OnToolsChanged: a.relist,
	})
	a.edition = a.adopt(cfg, site.stamp)
	a.runtime = a.seatOf(localUser).runtime()
	return a
}

// logLevel keeps a one-shot command's stderr for its own messages.
func (c *cli) logLevel(purpose purpose) (level slog.Level) {
	if level.UnmarshalText([]byte(c.getenv("CODEMODE_LOG"))) != nil && !purpose.serves {
		return slog.LevelError
	}
	return level
}

// relist brings every user's tools/list up to date.
func (a *app) relist() {
	for _, s := range a.allSeats() {
		if face := s.face.Load(); face != nil {
			face.Relist()
		}
	}
}

func (a *app) close() {
	a.drain.Close(0)
	if a.traces != nil {
		_ = a.traces.Close()
	}
	for _, s := range a.allSeats() {
		s.close()
	}
	a.upstreams.Close()
	_ = a.db.Close()
}

// withApp gives body an app on the user's own home and config. What it prints is masked.
func (c *cli) withApp(body func(*app) error) error {
	site, err := c.load()
	if err != nil {
		return err
	}
	a := c.newApp(site, purpose{})
	defer a.close()
	c.stdout, c.stderr = a.mask.Writer(c.stdout), a.mask.Writer(c.stderr)
	return body(a)
}
