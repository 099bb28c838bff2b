package demo

import (
	"context"
	"encoding/json/v2"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addTyped adds a tool that declares its output schema. handle runs with mu held;
// its result is encoded afterwards, so nothing in it may be changed in place.
func addTyped[In, Out any](server *mcp.Server, mu *sync.Mutex, tool *mcp.Tool, handle func(In) (Out, error)) {
	tool.OutputSchema = schemaFor[Out]()
	add(server, mu, tool, func(in In) (*mcp.CallToolResult, any, error) {
		out, err := handle(in)
		return nil, out, err
	})
}

// addText adds a tool that answers with JSON text and declares nothing about it, as most real tools do.
func addText[In, Out any](server *mcp.Server, mu *sync.Mutex, tool *mcp.Tool, handle func(In) (Out, error)) {
	add(server, mu, tool, func(in In) (*mcp.CallToolResult, any, error) {
		out, err := handle(in)
		if err != nil {
			return nil, nil, err
		}
		text, err := json.Marshal(out)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
	})
}

func add[In any](server *mcp.Server, mu *sync.Mutex, tool *mcp.Tool, handle func(In) (*mcp.CallToolResult, any, error)) {
	tool.InputSchema = schemaFor[In]()
	mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		mu.Lock()
		defer mu.Unlock()
		return handle(in)
	})
}

// schemaFor infers a schema, and supplies what reflection cannot see: enums, bounds, and lists that are never null.
func schemaFor[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[state]():    {Type: "string", Enum: []any{string(open), string(closed)}},
		reflect.TypeFor[positive](): {Type: "integer", Minimum: new(1.0)},
	}})
	if err != nil {
		panic(err) // T is one of this package's own types
	}
	forbidNullLists(schema)
	return schema
}

func forbidNullLists(schema *jsonschema.Schema) {
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		forbidNullLists(schema.Items)
	}
	for _, property := range schema.Properties {
		forbidNullLists(property)
	}
}

// A positive is an integer from 1 up; zero stands for an argument left out.
type positive int
