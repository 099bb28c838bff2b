package runtime

import (
	"context"
	"fmt"
	"slices"

	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// Save compiles and checks a tool, then stores it. A failure's position is in the tool's code.
func (rt *Runtime) Save(ctx context.Context, tool *store.Tool) error {
	if err := checkDefinition(tool); err != nil {
		return script.Diagnose(err, script.InvalidArguments)
	}
	language := script.Language(tool.Language)
	// The tool may call itself, although it does not exist yet.
	exceptItself := func(sites []script.CallSite) []script.CallSite {
		return slices.DeleteFunc(sites, func(site script.CallSite) bool {
			return site.Server == script.SavedServer && ident.Fold(site.Tool) == ident.Fold(tool.Name)
		})
	}
	if failure := rt.vet(ctx, tool, language, exceptItself); failure != nil {
		other := script.TypeScript
		if language == script.TypeScript {
			other = script.Starlark
		}
		if failure.Code == script.Syntax && rt.compiles(ctx, tool, other) {
			return failure.WithHint(fmt.Sprintf("The code compiles as %s: save it with \"language\": %[1]q.", other))
		}
		return failure
	}
	return rt.Saved.Save(ctx, tool, rt.User)
}

func checkDefinition(tool *store.Tool) error {
	if err := store.CheckName(tool.Name); err != nil {
		return err
	}
	if !slices.Contains([]script.Language{script.TypeScript, script.Starlark, script.Metatool}, script.Language(tool.Language)) {
		return fmt.Errorf("language must be typescript or starlark, not %q", tool.Language)
	}
	if kind := rawjson.View(tool.InputSchema).Get("type"); kind.Exists() && kind.Str != "object" {
		return fmt.Errorf(`inputSchema describes the object of arguments, so its "type" must be "object", not %s`, kind.Raw)
	}
	if err := schema.For(tool.InputSchema).Err(); err != nil {
		return fmt.Errorf("inputSchema is not a valid JSON Schema: %w", err)
	}
	return nil
}

func (rt *Runtime) compiles(ctx context.Context, tool *store.Tool, language script.Language) bool {
	failure := rt.vet(ctx, tool, language, func([]script.CallSite) []script.CallSite { return nil })
	return failure == nil || failure.Code != script.Syntax
}

// vet compiles a tool's code, and checks the call sites that pick returns.
func (rt *Runtime) vet(ctx context.Context, tool *store.Tool, language script.Language, pick func([]script.CallSite) []script.CallSite) *script.Diagnostic {
	return rt.Run(ctx, Script{Language: language, Source: tool.Code, CheckOnly: true, onSites: pick}, Options{Uncut: true}).Err
}
