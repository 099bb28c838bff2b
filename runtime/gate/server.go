package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"codemode/proxy"
	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/store"
)

// A Server is an upstream, or the saved tools.
type Server struct {
	Name string
	// Upstream is nil for the saved tools.
	Upstream *proxy.Upstream
	saved    *savedTools
	shown    atomic.Pointer[excerpt]
}

// A Target is a tool that has been resolved.
type Target struct {
	Server *Server
	*catalog.Tool
	// Saved is set when the tool is a saved one.
	Saved   *store.Tool
	hasTwin bool
}

func (t Target) String() string { return t.Server.Name + "." + t.Name }

// Writes reports whether a call may change something. A saved tool is judged by the calls that it makes.
func (t Target) Writes() bool { return t.Server.Upstream != nil && !t.Server.Upstream.Reads(t.Tool) }

func (t Target) failure(code script.Code, format string, args ...any) *script.Diagnostic {
	return t.blame(script.Errorf(code, format, args...))
}

// blame returns a copy of a failure that names the target.
func (t Target) blame(failure *script.Diagnostic) *script.Diagnostic {
	blamed := *failure
	blamed.Server, blamed.Tool = t.Server.Name, t.Name
	return &blamed
}

// Target pairs the server with a tool from its catalogue.
func (s *Server) Target(tool *catalog.Tool) Target {
	target := Target{Server: s, Tool: tool}
	if s.Upstream == nil {
		target.Saved, _ = s.saved.files.Get(tool.Name)
	}
	return target
}

// State says whether the server is running and, when it is failing, why.
func (s *Server) State() (proxy.State, error) {
	if s.Upstream == nil {
		return proxy.Running, nil
	}
	return s.Upstream.State()
}

func (s *Server) running() bool {
	state, _ := s.State()
	return state == proxy.Running
}

// Shows reports whether a model is told of a tool. Scripts can call it either way.
func (s *Server) Shows(tool string) bool { return s.Upstream == nil || s.Upstream.Config.Shows(tool) }

// Shown returns the part of the server's catalogue that a model is told of: the same one each time, for the same catalogue.
func (s *Server) Shown(all *catalog.Catalog) *catalog.Catalog {
	if last := s.shown.Load(); last != nil && last.all == all {
		return last.part
	}
	part := all
	if hidden := func(tool *catalog.Tool) bool { return !s.Shows(tool.Name) }; slices.ContainsFunc(all.Tools, hidden) {
		part = catalog.New(all.Instructions, slices.DeleteFunc(slices.Clone(all.Tools), hidden))
	}
	s.shown.Store(&excerpt{all, part})
	return part
}

type excerpt struct{ all, part *catalog.Catalog }

// Known returns the server's tools if they are known without asking it, and otherwise nil.
func (s *Server) Known(ctx context.Context) *catalog.Catalog {
	if s.Upstream == nil {
		return s.saved.catalog()
	}
	return s.Upstream.Known(ctx)
}

// Catalog returns the server's tools, and starts the server only if they are not cached.
func (s *Server) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	return s.catalog(ctx, proxy.Cached)
}

func (s *Server) catalog(ctx context.Context, freshness proxy.Freshness) (*catalog.Catalog, error) {
	if s.Upstream == nil {
		return s.saved.catalog(), nil
	}
	tools, err := s.Upstream.Catalog(ctx, freshness)
	if err != nil {
		return nil, s.diagnose(err)
	}
	return tools, nil
}

// Tool resolves a spelling. Before it gives up, it asks the server for its tools again.
func (s *Server) Tool(ctx context.Context, spelling string, freshness proxy.Freshness) (Target, error) {
	if s.Upstream == nil {
		// The exact name needs no look at the other files, nor does a spelling while no file has come or gone.
		if target, err := s.savedTool(s.saved.exactName(spelling)); !errors.Is(err, store.ErrNoTool) {
			return target, err
		}
	}
	tools, err := s.catalog(ctx, freshness)
	if err == nil && s.Upstream != nil && len(tools.Resolve(spelling)) == 0 {
		tools, err = s.catalog(ctx, proxy.Refetched)
	}
	if err != nil {
		return Target{}, err
	}
	return s.resolve(tools, spelling)
}

func (s *Server) resolve(tools *catalog.Catalog, spelling string) (Target, error) {
	var failure *script.Diagnostic
	switch fits := tools.Resolve(spelling); len(fits) {
	case 1:
		if s.Upstream == nil {
			return s.savedTool(fits[0].Name)
		}
		return Target{Server: s, Tool: fits[0], hasTwin: tools.HasTwin(fits[0].Name)}, nil
	case 0:
		failure = script.Errorf(script.UnknownTool, "%s has no tool named %q", s.Name, spelling).WithHint(suggest(spelling, s.Shown(tools).Names(), "Its tools"))
	default:
		failure = ambiguous(script.UnknownTool, spelling, catalog.New("", fits).Names()).
			WithHint(fmt.Sprintf("Use the exact name, as in servers[%q][%q].", s.Name, fits[0].Name))
	}
	failure.Server, failure.Tool = s.Name, spelling
	return Target{}, failure
}

// diagnose words a failure to learn the server's tools.
func (s *Server) diagnose(err error) *script.Diagnostic {
	if d, ok := errors.AsType[*script.Diagnostic](err); ok {
		return d
	}
	if fault, ok := errors.AsType[*proxy.Error](err); ok && fault.Fault == proxy.NeedsLogin {
		return &script.Diagnostic{Code: script.AuthRequired, Message: fmt.Sprintf("%s: %v", s.Name, err), Server: s.Name}
	}
	return &script.Diagnostic{Code: script.UpstreamUnavailable, Message: fmt.Sprintf("%s is unavailable: %v", s.Name, err), Server: s.Name}
}
