package server

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/runtime"
	"codemode/runtime/gate"
	"codemode/runtime/spec"
	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// forwardOffers answers for the resources and prompts of the exposed servers. A resource keeps its URI,
// and a prompt gets its server's prefix.
func (s *Server) forwardOffers(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		o := offers{ctx, method, s.runtime}
		switch req := request.(type) {
		case *mcp.ListResourcesRequest:
			return &mcp.ListResourcesResult{Cacheable: private, Resources: gather[mcp.Resource](o, (*proxy.Upstream).Resources, nil)}, nil
		case *mcp.ListResourceTemplatesRequest:
			return &mcp.ListResourceTemplatesResult{Cacheable: private, ResourceTemplates: gather[mcp.ResourceTemplate](o, (*proxy.Upstream).ResourceTemplates, nil)}, nil
		case *mcp.ListPromptsRequest:
			prefixed := func(prompt *mcp.Prompt, from *proxy.Upstream) { prompt.Name = from.Config.ListedPrefix() + prompt.Name }
			return &mcp.ListPromptsResult{Cacheable: private, Prompts: gather(o, (*proxy.Upstream).Prompts, prefixed)}, nil
		case *mcp.ReadResourceRequest:
			return o.read(req.Params.URI)
		case *mcp.GetPromptRequest:
			return o.first(new(mcp.GetPromptResult), unknownPrompt(req.Params.Name), o.prefixing(req.Params.Name),
				func(u *proxy.Upstream) (jsontext.Value, error) {
					return u.GetPrompt(ctx, strings.TrimPrefix(req.Params.Name, u.Config.ListedPrefix()), req.Params.Arguments, o.listener())
				})
		case *mcp.CompleteRequest:
			if req.Params.Ref != nil {
				return o.complete(req.Params)
			}
		}
		return next(ctx, method, request)
	}
}

var private = mcp.Cacheable{CacheScope: "private"}

func unknownPrompt(name string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "unknown prompt " + name}
}

// offers serves one request.
type offers struct {
	ctx     context.Context
	method  string
	runtime func() *runtime.Runtime
}

// servers returns the exposed servers for which the policy allows the request. It knows the method as one of their tools.
func (o offers) servers() []*gate.Server {
	rt := o.runtime()
	return slices.DeleteFunc(exposed(rt), func(server *gate.Server) bool {
		return rt.Policy.Decide(config.Call{Server: server.Name, Tool: o.method}).Action != config.Allow
	})
}

// listener passes a server's questions to the client of the request. Its result has no place for notes.
func (o offers) listener() *proxy.Listener {
	listener := o.runtime().Listener(optionsOf(o.ctx))
	listener.Note = func(note string) { slog.Info(note) }
	return &listener
}

// gather asks every exposed server for a list. A server or an item that fails is left out.
func gather[T any](o offers, list func(*proxy.Upstream, context.Context) ([]jsontext.Value, error), adjust func(*T, *proxy.Upstream)) []*T {
	rt := o.runtime()
	ctx, cancel := context.WithTimeout(o.ctx, spec.Patience)
	defer cancel()
	servers := o.servers()
	lists := make([][]*T, len(servers))
	var asking sync.WaitGroup
	for i, server := range servers {
		asking.Go(func() {
			entries, err := list(server.Upstream, ctx)
			if err != nil {
				slog.Warn("a server is left out of a list", "server", server.Name, "error", err)
			}
			for _, entry := range entries {
				if item := new(T); json.Unmarshal(rt.Mask.JSON(entry), item) == nil {
					if lists[i] = append(lists[i], item); adjust != nil {
						adjust(item, server.Upstream)
					}
				}
			}
		})
	}
	asking.Wait()
	return append([]*T{}, slices.Concat(lists...)...)
}

// read keeps a resource out of shared caches, whatever its server says: not every user may reach that server.
func (o offers) read(uri string) (mcp.Result, error) {
	var resource mcp.ReadResourceResult
	result, err := o.first(&resource, mcp.ResourceNotFoundError(uri), o.holdersOf(uri), func(u *proxy.Upstream) (jsontext.Value, error) {
		return u.ReadResource(o.ctx, uri, o.listener())
	})
	resource.CacheScope = private.CacheScope
	return result, err
}

// holdersOf returns the servers that may have a resource: the one that lists it, or else all, for their templates.
func (o offers) holdersOf(uri string) []*gate.Server {
	servers := o.servers()
	if len(servers) < 2 {
		return servers
	}
	for i, server := range servers {
		resources, _ := server.Upstream.Resources(o.ctx)
		if slices.ContainsFunc(resources, func(resource jsontext.Value) bool { return rawjson.View(resource).Get("uri").Str == uri }) {
			return servers[i : i+1]
		}
	}
	return servers
}

func (o offers) prefixing(name string) []*gate.Server {
	return slices.DeleteFunc(o.servers(), func(server *gate.Server) bool {
		return !strings.HasPrefix(name, server.Upstream.Config.ListedPrefix())
	})
}

func (o offers) complete(params *mcp.CompleteParams) (mcp.Result, error) {
	servers := o.prefixing(params.Ref.Name)
	if params.Ref.URI != "" {
		servers = o.servers()
	}
	return o.first(new(mcp.CompleteResult), unknownPrompt(params.Ref.Name), servers, func(u *proxy.Upstream) (jsontext.Value, error) {
		own, ref := *params, *params.Ref
		own.Ref, ref.Name = &ref, strings.TrimPrefix(ref.Name, u.Config.ListedPrefix())
		return u.Complete(o.ctx, &own, o.listener())
	})
}

// first decodes into result the answer of the first server that has one. With none, the error is the last server's.
func (o offers) first(result mcp.Result, none error, servers []*gate.Server, ask func(*proxy.Upstream) (jsontext.Value, error)) (mcp.Result, error) {
	rt := o.runtime()
	for _, server := range servers {
		answer, err := ask(server.Upstream)
		if err == nil {
			return result, json.Unmarshal(rt.Mask.JSON(answer), result)
		}
		failure := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: rt.Mask.Text(err.Error())}
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			failure.Code, failure.Data = refusal.Code, []byte(rt.Mask.JSON([]byte(refusal.Data)))
		}
		none = failure
	}
	return nil, none
}
