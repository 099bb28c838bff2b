package proxy

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/clock"
)

// A Listener is whoever a call is made for. The calls of one run share one.
type Listener struct {
	// User tells apart the people who share a server.
	User string
	// Progress, when set, is told how a call is going. It must not block.
	Progress func(Progress)
	// Ask, when set, puts a server's question to a person.
	Ask func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
	// Note is told what the model should know, as a sentence.
	Note func(string)
}

// Progress is a report on work under way. Total is zero when unknown.
type Progress struct {
	Done, Total float64
	Message     string
}

// lingerFor is how long a call that was given up is taken to go on at its server.
const lingerFor = 5 * time.Minute

// An audience is the listeners of a session's calls in flight.
type audience struct {
	mu    sync.Mutex
	last  int
	seats map[string]seat // by progress token
	// walkouts has when each user last gave up a call, which the server may still be working on.
	walkouts map[string]time.Time
}

type seat struct {
	ctx      context.Context
	listener *Listener
}

type listenerKey struct{}

// join seats a call's listener until leave is called, and marks the call's context with it.
func (a *audience) join(ctx context.Context, listener *Listener) (_ context.Context, token string, leave func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.last++; a.seats == nil {
		a.seats, a.walkouts = map[string]seat{}, map[string]time.Time{}
	}
	token = strconv.Itoa(a.last)
	a.seats[token] = seat{ctx, listener}
	return context.WithValue(ctx, listenerKey{}, listener), token, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if delete(a.seats, token); ctx.Err() != nil {
			a.walkouts[listener.User] = time.Now()
		}
	}
}

func (a *audience) progress(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	if req.Params == nil {
		return
	}
	token, _ := req.Params.ProgressToken.(string)
	a.mu.Lock()
	listener := a.seats[token].listener
	a.mu.Unlock()
	if listener != nil && listener.Progress != nil {
		listener.Progress(Progress{req.Params.Progress, req.Params.Total, req.Params.Message})
	}
}

// elicit passes a question on, with the clocks of its listener's calls stopped.
func (a *audience) elicit(ctx context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	listener, seats := a.addressee(ctx)
	switch {
	case listener == nil:
		for _, s := range seats {
			s.listener.Note("A server asked a question while several runs were using it. It could not be told whose it was, and was declined.")
		}
		return &mcp.ElicitResult{Action: "decline"}, nil
	case listener.Ask == nil:
		listener.Note("A server asked a question, which this client cannot show, so it was declined: " + req.Params.Message)
		return &mcp.ElicitResult{Action: "decline"}, nil
	}
	for _, s := range seats {
		defer clock.Pause(s.ctx)()
	}
	return listener.Ask(ctx, req.Params)
}

// addressee returns whom a question is for, and their seats. In the older protocol nothing ties
// a question to a call, so it has an addressee only while one listener has calls in flight,
// and no other user's call may be lingering.
func (a *audience) addressee(ctx context.Context) (listener *Listener, seats []seat) {
	listener, _ = ctx.Value(listenerKey{}).(*Listener)
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range a.seats {
		if listener == nil || s.listener == listener {
			seats = append(seats, s)
		}
	}
	if len(seats) == 0 || slices.ContainsFunc(seats, func(s seat) bool { return s.listener != seats[0].listener }) {
		return nil, seats
	}
	for user, left := range a.walkouts {
		if listener == nil && user != seats[0].listener.User && time.Since(left) < lingerFor {
			return nil, seats
		}
	}
	return seats[0].listener, seats
}
