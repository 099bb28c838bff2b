package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"time"
	_ "time/tzdata" // A confined process cannot read zone files.

	"codemode/proxy/pipe"
	"codemode/runtime/script"
)

// Serve is the whole life of a worker: it confines this process for good, then runs scripts
// for the parent on stdin and stdout. It returns when the parent has gone, even in mid-run.
func Serve(executors map[script.Language]script.Executor, memoryMB int) error {
	// A terminal's Ctrl-C is for the parent, which interrupts the run properly.
	signal.Ignore(os.Interrupt)
	time.Local = time.UTC
	memory, err := capMemory(memoryMB)
	if err != nil {
		return err
	}
	pipe.PollStdin()
	parent := &parent{link: newLink(pipe.Quick(os.Stdin), pipe.Quick(os.Stdout), math.MaxInt), waiting: map[uint64]func(script.Reply){}}
	cores := newCores(parent.unheeded)
	executors[selfReport] = append(layers{"a process of its own", "an empty environment", memoryLayer}, confine()...)

	// One goroutine runs every script, since a new one would have to grow its stack.
	scripts := make(chan func(), 1)
	go func() {
		for execute := range scripts {
			execute()
		}
	}()
	interrupt := context.CancelCauseFunc(func(error) {})
	for {
		f, err := parent.link.receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch f.kind {
		case startFrame:
			var req script.Request
			err = f.decode(&req)
			ctx, cancel := context.WithCancelCause(context.Background())
			interrupt = cancel
			memory.busy()
			cores.busy()
			scripts <- func() {
				end, value := run(ctx, executors[req.Language], req, parent)
				end.Spent = memory.spent()
				memory.idle()
				cores.idle()
				_ = parent.link.send(endFrame, 0, end, value)
			}
		case replyFrame:
			err = parent.deliver(f)
		case interruptFrame:
			cause := new(script.Diagnostic)
			err = f.decode(cause)
			interrupt(cause)
		default:
			err = fmt.Errorf("a frame of unknown kind %d", f.kind)
		}
		if err != nil {
			return err
		}
	}
}

func run(ctx context.Context, executor script.Executor, req script.Request, parent *parent) (verdict, []byte) {
	parent.tape = req.Tape
	var result script.Result
	var err error
	if executor == nil {
		err = script.Errorf(script.InvalidArguments, "the language %q is not known; use typescript or starlark", req.Language)
	} else {
		result, err = executor.Execute(ctx, req, parent)
	}
	end := verdict{Err: script.Diagnose(err, script.ScriptError), Warnings: result.Warnings}
	if err != nil {
		end.Clock = req.Tape.Take()
	}
	return end, result.Value
}
