package runtime

import (
	"context"
	"slices"
	"sync"

	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/runtime/spec"
	"codemode/store"
)

// A siteCache keeps the call sites of saved tools, so that a review compiles only those that have changed.
type siteCache struct {
	mu     sync.Mutex
	byTool map[*store.Tool]compiled
}

type compiled struct {
	sites []script.CallSite
	err   *script.Diagnostic
}

// Review says what is wrong with each saved tool that no longer compiles, has a broken schema, or that makes a call which its server would now refuse.
func (rt *Runtime) Review(ctx context.Context, tools []*store.Tool) map[*store.Tool]*script.Diagnostic {
	ctx, cancel := context.WithTimeout(ctx, spec.Patience)
	defer cancel()
	byTool := rt.compileAll(ctx, tools)
	var all []script.CallSite
	for _, c := range byTool {
		all = append(all, c.sites...)
	}
	audit := rt.Directory.Audit(ctx, all)
	faults := map[*store.Tool]*script.Diagnostic{}
	for tool, c := range byTool {
		if faults[tool] = c.err; c.err == nil {
			faults[tool] = audit(c.sites)
		}
		if err := schema.For(tool.InputSchema).Err(); err != nil && faults[tool] == nil {
			faults[tool] = script.Errorf(script.InvalidArguments, "its arguments are not validated, since inputSchema is not a valid JSON Schema: %v", err)
		}
	}
	return faults
}

func (rt *Runtime) compileAll(ctx context.Context, tools []*store.Tool) map[*store.Tool]compiled {
	rt.sites.mu.Lock()
	defer rt.sites.mu.Unlock()
	byTool := make(map[*store.Tool]compiled, len(tools))
	for _, tool := range tools {
		c, known := rt.sites.byTool[tool]
		// Any other failure, such as a full queue, may pass.
		if known = known && (c.err == nil || c.err.Code == script.Syntax); !known {
			c.err = rt.vet(ctx, tool, script.Language(tool.Language), func(sites []script.CallSite) []script.CallSite {
				c.sites = slices.Clone(sites)
				return nil
			})
		}
		if known || ctx.Err() == nil {
			byTool[tool] = c
		}
	}
	rt.sites.byTool = byTool
	return byTool
}
