package server

import (
	"context"
	"slices"
	"strings"

	"codemode/runtime/spec"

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
			return s.answer(s.runtime().Spec.Tools(ctx, a.Server, a.Tools))
		case a.Server != "":
			return s.answer(s.runtime().Spec.Server(ctx, a.Server))
		}
		return s.answer(s.runtime().Spec.Overview(ctx), nil)
	})
}

// queryArgs are the words of a search. A predecessor sent them in two parts.
type queryArgs struct {
	Query       string   `json:"query"`
	Description []string `json:"tool_description"`
	Keywords    []string `json:"tool_keywords"`
}

func queryParams() params {
	return params{
		{name: "query", Type: "string"},
		{name: "tool_description", Type: "array", unlisted: true},
		{name: "tool_keywords", Type: "array", unlisted: true},
	}
}

func (a queryArgs) text() string {
	return strings.TrimSpace(strings.Join(slices.Concat([]string{a.Query}, a.Keywords, a.Description), " "))
}

func findTool() builtin {
	type args struct {
		queryArgs
		Server string `json:"server"`
		Limit  int    `json:"limit"`
	}
	return handled(builtin{
		name:        "find_tool",
		description: "Search all tools by purpose or name. Each hit is a signature to call in a script. With no query: each server's state.",
		params: append(queryParams(),
			param{name: "server", Type: "string", aliases: []string{"server_name"}},
			param{name: "limit", Type: "integer", Description: "Default 8"}),
		readOnly: true,
	}, func(s *Server, ctx context.Context, a args) *mcp.CallToolResult {
		return s.answer(s.runtime().Spec.Find(ctx, spec.Query{Text: a.text(), Server: a.Server, Limit: a.Limit}))
	})
}

func (s *Server) answer(text string, err error) *mcp.CallToolResult {
	if err != nil {
		return s.failed(err, "")
	}
	return said(s.runtime().Mask.Text(text))
}
