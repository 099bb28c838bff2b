package proxy

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/answer"
	"codemode/proxy/catalog"
	"codemode/proxy/clock"
	"codemode/store/config"
)

// An Upstream is one configured server. It starts on first use, and again after it is stopped or lost.
// Every error from its methods is an *Error.
type Upstream struct {
	Config config.Server

	pool    *Pool
	memory  memory
	breaker *breaker
	tenancy // guarded by pool.mu
}

// Freshness says how current a catalogue must be.
type Freshness int

const (
	// Cached takes the last one known rather than start the server.
	Cached Freshness = iota
	// Live is the running server's.
	Live
	// Refetched asks the running server again, since not all tell of their changes.
	Refetched
)

// Known returns the tools if they are known without asking the server, and otherwise nil.
func (u *Upstream) Known(ctx context.Context) *catalog.Catalog {
	if u.Config.Problem != nil {
		return nil
	}
	return u.memory.recall(ctx)
}

// Catalog returns the server's tools.
func (u *Upstream) Catalog(ctx context.Context, freshness Freshness) (tools *catalog.Catalog, err error) {
	if s := u.running(); s != nil && freshness != Refetched {
		tools, _ = s.knownTools()
	} else if freshness == Cached {
		tools = u.Known(ctx)
	}
	if tools != nil {
		return tools, nil
	}
	err = u.use(ctx, repeatable, func(ctx context.Context, s *session) (failure *Error) {
		if freshness == Refetched {
			s.forgetTools()
		}
		tools, failure = s.catalog(ctx)
		return failure
	})
	return tools, err
}

// Used reports whether the server has run a tool since it last started.
func (u *Upstream) Used() bool {
	s := u.running()
	return s != nil && s.called.Load()
}

// Reads reports whether a tool only reads, by its own word or by the config's.
func (u *Upstream) Reads(tool *catalog.Tool) bool {
	return tool.ReadOnly || u.Config.ReadOnly.Match(tool.Name)
}

// A Call is one use of a tool.
type Call struct {
	// Tool is the exact name.
	Tool string
	Args jsontext.Value
	// Read allows the call to be sent again after a crash.
	Read     bool
	Listener *Listener
	// OnSent, when set, is called once the request is on its way, so that a caller can keep calls in order.
	OnSent func()
	// PassedOn, when set, is closed once the caller is done with the result. Until then a large one holds back the next.
	PassedOn <-chan struct{}
}

// Call calls a tool, and returns the MCP result as it came.
func (u *Upstream) Call(ctx context.Context, call Call) (result *answer.Result, err error) {
	err = u.use(ctx, call.Read, func(ctx context.Context, s *session) (failure *Error) {
		if !s.called.Swap(true) {
			if why := u.takeLoss(); why != "" {
				call.Listener.Note(fmt.Sprintf("%s was restarted after %s, so any state that it held in memory is lost.", u.Config.Name, why))
			}
		}
		ctx, token, leave := s.audience.join(ctx, call.Listener)
		defer leave()
		params := &mcp.CallToolParams{Name: call.Tool, Arguments: call.Args}
		if call.Listener.Progress != nil {
			params.SetProgressToken(token)
		}
		result, failure = s.request(ctx, &exchange{onSent: call.OnSent, passedOn: call.PassedOn}, func(ctx context.Context) error {
			_, err := s.client.CallTool(ctx, params)
			return err
		})
		if failure == nil || failure.Fault == Refused {
			u.breaker.answered()
		}
		if failure == nil && result.Whole.Kind() != '{' {
			return &Error{Fault: Garbled, Sent: true, Err: errors.New("its result is malformed: it is not an object")}
		}
		return failure
	})
	return result, err
}

const repeatable = true

// use does work in a live session. If the server is lost meanwhile, it tries once more in a new one,
// provided that the work can be repeated or was never sent.
func (u *Upstream) use(ctx context.Context, repeatable bool, work func(context.Context, *session) *Error) error {
	for retried := false; ; retried = true {
		s, failure := u.acquire(ctx)
		if failure != nil {
			return failure
		}
		failure = u.attempt(ctx, s, work)
		u.release()
		switch {
		case failure == nil:
			return nil
		case retried || failure.Fault != Unavailable || failure.Sent && !repeatable:
			return failure
		}
	}
}

// hung is how long a server must have been silent for a caller's own time-out to count against it.
const hung = 30 * time.Second

func (u *Upstream) attempt(ctx context.Context, s *session, work func(context.Context, *session) *Error) *Error {
	bounded, began := ctx, time.Now()
	if limit := u.Config.Timeout; limit > 0 {
		var cancel context.CancelFunc
		bounded, cancel = clock.WithLimit(ctx, limit.Duration(), fmt.Errorf("it did not answer within its timeoutMs of %d", limit))
		defer cancel()
	}
	failure := work(bounded, s)
	if failure == nil {
		return nil
	}
	if failure.Fault == Abandoned && ctx.Err() == nil {
		failure.Fault = TimedOut
	}
	switch {
	case failure.Fault == Unavailable && !failure.isolated:
		// However many calls a crash takes with it, it is one crash.
		if s.end(); !s.mourned.Swap(true) {
			u.breaker.failed(failure)
		}
	case failure.Fault == Unavailable && !failure.Sent, failure.Fault == TimedOut, failure.Fault == Abandoned && time.Since(began) > hung:
		if u.breaker.failed(failure); u.breaker.refusal() != nil && !failure.isolated {
			s.end()
		}
	}
	return failure
}
