package proxy

import (
	"context"
	"encoding/json/jsontext"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/typesgen/rawjson"
)

// This file has what a server offers besides tools. All of it only reads, and comes as raw JSON.

// Resources returns every resource that the server lists.
func (u *Upstream) Resources(ctx context.Context) ([]jsontext.Value, error) {
	return u.list(ctx, "resources", func(ctx context.Context, client *mcp.ClientSession, cursor string) error {
		return errorOf(client.ListResources(ctx, &mcp.ListResourcesParams{Cursor: cursor}))
	})
}

// ResourceTemplates returns every resource template.
func (u *Upstream) ResourceTemplates(ctx context.Context) ([]jsontext.Value, error) {
	return u.list(ctx, "resourceTemplates", func(ctx context.Context, client *mcp.ClientSession, cursor string) error {
		return errorOf(client.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Cursor: cursor}))
	})
}

// Prompts returns every prompt.
func (u *Upstream) Prompts(ctx context.Context) ([]jsontext.Value, error) {
	return u.list(ctx, "prompts", func(ctx context.Context, client *mcp.ClientSession, cursor string) error {
		return errorOf(client.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: cursor}))
	})
}

// ReadResource returns the result of resources/read.
func (u *Upstream) ReadResource(ctx context.Context, uri string, listener *Listener) (jsontext.Value, error) {
	return u.get(ctx, listener, func(ctx context.Context, client *mcp.ClientSession) error {
		return errorOf(client.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri}))
	})
}

// GetPrompt returns the result of prompts/get.
func (u *Upstream) GetPrompt(ctx context.Context, name string, arguments map[string]string, listener *Listener) (jsontext.Value, error) {
	return u.get(ctx, listener, func(ctx context.Context, client *mcp.ClientSession) error {
		return errorOf(client.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments}))
	})
}

// Complete returns the result of completion/complete.
func (u *Upstream) Complete(ctx context.Context, params *mcp.CompleteParams, listener *Listener) (jsontext.Value, error) {
	return u.get(ctx, listener, func(ctx context.Context, client *mcp.ClientSession) error {
		return errorOf(client.Complete(ctx, &mcp.CompleteParams{Ref: params.Ref, Argument: params.Argument, Context: params.Context}))
	})
}

func (u *Upstream) list(ctx context.Context, key string, send func(context.Context, *mcp.ClientSession, string) error) (all []jsontext.Value, err error) {
	err = u.use(ctx, repeatable, func(ctx context.Context, s *session) *Error {
		items, failure := s.pages(ctx, key, func(ctx context.Context, cursor string) error { return send(ctx, s.client, cursor) })
		for _, item := range items {
			all = append(all, rawjson.Bytes(item.Raw))
		}
		return failure
	})
	return all, err
}

func (u *Upstream) get(ctx context.Context, listener *Listener, send func(context.Context, *mcp.ClientSession) error) (result jsontext.Value, err error) {
	err = u.use(ctx, repeatable, func(ctx context.Context, s *session) *Error {
		ctx, _, leave := s.audience.join(ctx, listener)
		defer leave()
		parts, failure := s.request(ctx, new(exchange), func(ctx context.Context) error { return send(ctx, s.client) })
		if failure == nil {
			result = parts.Whole
		}
		return failure
	})
	return result, err
}

// errorOf drops the SDK's result, which is empty: the exchange has taken the real one.
func errorOf[T any](_ T, err error) error { return err }
