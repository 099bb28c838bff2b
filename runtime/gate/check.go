package gate

import (
	"context"
	"slices"
	"strings"
	"sync"

	"codemode/proxy"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/typesgen"
)

// Check judges a script's visible call sites, and returns the first certain fault. A server that
// is unavailable is none: the script may never reach its call.
func (r *Run) Check(ctx context.Context, sites []script.CallSite) error {
	sites = slices.DeleteFunc(sites, func(site script.CallSite) bool { return site.Guarded })
	r.awaitCatalogs(ctx, sites)
	for _, site := range sites {
		server, err := r.Directory.Server(site.Server)
		if _, down := r.unavailable.Load(server); err == nil && !down {
			// A cached catalogue may be out of date, so it can pass a call but not refuse one.
			if err = server.checkSite(ctx, site, proxy.Cached); err != nil && !server.running() {
				err = server.checkSite(ctx, site, proxy.Live)
			}
		}
		switch fault := script.Diagnose(err, script.ScriptError); {
		case ctx.Err() != nil:
			return script.Interrupted(ctx).At(site.Position)
		case fault == nil:
		case fault.Code == script.UpstreamUnavailable || fault.Code == script.AuthRequired:
			r.unavailable.Store(server, err)
		default:
			return fault.At(site.Position)
		}
	}
	return nil
}

// awaitCatalogs gets the catalogues of the servers named, all at once.
func (r *Run) awaitCatalogs(ctx context.Context, sites []script.CallSite) {
	var asked []*Server
	var fetching sync.WaitGroup
	for _, site := range sites {
		if server, err := r.Directory.Server(site.Server); err == nil && !slices.Contains(asked, server) && !server.running() {
			asked = append(asked, server)
			fetching.Go(func() {
				if _, err := server.Catalog(ctx); err != nil {
					r.unavailable.Store(server, err)
				}
			})
		}
	}
	fetching.Wait()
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
