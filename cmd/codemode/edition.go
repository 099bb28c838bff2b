package main

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"codemode/proxy"
	"codemode/runtime"
	"codemode/runtime/explain"
	"codemode/runtime/install"
	"codemode/runtime/spec"
	"codemode/store"
	"codemode/store/config"
)

// An edition is the config as it was read at one time, and what was built from it. It never changes.
type edition struct {
	config *config.Config
	// stamp is the file when it was last looked at, and nil if there was none.
	stamp fs.FileInfo
	// notice says that the file has since been broken.
	notice string

	upstreams []*proxy.Upstream
	queue     *runtime.Queue
	finder    *spec.Finder
	installer *install.Installer
	explain   func(context.Context, string) string
}

// current returns the edition for the file as it is now. A look costs microseconds, so every request takes one.
func (a *app) current() *edition {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.purpose.serves || store.SurelyUnchanged(a.site.configPath, a.edition.stamp) {
		return a.edition
	}
	stamp, _ := os.Stat(a.site.configPath)
	if store.Unchanged(a.edition.stamp, stamp) {
		return a.edition
	}
	cfg, err := a.cli.readConfig(a.site)
	// An editor that saves in place leaves the file empty, or absent, for a moment. That must not lift the policy.
	if stamp == nil || stamp.Size() == 0 {
		err = errors.New(a.site.configPath + " is missing or empty")
	}
	if err == nil && a.purpose.shared {
		err = cfg.HTTP.Problem
	}
	if err == nil {
		slog.Info("the config was reloaded")
		a.edition = a.adopt(cfg, stamp)
		return a.edition
	}
	kept := *a.edition
	kept.stamp, kept.notice = stamp, "The config was edited and is now broken, so the last good one is in force: "+err.Error()
	slog.Warn(kept.notice)
	a.edition = &kept
	return a.edition
}

// latest returns the config without a look at its file, which the watcher takes often enough.
func (a *app) latest() *config.Config {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.edition.config
}

// adopt builds an edition, keeping of the last one all that the edit left alone.
func (a *app) adopt(cfg *config.Config, stamp fs.FileInfo) *edition {
	if a.purpose.samples {
		cfg.Servers = sampleServers()
	}
	a.mask.Add(cfg.Secrets(os.Environ())...)
	e := &edition{config: cfg, stamp: stamp, queue: runtime.NewQueue(cfg.Limits.Runs, a.purpose.shared)}
	e.upstreams = within(a.purpose.groups, a.upstreams.Configure(cfg.Pool, cfg.Servers))
	if len(e.upstreams) == 0 && len(a.purpose.groups) > 0 {
		e.notice = "No server is in the groups that codemode was started with: " + strings.Join(a.purpose.groups, ", ") + "."
		slog.Warn(e.notice)
	}
	e.finder = &spec.Finder{ModelDir: site{home: a.site.home, config: cfg}.modelDir()}
	if last := a.edition; last != nil {
		if last.config.Limits.Runs == cfg.Limits.Runs {
			e.queue = last.queue
		}
		if last.finder.ModelDir == e.finder.ModelDir {
			e.finder = last.finder
		}
		if e.finder == last.finder && last.config.Install == cfg.Install && slices.Equal(last.config.Registries, cfg.Registries) {
			e.installer = last.installer
		}
		if first := a.site.config; first.Database != cfg.Database || first.Limits.MessageBytes != cfg.Limits.MessageBytes {
			e.notice = "The edit to database or limits.messageBytes takes full effect only after a restart."
			slog.Warn(e.notice)
		}
	}
	if e.installer == nil {
		e.installer = install.New(install.Options{Registries: cfg.Registries, Mode: cfg.Install, ConfigPath: a.site.configPath, Cache: a.db, Model: e.finder.Model})
	}
	if bedrock := cfg.ExplainErrors.Bedrock; bedrock != nil {
		e.explain = explain.Bedrock(*bedrock)
	}
	return e
}

func within(groups []string, upstreams []*proxy.Upstream) []*proxy.Upstream {
	return slices.DeleteFunc(slices.Clone(upstreams), func(u *proxy.Upstream) bool { return !u.Config.InAny(groups) })
}
