package runtime

import (
	"context"
	"fmt"
	"slices"

	"codemode/runtime/render"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

// Save compiles and checks a tool, then stores it. A failure's position is in the tool's code.
func (rt *Runtime) Save(ctx context.Context, tool *store.Tool) error {
	if err := checkDefinition(tool); err != nil {
		return script.Diagnose(err, script.InvalidArguments)
	}
	language := script.Language(tool.Language)
	if failure := rt.vet(ctx, tool, language).Err; failure != nil {
		other := script.TypeScript
		if language == script.TypeScript {
			other = script.Starlark
		}
		if failure.Code == script.Syntax && rt.compiles(ctx, tool, other) {
			return failure.WithHint(fmt.Sprintf("The code compiles as %s: save it with \"language\": %[1]q.", other))
		}
		return failure
	}
	return rt.Saved.Save(tool)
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
	failure := rt.vet(ctx, tool, language).Err
	return failure == nil || failure.Code != script.Syntax
}

// vet checks a tool's code without running it. Its calls to itself pass, although it may not exist yet.
func (rt *Runtime) vet(ctx context.Context, tool *store.Tool, language script.Language) *render.Report {
	return rt.Run(ctx, Script{Language: language, Source: tool.Code, CheckOnly: true, savedAs: tool.Name}, Options{})
}
