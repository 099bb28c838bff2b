package main

import (
	"context"
	"log/slog"
	"time"

	"codemode/runtime"
	"codemode/store"
)

// watchEvery is how often the files are looked at. Polling, unlike notifications, works on a shared volume too.
const watchEvery = 500 * time.Millisecond

// watch follows what is changed on disk, until ctx ends.
func (a *app) watch(ctx context.Context) {
	var judged *runtime.Runtime
	var versioned map[*store.Tool]bool
	for ticks := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if rt := a.seatOf(localUser).runtime(); rt != judged {
			judged = rt
			for _, warning := range rt.Directory.IdleRules(ctx, rt.Policy) {
				slog.Warn(warning)
			}
		}
		versioned = a.keepVersions(ctx, versioned)
		a.relist()
	}
}

// keepVersions records each tool that has changed since it was last seen, so that an edit by hand can be rolled back to.
func (a *app) keepVersions(ctx context.Context, before map[*store.Tool]bool) map[*store.Tool]bool {
	tools, _ := a.saved.List()
	seen := make(map[*store.Tool]bool, len(tools))
	for _, tool := range tools {
		if seen[tool] = true; !before[tool] {
			if _, err := a.saved.Versions(ctx, tool.Name); err != nil && ctx.Err() == nil {
				slog.Warn("a version of a saved tool was not recorded", "tool", tool.Name, "error", err)
			}
		}
	}
	return seen
}
