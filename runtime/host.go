package runtime

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"codemode/runtime/gate"
	"codemode/runtime/script"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A host is the world of one script.
type host struct {
	*run
	ctx     context.Context
	savedAs string
	caller  *gate.Caller
}

func (h *host) Check(sites []script.CallSite) error {
	return h.Directory.Check(h.ctx, slices.DeleteFunc(sites, func(site script.CallSite) bool {
		return h.savedAs != "" && site.Server == script.SavedServer && ident.Fold(site.Tool) == ident.Fold(h.savedAs)
	}))
}

func (h *host) Log(entry string) {
	if h.options.OnLog != nil {
		h.options.OnLog(entry)
		return
	}
	h.logs.Add(entry)
}

func (h *host) Send(call script.Call, done func(script.Reply)) {
	if call.Builtin == "" {
		h.caller.Send(call, done)
		return
	}
	go func() {
		names, err := h.toolNames(rawjson.View(call.Args).Get("server").Str)
		value, _ := json.Marshal(names, rawjson.Lenient)
		done(script.Reply{Value: value, Err: script.Diagnose(err, script.ScriptError)})
	}()
}

func (h *host) toolNames(spelling string) ([]string, error) {
	server, err := h.Directory.Server(spelling)
	if err != nil {
		return nil, err
	}
	tools, err := server.Catalog(h.ctx)
	if err != nil {
		return nil, err
	}
	return tools.Names(), nil
}
