// Package demo holds two sample MCP servers, an issue tracker and a chat, and a workflow across them.
// Their state is in memory, and every new server starts from the same data.
package demo

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Names lists the sample servers.
var Names = []string{"tracker", "chat"}

// TypeScript is a workflow that posts a digest of the tracker's open bugs to the chat.
//
//go:embed digest.ts
var TypeScript string

// Starlark is the same workflow as [TypeScript].
//
//go:embed digest.star
var Starlark string

// currentUser is the author of whatever a client writes.
const currentUser = "triage-bot"

// NewServer returns a fresh instance of one of the servers in [Names].
func NewServer(name string) (*mcp.Server, error) {
	switch name {
	case "tracker":
		return newTracker(), nil
	case "chat":
		return newChat(), nil
	}
	return nil, fmt.Errorf("no sample server %q: there are %s", name, strings.Join(Names, " and "))
}

func emptyServer(name, instructions string) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: name, Version: "1.0.0"}, &mcp.ServerOptions{Instructions: instructions})
}

func readTool(name, description string) *mcp.Tool {
	return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
}

func writeTool(name, description string) *mcp.Tool {
	return &mcp.Tool{Name: name, Description: description}
}
