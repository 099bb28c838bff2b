package spec

import (
	"context"

	"codemode/proxy/catalog"
	"codemode/runtime/gate"
	"codemode/runtime/observe"
	"codemode/typesgen"
)

// A describer prepares tools for typesgen, for the length of one request.
type describer struct {
	*Spec
	ctx      context.Context
	observed map[*gate.Server]observe.Types
}

func (s *Spec) describer(ctx context.Context) describer {
	return describer{s, ctx, map[*gate.Server]observe.Types{}}
}

// describe gives some of an entry's tools their declared return types, or else their observed ones.
func (d describer) describe(e Entry, tools []*catalog.Tool) typesgen.Server {
	if d.observed[e.Server] == nil {
		d.observed[e.Server] = d.Observer.Types(d.ctx, e.Server.Name)
	}
	server := typesgen.Server{Name: e.Server.Name, Instructions: e.Catalog.Instructions, Names: e.Catalog.Names(), Peers: d.Directory.Names()}
	for _, tool := range tools {
		target := e.Server.Target(tool)
		described := typesgen.Tool{Name: tool.Name, Description: tool.Description, Input: tool.Input, Output: tool.Returns(), Write: target.Writes()}
		if described.Output == nil {
			described.Output = d.observed[e.Server].Schema(target)
			described.Observed = described.Output != nil
		}
		server.Tools = append(server.Tools, described)
	}
	return server
}
