package spec

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codemode/proxy"
	"codemode/proxy/catalog"
	"codemode/runtime/gate"
	"codemode/runtime/script"
	"codemode/typesgen"
	"codemode/typesgen/ident"
)

// Server declares all of one server's tools, with less prose or fewer tools if they do not fit.
func (s *Spec) Server(ctx context.Context, spelling string) (string, error) {
	server, err := s.Directory.Server(spelling)
	if err != nil {
		return "", err
	}
	entry := Survey(ctx, []*gate.Server{server})[0]
	if entry.Err != nil {
		return "", entry.Err
	}
	if server.Upstream != nil && server.Upstream.Config.Hidden {
		entry.Shown = entry.Catalog // It was asked for by name.
	}
	described := []typesgen.Server{s.describer(ctx).describe(entry, entry.Shown.Tools)}
	if text, fits := s.declare("", described, typesgen.Full); fits {
		return text, nil
	}
	for _, detail := range []typesgen.Detail{typesgen.Brief, typesgen.Bare} {
		if text, fits := s.declare(shortened, described, detail); fits {
			return text, nil
		}
	}
	return shortened + firstTools(described[0], typesgen.Bare, s.Budget-len(shortened)), nil
}

// Tools declares the named tools with their whole text. With no server, a name is
// looked for on every server, or may be written server.tool.
func (s *Spec) Tools(ctx context.Context, server string, names []string) (string, error) {
	var order []*gate.Server
	picked := map[*gate.Server][]*catalog.Tool{}
	for _, name := range names {
		targets, err := s.locate(ctx, server, name)
		if err != nil {
			return "", err
		}
		for _, target := range targets {
			if picked[target.Server] == nil {
				order = append(order, target.Server)
			}
			if !slices.ContainsFunc(picked[target.Server], func(tool *catalog.Tool) bool { return tool.Name == target.Name }) {
				picked[target.Server] = append(picked[target.Server], target.Tool)
			}
		}
	}
	var text strings.Builder
	for _, entry := range Survey(ctx, order) {
		if entry.Err != nil {
			return "", entry.Err
		}
		described := s.describer(ctx).describe(entry, picked[entry.Server])
		described.Instructions = ""
		text.WriteString(firstTools(described, typesgen.Full, s.Budget/len(order)))
	}
	return text.String(), nil
}

func (s *Spec) locate(ctx context.Context, serverName, name string) ([]gate.Target, error) {
	if before, after, qualified := strings.Cut(name, "."); qualified && (serverName == "" || ident.Spells(before, serverName)) {
		if _, err := s.Directory.Server(before); err == nil {
			serverName, name = before, after
		}
	}
	if serverName != "" {
		server, err := s.Directory.Server(serverName)
		if err != nil {
			return nil, err
		}
		target, err := server.Tool(ctx, name, proxy.Cached)
		return []gate.Target{target}, err
	}
	var targets []gate.Target
	var known []string
	for _, entry := range Survey(ctx, s.Directory.Servers()) {
		if entry.Err == nil {
			known = append(known, entry.Shown.Names()...)
			for _, tool := range entry.Catalog.Resolve(name) {
				targets = append(targets, entry.Server.Target(tool))
			}
		}
	}
	if len(targets) == 0 {
		return nil, script.Errorf(script.UnknownTool, "no server has a tool named %q", name).WithHint(ident.DidYouMean(name, known))
	}
	return targets, nil
}

// firstTools declares as many tools as fit, each whole, and names the rest.
func firstTools(server typesgen.Server, detail typesgen.Detail, budget int) string {
	all := server.Tools
	declare := func(n int) string {
		server.Tools = all[:n]
		return typesgen.Declare(server, detail)
	}
	if text, fits := declareWithin(server, detail, budget); fits {
		return text
	}
	if len(all) == 1 {
		return comment(fmt.Sprintf("%s is too large to declare whole. In outline:", all[0].Name), problemBytes) +
			"// " + typesgen.Signature(server, all[0], max(budget-2*problemBytes, problemBytes)) + "\n"
	}
	const namesShare = 3
	shown := mostThatFit(len(all), budget-budget/namesShare, declare)
	text, rest := declare(shown), all[shown:]
	note := func(most int) string {
		line := fmt.Sprintf("%d more, for get_spec({server: %q, tools: [names]}): %s", len(rest), server.Name, toolNames(rest, most))
		return comment(line, len(line))
	}
	return text + note(mostThatFit(len(rest), budget-len(text), note))
}
