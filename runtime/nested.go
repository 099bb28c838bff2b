package runtime

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"sync"

	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/schema"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

const (
	deepest = 8
	// widest bounds the saved tools running at each depth of one run, since each needs a process.
	widest = 8
)

// nesting holds the slots for saved tools. Each depth has its own, so a caller never waits for one that it holds.
type nesting struct {
	once  sync.Once
	slots [deepest]chan struct{}
}

func (n *nesting) at(depth int) chan struct{} {
	n.once.Do(func() {
		for i := range n.slots {
			n.slots[i] = make(chan struct{}, widest)
		}
	})
	return n.slots[depth-1]
}

// A place is where a script stands in its run. The zero place is that of the script that was submitted.
type place struct {
	// depth counts the saved tools that the script is inside, itself included.
	depth int
	// name is the same for the same call in a resumed run.
	name string
}

func placeOf(tool *store.Tool, args jsontext.Value, depth int) place {
	return place{depth, digest(tool.Name, string(rawjson.Compact(args)))}
}

func savedScript(tool *store.Tool, args jsontext.Value) Script {
	return Script{Language: script.Language(tool.Language), Source: tool.Code, Params: schema.WithDefaults(tool.InputSchema, args)}
}

// savedRunner runs the saved tools that a script calls, at the given depth.
func (r *run) savedRunner(depth int) gate.RunSaved {
	return func(ctx context.Context, tool *store.Tool, args jsontext.Value) (jsontext.Value, error) {
		if depth > deepest {
			return nil, script.Errorf(script.Limit, "saved tools may call each other only %d deep", deepest)
		}
		slots := r.nesting.at(depth)
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return nil, script.Interrupted(ctx)
		}
		value, err := r.execute(ctx, savedScript(tool, args), placeOf(tool, args, depth))
		if err != nil {
			return nil, r.fromSaved(script.Diagnose(err, script.ScriptError), tool)
		}
		return value, nil
	}
}

// fromSaved restates a saved tool's failure for its caller, in whose source the position would mean nothing.
func (r *run) fromSaved(inner *script.Diagnostic, tool *store.Tool) *script.Diagnostic {
	outer := inner.At(script.Position{})
	if outer.Server == "" {
		outer.Server, outer.Tool = script.SavedServer, tool.Name
	}
	if excerpt := render.Excerpt(r.Mask.Text(tool.Code), inner.Position); excerpt != "" {
		outer.Message += fmt.Sprintf("\n%s (in saved.%s)", excerpt, tool.Name)
	}
	return outer
}
