package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"codemode/proxy"
	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/ident"
)

// A Directory is the servers that a caller can reach, and finds them by any spelling.
type Directory struct {
	servers []*Server
	names   []string
	index   ident.Index
}

// NewDirectory lists the upstreams, and the saved tools after them.
func NewDirectory(upstreams []*proxy.Upstream, saved *store.Tools) *Directory {
	d := &Directory{}
	for _, upstream := range upstreams {
		d.servers = append(d.servers, &Server{Name: upstream.Config.Name, Upstream: upstream})
	}
	d.servers = append(d.servers, &Server{Name: script.SavedServer, saved: saved})
	for _, server := range d.servers {
		if !slices.Contains(d.names, server.Name) {
			d.names = append(d.names, server.Name)
		}
	}
	d.index = ident.NewIndex(d.names)
	return d
}

// Servers returns every server; the last holds the saved tools.
func (d *Directory) Servers() []*Server { return d.servers }

// Names returns every server's exact name.
func (d *Directory) Names() []string { return d.names }

// Server resolves a spelling.
func (d *Directory) Server(spelling string) (*Server, error) {
	fits := d.index.Resolve(spelling)
	switch {
	case len(fits) > 1:
		return nil, ambiguous(script.UnknownServer, spelling, fits).WithHint(fmt.Sprintf("Use the exact name, as in servers[%q].", fits[0]))
	case len(fits) == 1 && fits[0] == script.SavedServer:
		return d.servers[len(d.servers)-1], nil
	case len(fits) == 1:
		return d.servers[slices.IndexFunc(d.servers, func(s *Server) bool { return s.Name == fits[0] })], nil
	}
	return nil, script.Errorf(script.UnknownServer, "there is no server named %q", spelling).WithHint(suggest(spelling, d.names, "Servers"))
}

// A Server is an upstream, or the saved tools.
type Server struct {
	Name string
	// Upstream is nil for the saved tools.
	Upstream *proxy.Upstream
	saved    *store.Tools
}

// A Target is a tool that has been resolved.
type Target struct {
	Server *Server
	*catalog.Tool
	// Saved is set when the tool is a saved one.
	Saved *store.Tool
}

func (t Target) String() string { return t.Server.Name + "." + t.Name }

// Writes reports whether a call may change something. A saved tool is judged by the calls that it makes.
func (t Target) Writes() bool { return t.Server.Upstream != nil && !t.Server.Upstream.Reads(t.Tool) }

// Catalog returns the server's tools, and starts the server if that is the only way to know them.
func (s *Server) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	if s.Upstream != nil {
		tools, err := s.Upstream.Catalog(ctx)
		return tools, s.diagnose(err)
	}
	saved, _ := s.saved.List()
	tools := make([]*catalog.Tool, len(saved))
	for i, tool := range saved {
		tools[i] = describeSaved(tool)
	}
	return catalog.New("", tools), nil
}

func describeSaved(tool *store.Tool) *catalog.Tool {
	return &catalog.Tool{Name: tool.Name, Description: tool.Description, Input: tool.InputSchema}
}

// Tool resolves a spelling. Before it gives up, it asks the server for its tools again.
func (s *Server) Tool(ctx context.Context, spelling string) (Target, error) {
	if s.Upstream == nil {
		// The exact name needs no look at the other files.
		if target, err := s.savedTool(spelling); !errors.Is(err, store.ErrNoTool) {
			return target, err
		}
	}
	tools, err := s.Catalog(ctx)
	if err == nil && s.Upstream != nil && len(tools.Resolve(spelling)) == 0 {
		tools, err = s.Upstream.Refresh(ctx)
	}
	if err != nil {
		return Target{}, s.diagnose(err)
	}
	var failure *script.Diagnostic
	switch fits := tools.Resolve(spelling); len(fits) {
	case 1:
		if s.Upstream == nil {
			return s.savedTool(fits[0].Name)
		}
		return Target{Server: s, Tool: fits[0]}, nil
	case 0:
		failure = script.Errorf(script.UnknownTool, "%s has no tool named %q", s.Name, spelling).WithHint(suggest(spelling, tools.Names(), "Its tools"))
	default:
		failure = ambiguous(script.UnknownTool, spelling, catalog.New("", fits).Names()).
			WithHint(fmt.Sprintf("Use the exact name, as in servers[%q][%q].", s.Name, fits[0].Name))
	}
	failure.Server, failure.Tool = s.Name, spelling
	return Target{}, failure
}

func (s *Server) savedTool(name string) (Target, error) {
	tool, err := s.saved.Get(name)
	switch {
	case errors.Is(err, store.ErrNoTool):
		return Target{}, errors.Join(script.Errorf(script.UnknownTool, "there is no saved tool named %q", name), err)
	case err != nil:
		return Target{}, script.Errorf(script.UnknownTool, "the saved tool %s cannot be read: %v", name, err)
	}
	return Target{Server: s, Tool: describeSaved(tool), Saved: tool}, nil
}

// diagnose words a failure to learn the server's tools.
func (s *Server) diagnose(err error) error {
	if err == nil {
		return nil
	}
	if d, ok := errors.AsType[*script.Diagnostic](err); ok {
		return d
	}
	return &script.Diagnostic{Code: script.UpstreamUnavailable, Message: fmt.Sprintf("%s is unavailable: %v", s.Name, err), Server: s.Name}
}

func ambiguous(code script.Code, spelling string, fits []string) *script.Diagnostic {
	return script.Errorf(code, "%q could mean %s", spelling, strings.Join(fits, " or "))
}

// suggest offers the nearest names, or else all of them while they are few.
func suggest(spelling string, names []string, label string) string {
	const mostListed = 40
	switch question := ident.DidYouMean(spelling, names); {
	case question != "" || len(names) == 0:
		return question
	case len(names) <= mostListed:
		return label + ": " + strings.Join(names, ", ") + "."
	}
	return "Look it up with get_spec."
}
