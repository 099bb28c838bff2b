package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"codemode/proxy/pipe"
	"codemode/runtime/script"
)

// killAfter is how long an interrupted script has to say where it was.
const killAfter = 250 * time.Millisecond

// collectorFault is how Go's collector dies when it is refused memory, which it does not check for.
const collectorFault = "addr=0x0\n\ngoroutine 0 "

// A process is a worker, as codemode sees it.
type process struct {
	cmd      *exec.Cmd
	link     *link
	memoryMB int
	stderr   head // complete once stop has returned
	stop     func()
}

func spawn(options Options) (*process, error) {
	w := &process{cmd: options.Command(options.MemoryMB), memoryMB: options.MemoryMB}
	w.cmd.Env, w.cmd.Stderr = []string{}, &w.stderr
	stdin, inErr := w.cmd.StdinPipe()
	stdout, outErr := w.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := w.cmd.Start(); err != nil {
		return nil, err
	}
	w.link = newLink(pipe.Quick(stdout.(*os.File)), pipe.Quick(stdin.(*os.File)), uint64(options.MessageBytes))
	w.stop = sync.OnceFunc(func() {
		w.kill()
		_ = w.cmd.Wait()
	})
	return w, nil
}

func (w *process) kill() { _ = w.cmd.Process.Kill() }

// attend serves a started run until it ends. The worker is reusable only after a clean finish.
func (w *process) attend(ctx context.Context, host script.Host) (_ script.Result, reusable bool, _ error) {
	undisturbed := context.AfterFunc(ctx, func() {
		time.AfterFunc(killAfter, w.kill)
		_ = w.link.send(interruptFrame, 0, script.Interrupted(ctx), nil)
	})
	var inFlight atomic.Int64
	end, err := w.relay(host, &inFlight)
	interrupted := !undisturbed()

	var v verdict
	if err == nil {
		err = end.decode(&v)
	}
	switch {
	case err != nil && interrupted:
		return script.Result{}, false, script.Interrupted(ctx)
	case err != nil:
		return script.Result{}, false, w.postmortem(err)
	}
	reusable = !interrupted && !v.Spent && inFlight.Load() == 0
	if v.Err != nil {
		return script.Result{Clock: v.Clock}, reusable, v.Err
	}
	return script.Result{Value: end.payload, Warnings: v.Warnings}, reusable, nil
}

// relay passes the worker's requests to host, and returns the frame that ends the run.
// A failed send needs no handling here: the worker has died, and the next receive says so.
func (w *process) relay(host script.Host, inFlight *atomic.Int64) (frame, error) {
	for {
		f, err := w.link.receive()
		if err != nil {
			return f, err
		}
		switch f.kind {
		case endFrame:
			return f, nil
		case logFrame:
			host.Log(string(f.payload))
		case checkFrame:
			var sites []script.CallSite
			if err := f.decode(&sites); err != nil {
				return f, err
			}
			_ = w.link.send(replyFrame, f.id, verdict{Err: script.Diagnose(host.Check(sites), script.ScriptError)}, nil)
		case callFrame:
			call := script.Call{Args: f.payload}
			if err := f.decode(&call); err != nil {
				return f, err
			}
			inFlight.Add(1)
			id := f.id
			host.Send(call, func(reply script.Reply) {
				inFlight.Add(-1)
				_ = w.link.send(replyFrame, id, verdict{Err: reply.Err}, reply.Value)
			})
		default:
			return f, fmt.Errorf("a frame of unknown kind %d", f.kind)
		}
	}
}

// postmortem turns a dead worker's last words into a plain failure, never a stack dump.
func (w *process) postmortem(cause error) *script.Diagnostic {
	w.stop()
	if d, ok := errors.AsType[*script.Diagnostic](cause); ok {
		return d
	}
	stderr := string(w.stderr)
	mentions := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(stderr, phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case mentions("stack overflow", "stack exceeds"):
		return script.Errorf(script.Limit, "the script, or a value in it, is nested too deeply").
			WithHint("Look for endless recursion, or a value that contains itself.")
	case mentions(outOfMemory, "cannot allocate memory", "failed to create new OS thread", collectorFault):
		return script.Errorf(script.Memory, "the script needed more than its %d MB of memory (limits.memoryMB)", w.memoryMB).
			WithHint("Work through the data in pages, and keep only the fields that you need.")
	case stderr != "":
		firstLine, _, _ := strings.Cut(stderr, "\n")
		return script.Errorf(script.ScriptError, "the script's process crashed: %s", firstLine)
	}
	return script.Errorf(script.ScriptError, "the script's process ended unexpectedly (%s)", w.cmd.ProcessState)
}

// A head is a writer that keeps only the start of what it is given, where Go puts the cause of a crash.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const keep = 1024
	*h = append(*h, p[:min(len(p), keep-len(*h))]...)
	return len(p), nil
}
