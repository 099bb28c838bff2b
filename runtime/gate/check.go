package gate

import (
	"context"
	"slices"
	"strings"
	"sync"

	"codemode/proxy"
	"codemode/proxy/catalog"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/typesgen"
)

// Check judges a script's visible call sites, and returns the first certain fault. A server that
// is unavailable is none: the script may never reach its call.
func (r *Run) Check(ctx context.Context, sites []script.CallSite) error {
	sites = slices.DeleteFunc(sites, func(site script.CallSite) bool { return site.Guarded })
	r.Directory.eachServer(sites, func(server *Server) {
		if server.running() {
			return
		}
		if _, err := server.Catalog(ctx); err != nil {
			r.unavailable.Store(server, err)
			r.noteSlowStart(server)
		}
	})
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

// noteSlowStart tells a run that has given up on a server that it was waiting for its start, and not for a tool.
func (r *Run) noteSlowStart(server *Server) {
	if state, _ := server.State(); state == proxy.Starting {
		r.Warn(server.Name + " was still starting. `codemode doctor` says why, if it never does.")
	}
}

// Audit starts the servers that sites name, and returns a judge of any of those sites by the tools offered now.
// A server that cannot say which it offers gets the benefit of the doubt.
func (d *Directory) Audit(ctx context.Context, sites []script.CallSite) func([]script.CallSite) *script.Diagnostic {
	var offered sync.Map
	d.eachServer(sites, func(server *Server) {
		if tools, err := server.catalog(ctx, proxy.Live); err == nil {
			offered.Store(server, tools)
		}
	})
	return func(sites []script.CallSite) *script.Diagnostic {
		for _, site := range sites {
			server, err := d.Server(site.Server)
			if tools, known := offered.Load(server); known {
				var target Target
				if target, err = server.resolve(tools.(*catalog.Catalog), site.Tool); err == nil {
					err = target.checkSite(site)
				}
			}
			if err != nil {
				return script.Diagnose(err, script.ScriptError).At(site.Position)
			}
		}
		return nil
	}
}

// eachServer does work for each server that sites name, all at once.
func (d *Directory) eachServer(sites []script.CallSite, work func(*Server)) {
	var named []*Server
	var working sync.WaitGroup
	for _, site := range sites {
		if server, err := d.Server(site.Server); err == nil && !slices.Contains(named, server) {
			named = append(named, server)
			working.Go(func() { work(server) })
		}
	}
	working.Wait()
}

func (s *Server) checkSite(ctx context.Context, site script.CallSite, freshness proxy.Freshness) error {
	target, err := s.Tool(ctx, site.Tool, freshness)
	if err != nil {
		return err
	}
	return target.checkSite(site)
}

func (t Target) checkSite(site script.CallSite) error {
	if findings := schema.For(t.Input).CheckPartial(site.Literal, site.Computed, site.Open); len(findings.Faults) > 0 {
		return t.refusal(findings)
	}
	return nil
}

// refusal words faulty arguments, with the signature that the next attempt needs.
func (t Target) refusal(findings schema.Findings) *script.Diagnostic {
	const signatureBytes = 800
	return t.failure(script.InvalidArguments, "%s", strings.Join(findings.Faults, "; ")).
		WithHint("It takes " + typesgen.Type(t.Input, signatureBytes))
}
