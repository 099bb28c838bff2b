package server

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"
)

// withTraceParent makes a run a part of its caller's trace, named in the request's _meta or else in its HTTP header.
func withTraceParent(ctx context.Context, req *mcp.CallToolRequest) context.Context {
	if req.Extra != nil {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(req.Extra.Header))
	}
	if req.Params != nil {
		if parent, ok := req.Params.Meta["traceparent"].(string); ok {
			ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent})
		}
	}
	return ctx
}
