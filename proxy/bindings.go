package proxy

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// bindsHeaders reports whether a tool may want some of its arguments repeated in HTTP headers.
func bindsHeaders(tool gjson.Result) bool {
	schema := tool.Get("inputSchema")
	return tool.Get("name").Type == gjson.String && schema.IsObject() && strings.Contains(schema.Raw, `"x-mcp-header"`)
}

// headerBindings cuts a page of tools down to what the SDK needs to copy arguments into headers.
// It leaves out the page's time to live, so that the SDK never answers from its cache.
func headerBindings(result []byte) []byte {
	var tools []jsontext.Value
	page := rawjson.View(result)
	for _, tool := range page.Get("tools").Array() {
		if bindsHeaders(tool) {
			tools = append(tools, fmt.Appendf(nil, `{"name":%s,"inputSchema":%s}`, tool.Get("name").Raw, tool.Get("inputSchema").Raw))
		}
	}
	return fmt.Appendf(nil, `{"tools":%s,"nextCursor":%s}`, rawjson.Array(tools), rawjson.Quote(page.Get("nextCursor").String()))
}

// listTools returns the entries of tools/list, without those whose header bindings the protocol tells a client to reject.
func (s *session) listTools(ctx context.Context) ([]gjson.Result, *Error) {
	sound := map[string]bool{}
	entries, failure := s.pages(ctx, "tools", func(ctx context.Context, cursor string) error {
		page, err := s.client.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err == nil {
			for _, tool := range page.Tools {
				sound[tool.Name] = true
			}
		}
		return err
	})
	if s.upstream.Config.URL == "" || s.client.InitializeResult().ProtocolVersion <= handshakeEra {
		return entries, failure
	}
	return slices.DeleteFunc(entries, func(tool gjson.Result) bool {
		name := tool.Get("name").Str
		if !bindsHeaders(tool) || sound[name] {
			return false
		}
		slog.Warn("a tool was left out for an invalid x-mcp-header", "server", s.upstream.Config.Name, "tool", name)
		return true
	}), failure
}
