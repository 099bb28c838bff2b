package main

import (
	"context"
	"log/slog"
	"os"
	"slices"

	"codemode/proxy"
	"codemode/runtime"
	"codemode/runtime/explain"
	"codemode/runtime/gate"
	"codemode/runtime/observe"
	"codemode/runtime/render"
	"codemode/runtime/spec"
	"codemode/runtime/worker"
	"codemode/store"
)

// An app is the parts of codemode, wired together. Making one starts nothing.
type app struct {
	runtime *runtime.Runtime
	// onToolsChanged may be set before the app is used.
	onToolsChanged func()

	db        *store.DB
	upstreams *proxy.Pool
	workers   *worker.Pool
}

// A lifetime says how many runs an app should expect.
type lifetime bool

const (
	oneShot   lifetime = false
	longLived lifetime = true
)

func (c *cli) newApp(site site, life lifetime, groups []string) *app {
	cfg, mask := site.config, new(render.Mask)
	mask.Add(cfg.Secrets(os.Environ())...)
	slog.SetDefault(slog.New(slog.NewTextHandler(mask.Writer(c.stderr), &slog.HandlerOptions{Level: c.logLevel(life)})))

	a := &app{db: site.home.Database(), onToolsChanged: func() {}}
	a.upstreams = proxy.New(proxy.Options{
		Settings: cfg.Pool, MessageBytes: cfg.Limits.MessageBytes, Cache: a.db, Version: buildVersion(),
		Tokens: site.home.Tokens(), OnSecrets: mask.Add,
		Environ: []string{c.lineage(site)}, OnToolsChanged: func() { a.onToolsChanged() },
	})
	a.workers = worker.NewPool(worker.Options{
		Command: workerCommand, MemoryMB: cfg.Limits.MemoryMB, MessageBytes: cfg.Limits.MessageBytes, Spare: life == longLived,
	})
	saved := site.home.Tools(a.db)
	reachable := slices.DeleteFunc(slices.Clone(a.upstreams.Configure(cfg.Servers)), func(u *proxy.Upstream) bool { return !u.Config.InAny(groups) })
	directory := gate.NewDirectory(reachable, saved)
	a.runtime = &runtime.Runtime{
		Executor: a.workers, Directory: directory, Saved: saved, Account: a.db.Account(""), Limits: cfg.Limits, Mask: mask,
		User: store.Editor{Admin: true}, Policy: cfg.Policy, Admit: runtime.NewQueue(cfg.Limits.Runs, false).For(""),
		OnFinished: func(context.Context, *store.Run) { a.db.Tend(cfg.History) },
	}
	if bedrock := cfg.ExplainErrors.Bedrock; bedrock != nil {
		a.runtime.Explain = explain.Bedrock(*bedrock)
	}
	a.runtime.Spec = &spec.Spec{
		Directory: directory, Observer: observe.New(a.runtime.Account), Finder: &spec.Finder{ModelDir: site.modelDir()}, Budget: cfg.Limits.OutputBytes,
	}
	return a
}

// logLevel keeps a one-shot command's stderr for its own messages.
func (c *cli) logLevel(life lifetime) (level slog.Level) {
	if level.UnmarshalText([]byte(c.getenv("CODEMODE_LOG"))) != nil && life == oneShot {
		return slog.LevelError
	}
	return level
}

func (a *app) close() {
	a.runtime.Spec.Observer.Flush()
	a.workers.Close()
	a.upstreams.Close()
	_ = a.db.Close()
}

// withApp gives body an app on the user's own home and config. What it prints is masked.
func (c *cli) withApp(body func(*app) error) error {
	site, err := c.load()
	if err != nil {
		return err
	}
	a := c.newApp(site, oneShot, nil)
	defer a.close()
	c.stdout, c.stderr = a.runtime.Mask.Writer(c.stdout), a.runtime.Mask.Writer(c.stderr)
	return body(a)
}
