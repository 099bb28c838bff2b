package runtime

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/runtime/render"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// Save compiles and checks a tool, then stores it. A failure's position is in the tool's code.
func (rt *Runtime) Save(ctx context.Context, tool *store.Tool) error {
	if err := cmp.Or(checkDefinition(tool), rt.checkUnmasked(tool)); err != nil {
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
	language, err := script.ParseLanguage(tool.Language)
	if err != nil {
		return err
	}
	tool.Language = string(language)
	if key := strayProperty(tool.InputSchema); key != "" {
		return fmt.Errorf(`inputSchema is a JSON Schema, so %q belongs under "properties": {"type": "object", "properties": {%[1]q: …}}`, key)
	}
	if kind := rawjson.View(tool.InputSchema).Get("type"); kind.Exists() && kind.Str != "object" {
		return fmt.Errorf(`inputSchema describes the object of arguments, so its "type" must be "object", not %s`, kind.Raw)
	}
	if err := schema.For(tool.InputSchema).Err(); err != nil {
		return fmt.Errorf("inputSchema is not a valid JSON Schema: %w", err)
	}
	return nil
}

// strayProperty returns the first key of a schema that is only a map of properties, and so would check nothing.
func strayProperty(inputSchema jsontext.Value) (first string) {
	for key, value := range rawjson.View(inputSchema).ForEach {
		if value.Get("type").Type != gjson.String || slices.Contains([]string{"properties", "additionalProperties", "propertyNames", "not"}, key.Str) {
			return ""
		}
		first = cmp.Or(first, key.Str)
	}
	return first
}

// checkUnmasked refuses a tool that was shown with its secrets masked, and has come back that way.
func (rt *Runtime) checkUnmasked(tool *store.Tool) error {
	old, err := rt.Saved.Get(tool.Name)
	if err == nil && strings.Contains(tool.Code, render.Masked) && rt.Mask.Text(old.Code) != old.Code {
		return fmt.Errorf("the code has %s where the saved tool has a secret; take that value from params, or have the user edit the tool's file", render.Masked)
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
