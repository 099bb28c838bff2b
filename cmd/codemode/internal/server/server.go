// Package server is codemode's MCP face: the tools that a model sees, over any transport.
package server

import (
	"context"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/catalog"
	"codemode/proxy/stdio"
	"codemode/runtime"
	"codemode/runtime/script"
	"codemode/store/config"
)

const instructions = `codemode fronts other MCP servers. Learn their tools from get_spec or find_tool, then do the whole job in one run_script or eval_starlark: ` +
	`only what the script returns reaches you, so filter and aggregate there. Keep a workflow worth repeating with save_tool.`

// A Server answers MCP clients.
type Server struct {
	mcp *mcp.Server
	// runtime gives the one for the config as it is now.
	runtime  func() *runtime.Runtime
	drain    *Drain
	builtins []builtin

	parked  parking
	listing sync.Mutex
	offered *config.Config           // the config by which the built-in tools were chosen
	listed  map[string]*catalog.Tool // what tools/list has besides the built-in tools
}

// New returns a server. It starts no process and waits for none.
func New(rt func() *runtime.Runtime, drain *Drain, version string) *Server {
	s := &Server{runtime: rt, drain: drain, builtins: builtins()}
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}}
	if len(exposed(rt())) > 0 {
		capabilities.Resources, capabilities.Prompts, capabilities.Completions = &mcp.ResourceCapabilities{}, &mcp.PromptCapabilities{}, &mcp.CompletionCapabilities{}
	}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "codemode", Version: version}, &mcp.ServerOptions{
		Instructions: instructions,
		// Some clients read only the first page.
		PageSize:     math.MaxInt32,
		Capabilities: capabilities,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = private },
	})
	s.mcp.AddReceivingMiddleware(reserveStack, s.converse, s.followCalls, s.recoverPanics, s.followListing, s.forwardOffers)
	s.offerBuiltins(rt().Config)
	return s
}

// MCP returns the SDK's server, for a transport to serve.
func (s *Server) MCP() *mcp.Server { return s.mcp }

// ServeStdio serves one client until it closes in, or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	session, err := s.mcp.Connect(ctx, stdio.NewConn(in, out, s.runtime().Limits.MessageBytes, func() {}), nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}

// recoverPanics fails one request where the SDK would let the process die.
func (s *Server) recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if panicked := recover(); panicked != nil {
				result, err = nil, script.Errorf(script.ScriptError, "codemode failed while handling %s: %v", method, panicked)
			}
		}()
		return next(ctx, method, req)
	}
}
