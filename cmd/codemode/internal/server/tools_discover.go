package server

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func getSpec() builtin {
	type args struct {
		Server string   `json:"server"`
		Tools  []string `json:"tools"`
	}
	return handled(builtin{
		name: "get_spec",
		description: "TypeScript declarations of the tools that scripts can call. Start here, with no arguments: " +
			"you get the script API and every server, or an index if they are many.",
		params: params{
			{name: "server", Type: "string", aliases: []string{"server_name"}},
			{name: "tools", Type: "array", Items: &param{Type: "string"}, Description: "Only these, in full"},
		},
		readOnly: true,
	}, func(s *Server, ctx context.Context, a args) *mcp.CallToolResult {
		switch {
		case len(a.Tools) > 0:
			return s.answer(s.spec.Tools(ctx, a.Server, a.Tools))
		case a.Server != "":
			return s.answer(s.spec.Server(ctx, a.Server))
		}
		return said(s.spec.Overview(ctx))
	})
}

func (s *Server) answer(text string, err error) *mcp.CallToolResult {
	if err != nil {
		return s.failed(err, "")
	}
	return said(text)
}
