package gate

import (
	"context"
	"strings"
	"sync"

	"codemode/proxy"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/typesgen"
)

// Check judges a script's visible call sites, and returns the first certain fault. A server that
// is unavailable is none: the script may never reach its call.
func (d *Directory) Check(ctx context.Context, sites []script.CallSite) error {
	reachable := d.awaitCatalogs(ctx, sites)
	for _, site := range sites {
		if site.Guarded {
			continue
		}
		server, err := d.Server(site.Server)
		if err == nil && reachable[server] {
			// A cached catalogue may be out of date, so it can pass a call but not refuse one.
			if err = server.checkSite(ctx, site, proxy.Cached); err != nil && server.State() != proxy.Running {
				err = server.checkSite(ctx, site, proxy.Live)
			}
		}
		if ctx.Err() != nil {
			return script.Interrupted(ctx).At(site.Position)
		}
		if fault := script.Diagnose(err, script.ScriptError); fault != nil && fault.Code != script.UpstreamUnavailable {
			return fault.At(site.Position)
		}
	}
	return nil
}

// awaitCatalogs gets the catalogues of the servers named, all at once, and reports which it got.
func (d *Directory) awaitCatalogs(ctx context.Context, sites []script.CallSite) map[*Server]bool {
	reachable := map[*Server]bool{}
	var unknown []*Server
	for _, site := range sites {
		if server, err := d.Server(site.Server); err == nil && !site.Guarded && !reachable[server] {
			reachable[server] = true
			if server.Upstream != nil && server.State() != proxy.Running {
				unknown = append(unknown, server)
			}
		}
	}
	errs := make([]error, len(unknown))
	var fetching sync.WaitGroup
	for i, server := range unknown {
		fetching.Go(func() { _, errs[i] = server.Catalog(ctx) })
	}
	fetching.Wait()
	for i, server := range unknown {
		reachable[server] = errs[i] == nil
	}
	return reachable
}

func (s *Server) checkSite(ctx context.Context, site script.CallSite, freshness proxy.Freshness) error {
	target, err := s.Tool(ctx, site.Tool, freshness)
	if err != nil {
		return err
	}
	if findings := schema.For(target.Input).CheckPartial(site.Literal, site.Computed, site.Open); len(findings.Faults) > 0 {
		return target.refusal(findings)
	}
	return nil
}

// refusal words faulty arguments, with the signature that the next attempt needs.
func (t Target) refusal(findings schema.Findings) *script.Diagnostic {
	const signatureBytes = 800
	return t.failure(script.InvalidArguments, "%s", strings.Join(findings.Faults, "; ")).
		WithHint("It takes " + typesgen.Type(t.Input, signatureBytes))
}
