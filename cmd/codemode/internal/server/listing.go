package server

import (
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/proxy/catalog"
	"codemode/runtime"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/spec"
	"codemode/store"
	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// Besides the built-in tools, tools/list has the saved tools and those of exposed servers.

// followListing brings the list up to date before a request that depends on it.
func (s *Server) followListing(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			s.Relist()
		case *mcp.CallToolRequest:
			if req.Params != nil && !s.lists(req.Params.Name) {
				// A client may remember a name from before a restart.
				spec.Survey(ctx, exposed(s.runtime()))
				s.Relist()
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

// offerBuiltins lists the built-in tools that a config allows.
func (s *Server) offerBuiltins(cfg *config.Config) {
	for _, tool := range s.builtins {
		switch was := s.offered != nil && s.offered.Offers(tool.name); {
		case was && !cfg.Offers(tool.name):
			s.mcp.RemoveTools(tool.name)
		case !was && cfg.Offers(tool.name):
			s.mcp.AddTool(tool.definition(), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return tool.handle(s, ctx, req), nil
			})
		}
	}
	s.offered = cfg
}

func exposed(rt *runtime.Runtime) []*gate.Server {
	return slices.DeleteFunc(slices.Clone(rt.Directory.Servers()), func(server *gate.Server) bool {
		return server.Upstream == nil || !server.Upstream.Config.Listed()
	})
}

// Relist updates tools/list from what is known now, and the SDK tells clients of any change. It waits for no server:
// one whose tools are not known yet is asked in the background, and its answer leads here again.
func (s *Server) Relist() {
	s.listing.Lock()
	defer s.listing.Unlock()
	ctx, rt := context.Background(), s.runtime()
	s.offerBuiltins(rt.Config)
	gone := s.listed
	s.listed = map[string]*catalog.Tool{}
	add := func(name string, server *gate.Server, tool *catalog.Tool) {
		if gone[name] != tool {
			s.addTool(definitionOf(name, server.Target(tool), rt.Mask), s.forward(server.Name, tool.Name))
		}
		s.listed[name] = tool
		delete(gone, name)
	}
	for _, tool := range rt.Directory.Saved().Known(ctx).Tools {
		if !s.isBuiltin(tool.Name) {
			add(tool.Name, rt.Directory.Saved(), tool)
		}
	}
	for _, server := range exposed(rt) {
		tools := server.Known(ctx)
		if tools == nil {
			if state, _ := server.Upstream.State(); state == proxy.Idle {
				go spec.Survey(ctx, []*gate.Server{server})
			}
			continue
		}
		for _, tool := range server.Shown(tools).Tools {
			name := portableName(server, tool.Name, func(name string) bool { return s.listed[name] != nil || s.isBuiltin(name) })
			add(name, server, tool)
		}
	}
	s.mcp.RemoveTools(slices.Collect(maps.Keys(gone))...)
}

// addTool lists a tool with no schema if the SDK panics at its own. The gate validates against the real one even so.
func (s *Server) addTool(tool *mcp.Tool, handler mcp.ToolHandler) {
	defer func() {
		if refusal := recover(); refusal != nil {
			slog.Warn("a tool is listed without its schema", "tool", tool.Name, "error", refusal)
			tool.InputSchema = jsontext.Value(`{"type":"object"}`)
			s.mcp.AddTool(tool, handler)
		}
	}()
	s.mcp.AddTool(tool, handler)
}

// portableName gives an upstream's tool a name that model APIs accept. One that had to be changed, or is taken,
// ends in a hash of the true names, so that it never comes to mean another tool.
func portableName(server *gate.Server, tool string, taken func(string) bool) string {
	const longest = 60
	wanted := server.Upstream.Config.ListedPrefix() + tool
	name := strings.Map(func(r rune) rune {
		if store.IsNameCharacter(r) {
			return r
		}
		return '_'
	}, wanted)
	if name == wanted && len(name) <= longest && !taken(name) {
		return name
	}
	suffix := fmt.Sprintf("_%.3x", sha256.Sum256([]byte(server.Name+"\x00"+tool)))
	return name[:min(len(name), longest-len(suffix))] + suffix
}

// definitionOf has no output schema, since codemode's results carry no structuredContent.
func definitionOf(name string, target gate.Target, mask *render.Mask) *mcp.Tool {
	tool := &mcp.Tool{Name: name, Description: mask.Text(target.Description), InputSchema: portable(mask.JSON(target.Input))}
	if target.Server.Upstream != nil {
		entry := rawjson.View(mask.JSON(target.Raw))
		tool.Title, tool.Annotations = entry.Get("title").Str, new(mcp.ToolAnnotations)
		// Annotations that cannot be read are left at their cautious defaults.
		_ = json.Unmarshal([]byte(entry.Get("annotations").Raw), tool.Annotations)
		tool.Annotations.ReadOnlyHint = !target.Writes()
	}
	return tool
}

// forward handles a listed tool, as call_tool would.
func (s *Server) forward(server, tool string) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		call := runtime.Call{Server: server, Tool: tool, Args: []byte(req.Params.Arguments), ShownOnly: true}
		if call.Args.Kind() == 'n' {
			call.Args = nil
		}
		return reported(s.runtime().Call(ctx, call, optionsOf(ctx))), nil
	}
}
