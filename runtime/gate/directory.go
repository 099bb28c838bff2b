package gate

import (
	"fmt"
	"slices"
	"strings"

	"codemode/proxy"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/ident"
)

// A Directory is the servers that a caller can reach, and finds them by any spelling.
type Directory struct {
	servers []*Server
	shown   []*Server
	names   []string
	index   ident.Index
}

// NewDirectory lists the upstreams, and the saved tools after them.
func NewDirectory(upstreams []*proxy.Upstream, saved *store.Tools) *Directory {
	d := &Directory{}
	for _, upstream := range upstreams {
		d.servers = append(d.servers, &Server{Name: upstream.Config.Name, Upstream: upstream})
	}
	d.servers = append(d.servers, &Server{Name: script.SavedServer, saved: &savedTools{files: saved}})
	for _, server := range d.servers {
		if server.Upstream == nil || !server.Upstream.Config.Hidden {
			d.shown = append(d.shown, server)
		}
		if !slices.Contains(d.names, server.Name) {
			d.names = append(d.names, server.Name)
		}
	}
	d.index = ident.NewIndex(d.names)
	return d
}

// Servers returns every server; the last holds the saved tools.
func (d *Directory) Servers() []*Server { return d.servers }

// Saved returns the server of the saved tools.
func (d *Directory) Saved() *Server { return d.servers[len(d.servers)-1] }

// Shown returns the servers that a model is told of.
func (d *Directory) Shown() []*Server { return d.shown }

// Names returns every server's exact name.
func (d *Directory) Names() []string { return d.names }

// Server resolves a spelling.
func (d *Directory) Server(spelling string) (*Server, error) {
	fits := d.index.Resolve(spelling)
	switch {
	case len(fits) > 1:
		return nil, ambiguous(script.UnknownServer, spelling, fits).WithHint(fmt.Sprintf("Use the exact name, as in servers[%q].", fits[0]))
	case len(fits) == 1 && fits[0] == script.SavedServer:
		return d.Saved(), nil
	case len(fits) == 1:
		return d.servers[slices.IndexFunc(d.servers, func(s *Server) bool { return s.Name == fits[0] })], nil
	}
	var shown []string
	for _, server := range d.shown {
		shown = append(shown, server.Name)
	}
	return nil, &script.Diagnostic{
		Code: script.UnknownServer, Message: fmt.Sprintf("there is no server named %q", spelling), Hint: suggest(spelling, shown, "Servers"), Server: spelling,
	}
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
	return "Look it up with find_tool."
}
