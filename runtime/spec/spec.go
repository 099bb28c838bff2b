// Package spec tells a model what it can call, in as few bytes as will do.
package spec

import (
	"context"
	_ "embed"
	"strings"

	"codemode/runtime/gate"
	"codemode/runtime/observe"
	"codemode/runtime/render"
	"codemode/typesgen"
)

var (
	//go:embed api.d.ts
	api string
	// web declares what a model knows already, and an editor does not.
	//go:embed web.d.ts
	web string
	//go:embed guide.txt
	guide string
)

// A Spec writes the declarations of the servers in a directory.
type Spec struct {
	Directory *gate.Directory
	Observer  *observe.Observer
	Finder    *Finder
	// Mask is applied to what a server says of its failure, before that is cut.
	Mask *render.Mask
	// Budget bounds one reply, in bytes.
	Budget int
	// Notice is something about the config that the model should know.
	Notice string
	// OffersRegistry means that search_registry is there to be pointed to.
	OffersRegistry bool
}

// Ambient returns the complete .d.ts, and the servers that had to be left out of it.
func (s *Spec) Ambient(ctx context.Context) (declarations string, missing []Entry) {
	var servers []typesgen.Server
	for _, entry := range Survey(ctx, s.Directory.Servers()) {
		if entry.Err != nil {
			missing = append(missing, entry)
			continue
		}
		servers = append(servers, s.describer(ctx).describe(entry, entry.Catalog.Tools))
	}
	return typesgen.Ambient(servers, api+web), missing
}

// Overview returns the script API and every server: declared if that fits the budget, else as an index.
func (s *Spec) Overview(ctx context.Context) string {
	var servers []typesgen.Server
	head := guide + api
	if s.Notice != "" {
		head += comment(s.Mask.Text(s.Notice), problemBytes)
	}
	if len(s.Directory.Servers()) == 1 {
		head += noServers
	}
	for _, entry := range Survey(ctx, s.Directory.Shown()) {
		switch {
		case entry.Err != nil:
			head += comment(s.Mask.Text(entry.Problem()), problemBytes)
		case len(entry.Shown.Tools) > 0:
			servers = append(servers, s.describer(ctx).describe(entry, entry.Shown.Tools))
		case entry.Server.Upstream != nil:
			head += comment(entry.Server.Name+" has no tools.", problemBytes)
		}
	}
	if text, fits := s.declare(head, servers, typesgen.Full); fits {
		return text
	}
	if text, fits := s.declare(head+shortened, servers, typesgen.Brief); fits {
		return text
	}
	return head + index(servers, s.Budget-len(head))
}

const (
	problemBytes = 400
	noServers    = "// No servers are configured yet. The user can import those of their MCP clients with: codemode init\n"
	shortened    = "// Descriptions are shortened; get_spec({server, tools: [names]}) gives them whole.\n"
)

// declare renders servers after head, and stops as soon as they do not fit.
func (s *Spec) declare(head string, servers []typesgen.Server, detail typesgen.Detail) (_ string, fits bool) {
	var text strings.Builder
	text.WriteString(head)
	for _, server := range servers {
		declared, fits := declareWithin(server, detail, s.Budget-text.Len())
		if !fits {
			return "", false
		}
		text.WriteString(declared)
	}
	return text.String(), true
}

// declareWithin gives up on a large server as soon as its first tools alone do not fit.
func declareWithin(server typesgen.Server, detail typesgen.Detail, budget int) (_ string, fits bool) {
	all := server.Tools
	for n := 128; ; n *= 4 {
		server.Tools = all[:min(n, len(all))]
		if text := typesgen.Declare(server, detail); len(text) > budget || n >= len(all) {
			return text, len(text) <= budget
		}
	}
}

// comment makes any text one line of comment, of about limit bytes.
func comment(text string, limit int) string { return "// " + abridge(text, limit) + "\n" }

// abridge makes text one line, and cuts its middle if it is longer than limit.
func abridge(text string, limit int) string {
	line := oneLine(text)
	if len(line) > limit {
		line = strings.ToValidUTF8(line[:limit/2]+" … "+line[len(line)-limit/2:], "")
	}
	return line
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
