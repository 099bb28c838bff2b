package server

import (
	"context"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime"
	"codemode/runtime/script"
	"codemode/store"
)

// followSavedTools brings the list up to date with the folder before a request that depends on it.
func (s *Server) followSavedTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			s.listSaved()
		case *mcp.CallToolRequest:
			if req.Params != nil && !s.lists(req.Params.Name) {
				s.listSaved()
			}
		}
		return next(ctx, method, req)
	}
}

func (s *Server) lists(name string) bool {
	s.listing.Lock()
	defer s.listing.Unlock()
	return s.listed[name] != nil || s.isBuiltin(name)
}

// listSaved puts each saved tool in tools/list under its own name. The SDK tells clients of any change.
func (s *Server) listSaved() {
	s.listing.Lock()
	defer s.listing.Unlock()
	tools, _ := s.runtime.Saved.List()
	gone := s.listed
	s.listed = make(map[string]*store.Tool, len(tools))
	for _, tool := range tools {
		if s.isBuiltin(tool.Name) {
			continue
		}
		if gone[tool.Name] != tool {
			s.mcp.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: portable(tool.InputSchema)},
				s.forward(script.SavedServer, tool.Name))
		}
		s.listed[tool.Name] = tool
		delete(gone, tool.Name)
	}
	s.mcp.RemoveTools(slices.Collect(maps.Keys(gone))...)
}

// forward handles a listed tool, as call_tool would.
func (s *Server) forward(server, tool string) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		call := runtime.Call{Server: server, Tool: tool, Args: []byte(req.Params.Arguments)}
		if call.Args.Kind() == 'n' {
			call.Args = nil
		}
		return reported(s.runtime.Call(ctx, call, runtime.Options{})), nil
	}
}
