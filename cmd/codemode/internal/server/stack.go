package server

import (
	"context"
	"runtime"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// reserveStack grows a request's new goroutine once, while it has few frames to copy. A run would grow it three times.
func reserveStack(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		useStack()
		return next(ctx, method, req)
	}
}

//go:noinline
func useStack() {
	var frame [16 << 10]byte
	runtime.KeepAlive(&frame)
}
