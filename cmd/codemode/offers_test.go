package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestQuestionsOfPromptsAndResourcesReachTheClient(t *testing.T) {
	question := mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: "Go on?", RequestedSchema: object{"type": "object", "properties": object{}}}}
	upstream := mcp.NewServer(&mcp.Implementation{Name: "curious"}, nil)
	upstream.AddPrompt(&mcp.Prompt{Name: "p"}, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return &mcp.GetPromptResult{Description: answer.Action, Messages: []*mcp.PromptMessage{}}, nil
		}
		return &mcp.GetPromptResult{InputRequests: question}, nil
	})
	upstream.AddResource(&mcp.Resource{Name: "r", URI: "test://r"}, func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: answer.Action}}}, nil
		}
		return &mcp.ReadResourceResult{InputRequests: question}, nil
	})
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return upstream }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(remote.Close)

	f := newFixture(t, object{"mcpServers": object{"curious": object{"url": remote.URL, "expose": true}}})
	for _, era := range []string{olderEra, ""} {
		c := f.serveAs(era, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: object{}}, nil
		}})
		if got, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "curious__p"}); err != nil || got.Description != "accept" {
			t.Errorf("era %q: the prompt is %s, %v", era, encode(got), err)
		}
		if got, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "test://r"}); err != nil || got.Contents[0].Text != "accept" || got.CacheScope != "private" {
			t.Errorf("era %q: the resource is %s, %v", era, encode(got), err)
		}
		_ = c.Close()
	}

	denying := policy("curious.*", "deny")
	denying["mcpServers"] = object{"curious": object{"url": remote.URL, "expose": true}}
	c := newFixture(t, denying).serve()
	if got, err := c.ListResources(t.Context(), nil); err != nil || len(got.Resources) > 0 {
		t.Errorf("a denied server lists %s, %v", encode(got), err)
	}
}
