package server

import (
	"encoding/json/jsontext"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime/render"
	"codemode/runtime/script"
)

// runMetaKey is where a program finds a [runMeta] in a result's _meta.
const runMetaKey = "codemode/run"

type runMeta struct {
	ID    string      `json:"id,omitempty"`
	Error script.Code `json:"error,omitempty"`
	Stash string      `json:"stash,omitempty"`
}

// A nativeBlock is a content block that is already JSON. The embedded type only makes it an [mcp.Content].
type nativeBlock struct {
	*mcp.TextContent
	raw jsontext.Value
}

func (b nativeBlock) MarshalJSON() ([]byte, error) { return b.raw, nil }

// reported is the result of a run. It has no structuredContent, since some clients would then drop the rest.
func reported(report *render.Report) *mcp.CallToolResult {
	meta := runMeta{ID: report.ID, Stash: report.Stash}
	if report.Err != nil {
		meta.Error = report.Err.Code
	}
	result := &mcp.CallToolResult{IsError: report.Err != nil, Meta: mcp.Meta{runMetaKey: meta}}
	for _, block := range report.Content {
		switch {
		case block.Native != nil:
			result.Content = append(result.Content, nativeBlock{raw: block.Native})
		case block.Annotated != nil:
			result.Content = append(result.Content, nativeBlock{raw: block.Annotated})
		default:
			result.Content = append(result.Content, &mcp.TextContent{Text: block.Text})
		}
	}
	return result
}

// failed is the result of a request that started no run. source is the text that err's position is in, if any.
func (s *Server) failed(err error, source string) *mcp.CallToolResult {
	failure := script.Diagnose(err, script.ScriptError)
	rt := s.runtime()
	result := said(rt.Mask.Text(render.Diagnostic(failure, source, rt.Limits.OutputBytes)))
	result.IsError, result.Meta = true, mcp.Meta{runMetaKey: runMeta{Error: failure.Code}}
	return result
}

func said(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
