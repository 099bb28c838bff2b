package runtime

import (
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
)

const (
	deepest = 8
	// widest bounds the saved tools running at each depth of one run, since each needs a process.
	widest = 8
)

// nesting holds the places for saved tools. Each depth has its own, so a caller never waits for one that it holds.
type nesting struct {
	once   sync.Once
	places [deepest]chan struct{}
}

func (n *nesting) at(depth int) chan struct{} {
	n.once.Do(func() {
		for i := range n.places {
			n.places[i] = make(chan struct{}, widest)
		}
	})
	return n.places[depth-1]
}

func savedScript(tool *store.Tool, args jsontext.Value) Script {
	return Script{Language: script.Language(tool.Language), Source: tool.Code, Params: args}
}

// savedRunner runs the saved tools that a script calls, at the given depth.
func (r *run) savedRunner(depth int) gate.RunSaved {
	return func(ctx context.Context, tool *store.Tool, args jsontext.Value) (jsontext.Value, error) {
		if depth > deepest {
			return nil, script.Errorf(script.Limit, "saved tools may call each other only %d deep", deepest)
		}
		places := r.nesting.at(depth)
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		case <-ctx.Done():
			return nil, script.Interrupted(ctx)
		}
		value, err := r.execute(ctx, savedScript(tool, args), depth)
		if err != nil {
			return nil, fromSaved(script.Diagnose(err, script.ScriptError), tool)
		}
		return value, nil
	}
}

// fromSaved restates a saved tool's failure for its caller, in whose source the position would mean nothing.
func fromSaved(inner *script.Diagnostic, tool *store.Tool) *script.Diagnostic {
	outer := inner.At(script.Position{})
	if outer.Server == "" {
		outer.Server, outer.Tool = script.SavedServer, tool.Name
	}
	if excerpt := render.Excerpt(tool.Code, inner.Position); excerpt != "" {
		outer.Message += fmt.Sprintf("\n%s (in saved.%s)", excerpt, tool.Name)
	}
	return outer
}
