package runtime

import (
	"context"
	"encoding/json/jsontext"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/typesgen/rawjson"
)

// readIntent mends the arguments of a single call, which come straight from a client. The caller of a listed tool has to put resume
// and dry_run among them; passed on, those would be ignored, and writes made that were not meant to be. Some clients send an object as a string.
func (rt *Runtime) readIntent(ctx context.Context, call *Call, options *Options) {
	args, plain := rawjson.View(call.Args), true
	for key, value := range args.ForEach {
		plain = plain && key.Str != "resume" && !gate.AsksDryRun(key.Str, value) && !holdsJSON(value)
	}
	if plain || !args.IsObject() {
		return
	}
	server, err := rt.Directory.Server(call.Server)
	if err != nil {
		return
	}
	target, err := server.Tool(ctx, call.Tool, proxy.Cached)
	if err != nil {
		return
	}
	properties := rawjson.View(target.Input).Get("properties").Map()
	var mended rawjson.Object
	for key, value := range args.ForEach {
		property, declared := properties[key.Str]
		// A tool may take a key that it does not declare: a saved one if its code names it, and another if it declares none.
		mayTake := declared || target.Saved == nil && len(properties) == 0 || target.Saved != nil && strings.Contains(target.Saved.Code, key.Str)
		switch kind := property.Get("type").Str; {
		case key.Str == "resume" && value.Str != "" && (!mayTake || rt.hasRun(ctx, value.Str)):
			if options.Resume = value.Str; !declared {
				continue
			}
		case !declared && gate.AsksDryRun(key.Str, value):
			if options.DryRun = true; !mayTake || target.Saved == nil {
				continue
			}
		case holdsJSON(value) && (kind == "object" || kind == "array") && jsontext.Value(value.Str).IsValid():
			value.Raw = string(rawjson.Compact([]byte(value.Str)))
		}
		mended.Add(key.Str, rawjson.Bytes(value.Raw))
	}
	call.Args = mended.Value()
}

func holdsJSON(value gjson.Result) bool {
	return strings.HasPrefix(value.Str, "{") || strings.HasPrefix(value.Str, "[")
}

func (rt *Runtime) hasRun(ctx context.Context, id string) bool {
	_, err := rt.Account.Run(ctx, id)
	return err == nil
}
