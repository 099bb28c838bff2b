package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"codemode/typesgen/ident"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A builtin is one of codemode's own tools. Its texts are the model's whole manual,
// and are read at the start of every conversation: each word must earn its place.
type builtin struct {
	name, description string
	params            params
	readOnly          bool
	handle            func(*Server, context.Context, *mcp.CallToolRequest) *mcp.CallToolResult
}

func builtins() []builtin {
	return []builtin{getSpec(), findTool(), runScript(), evalStarlark(), callTool(), saveTool(), listSavedTools(), showSavedTool(), deleteSavedTool(), searchRegistry(), installServer()}
}

func (s *Server) isBuiltin(name string) bool {
	return slices.ContainsFunc(s.builtins, func(b builtin) bool { return b.name == name })
}

// handled gives b a handler that takes its arguments as a struct.
func handled[Args any](b builtin, handle func(*Server, context.Context, Args) *mcp.CallToolResult) builtin {
	b.handle = func(s *Server, ctx context.Context, req *mcp.CallToolRequest) *mcp.CallToolResult {
		var args Args
		if err := b.params.decode(req.Params.Arguments, &args); err != nil {
			return s.failed(err, "")
		}
		return handle(s, ctx, args)
	}
	return b
}

func (b builtin) definition() *mcp.Tool {
	tool := &mcp.Tool{Name: b.name, Description: b.description, InputSchema: b.params.schema()}
	if b.readOnly {
		tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	return tool
}

// CheckBuiltins refuses a name that is no built-in tool's.
func CheckBuiltins(names []string) error {
	var all []string
	for _, tool := range builtins() {
		all = append(all, tool.name)
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return errors.New(strings.TrimSpace(fmt.Sprintf("tools names %q, which is no built-in tool. %s", name, ident.DidYouMean(name, all))))
		}
	}
	return nil
}

// ListBytes is what a client reads of codemode at the start of a conversation: its built-in tools and its instructions.
func ListBytes() int {
	var tools []*mcp.Tool
	for _, tool := range builtins() {
		tools = append(tools, tool.definition())
	}
	text, _ := json.Marshal(tools)
	return len(text) + len(instructions)
}
