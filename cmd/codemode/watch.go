package main

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"codemode/runtime"
	"codemode/store"
)

// watchEvery is how often the files are looked at. Polling, unlike notifications, works on a shared volume too.
const watchEvery = 500 * time.Millisecond

// watch follows what is changed on disk, until ctx ends.
func (a *app) watch(ctx context.Context) {
	var followed *runtime.Runtime
	var known []*store.Tool
	for ticks := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		rt := a.seatOf(localUser).runtime()
		tools, _ := a.saved.List()
		if rt == followed && slices.Equal(tools, known) {
			continue
		}
		a.relist()
		if rt != followed {
			for _, warning := range rt.Directory.IdleRules(ctx, rt.Policy) {
				slog.Warn(warning)
			}
		}
		a.keepVersions(ctx, slices.DeleteFunc(slices.Clone(tools), func(tool *store.Tool) bool { return slices.Contains(known, tool) }))
		followed, known = rt, tools
	}
}

// keepVersions records tools as they are now, so that an edit by hand can be rolled back to.
func (a *app) keepVersions(ctx context.Context, tools []*store.Tool) {
	for _, tool := range tools {
		if err := a.saved.Keep(ctx, tool.Name); err != nil {
			if ctx.Err() == nil {
				slog.Warn("the versions of saved tools were not recorded", "error", err)
			}
			return
		}
	}
}
