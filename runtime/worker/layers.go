package worker

import (
	"context"
	"encoding/json/v2"

	"codemode/runtime/script"
)

// selfReport is a language of one program, whose value is the layers that its worker put in force.
const selfReport script.Language = "layers"

type layers []string

func (l layers) Execute(context.Context, script.Request, script.Host) (script.Result, error) {
	value, err := json.Marshal(l)
	return script.Result{Value: value}, err
}

// Layers asks one of a pool's workers which defences are in force on this machine.
func Layers(ctx context.Context, pool script.Executor) (inForce []string, err error) {
	result, err := pool.Execute(ctx, script.Request{Language: selfReport}, nil)
	if err == nil {
		err = json.Unmarshal(result.Value, &inForce)
	}
	return inForce, err
}
