package proxy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/stdio"
)

const (
	// startTimeout allows for a package manager that downloads the server first.
	startTimeout = 2 * time.Minute

	// handshakeEra is the last protocol version that begins with initialize.
	handshakeEra = "2025-11-25"
	// latestEra lets the SDK choose.
	latestEra = ""
)

// launch starts the server. It speaks the older protocol first: a newer server refuses that
// cleanly, whereas an older one may hang or exit when it is sent server/discover.
func (u *Upstream) launch(ctx context.Context) (*session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it did not answer within %s", startTimeout))
	defer cancel()
	s, err := u.launchIn(ctx, handshakeEra)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused {
		return u.launchIn(ctx, latestEra)
	}
	return s, err
}

func (u *Upstream) launchIn(ctx context.Context, era string) (*session, error) {
	child, err := stdio.Start(u.command(), u.pool.options.MessageBytes)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("the program %q is not on PATH (%s)", u.Config.Command, os.Getenv("PATH"))
	}
	if err != nil {
		return nil, err
	}
	s := &session{child: child, memory: &u.memory, ended: make(chan struct{}), listing: make(chan struct{}, 1)}
	s.end = sync.OnceFunc(func() { close(s.ended) })
	client := mcp.NewClient(&mcp.Implementation{Name: "codemode", Version: u.pool.options.Version}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {
			s.forgetTools()
			// A notification's handler must not wait for the connection that it holds up.
			go func() { _, _ = u.Catalog(u.pool.life, Cached) }()
		},
	})
	s.client, err = client.Connect(ctx, &tap{transport: child.Conn}, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		defer child.Stop()
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused && !errors.Is(err, mcp.ErrConnectionClosed) {
			return nil, child.WithOutput(err)
		}
		if ctx.Err() != nil {
			return nil, child.WithOutput(context.Cause(ctx))
		}
		return nil, child.Postmortem(errors.New("it closed its output"))
	}
	go func() {
		_ = s.client.Wait()
		s.end()
	}()
	return s, nil
}

func (u *Upstream) command() *exec.Cmd {
	args := make([]string, len(u.Config.Args))
	for i, arg := range u.Config.Args {
		args[i] = string(arg)
	}
	cmd := exec.Command(u.Config.Command, args...)
	cmd.Dir, cmd.Env = u.Config.Cwd, u.Config.Environ(os.Environ())
	return cmd
}
