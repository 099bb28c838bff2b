package runtime

import (
	"context"
	"encoding/json/jsontext"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/runtime/spec"
)

// A host is the world of one script.
type host struct {
	*run
	ctx     context.Context
	onSites func([]script.CallSite) []script.CallSite
	caller  *gate.Caller
}

func (h *host) Check(sites []script.CallSite) error {
	if h.onSites != nil {
		sites = h.onSites(sites)
	}
	return h.gate.Check(h.ctx, sites)
}

func (h *host) Log(entry string) {
	entry = h.Mask.Text(entry)
	if h.options.OnLog != nil {
		h.options.OnLog(entry)
	}
	h.logs.Add(entry)
}

func (h *host) Send(call script.Call, done func(script.Reply)) {
	h.caller.KeepClock(call.Clock)
	switch call.Builtin {
	case "":
		h.caller.Send(call, done)
	case script.StashSet:
		// On the spot, so that the last of two sets wins.
		done(script.Handle(h.stash.set).Answer(call))
	case script.Progress:
		done(script.Handle(h.progress).Answer(call))
	case script.StashGet:
		// On the spot too, so that the server holds one value at a time, however many are asked for.
		done(script.Handle(func(args stashArgs) (jsontext.Value, error) { return h.stash.get(h.ctx, args) }).Answer(call))
	default:
		h.caller.Do(call, h.builtin(call.Builtin), done)
	}
}

// builtin returns the handler of a built-in that may have to wait.
func (h *host) builtin(name script.BuiltinName) script.Handler {
	switch name {
	case script.ToolNames:
		return script.Handle(h.toolNames)
	case script.ResourcesList:
		return script.Handle(h.caller.ListResources)
	case script.ResourcesRead:
		return script.Handle(h.caller.ReadResource)
	case script.SearchTools:
		return script.Handle(h.searchTools)
	default:
		return func(jsontext.Value) (jsontext.Value, error) {
			return nil, script.Errorf(script.ScriptError, "there is no built-in named %q", name)
		}
	}
}

type serverArgs struct {
	Server string `json:"server"`
}

func (h *host) toolNames(args serverArgs) ([]string, error) {
	server, err := h.Directory.Server(args.Server)
	if err != nil {
		return nil, err
	}
	tools, err := server.Catalog(h.ctx)
	if err != nil {
		return nil, err
	}
	return tools.Names(), nil
}

func (h *host) searchTools(query spec.Query) ([]spec.Hit, error) {
	found, err := h.Spec.Search(h.ctx, query)
	for _, gap := range found.Gaps {
		h.gate.Warn(gap)
	}
	return found.Hits, err
}

type progressArgs struct {
	Text jsontext.Value `json:"text"`
}

func (h *host) progress(args progressArgs) (jsontext.Value, error) {
	if report := h.gate.Client.Progress; report != nil {
		report(proxy.Progress{Message: render.Text(args.Text)})
	}
	return jsontext.Value("null"), nil
}
