package server

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime/script"
)

// In the stateless protocol a question ends the request, and the client repeats the request with the answer.
// Meanwhile the run is parked here, under a state that is random, good for one use, and known to one user's server.

const (
	answerWithin = 15 * time.Minute
	// gatherFor lets concurrent questions share a round, since clients allow only a few.
	gatherFor = 20 * time.Millisecond
)

var errUnanswered = script.Errorf(script.Cancelled, "nobody answered the question within %s", answerWithin)

type parking struct {
	calls sync.Map // request state to *parkedCall
}

// A parkedCall is a tool call that runs apart from the requests that attend it.
type parkedCall struct {
	dialogue
	cancel    context.CancelCauseFunc
	questions chan question
	asked     []question
	expiry    *time.Timer

	done   chan struct{}
	result mcp.Result // these two are set before done is closed
	err    error
}

type question struct {
	params *mcp.ElicitParams
	answer chan<- *mcp.ElicitResult
}

func (p *parking) begin(ctx context.Context, req *mcp.CallToolRequest, d dialogue, work func(context.Context, dialogue) (mcp.Result, error)) (mcp.Result, error) {
	detached, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	c := &parkedCall{dialogue: d, cancel: cancel, questions: make(chan question), done: make(chan struct{})}
	c.ask = func(asker context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		answer := make(chan *mcp.ElicitResult, 1)
		for questions := c.questions; ; questions = nil {
			select {
			case questions <- question{params, answer}:
			case result := <-answer:
				return result, nil
			case <-asker.Done():
				return nil, context.Cause(asker)
			case <-detached.Done():
				return nil, context.Cause(detached)
			}
		}
	}
	go func() {
		defer cancel(errors.New("the call has ended"))
		defer close(c.done)
		c.result, c.err = work(detached, c.dialogue)
	}()
	return p.attend(ctx, req, c)
}

func (p *parking) continueWith(ctx context.Context, req *mcp.CallToolRequest) (mcp.Result, error) {
	found, ok := p.calls.LoadAndDelete(req.Params.RequestState)
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the requestState is unknown, used or expired"}
	}
	c := found.(*parkedCall)
	c.expiry.Stop()
	var unanswered []question
	for i, q := range c.asked {
		if answer, _ := req.Params.InputResponses[strconv.Itoa(i)].(*mcp.ElicitResult); answer != nil {
			q.answer <- answer
		} else {
			unanswered = append(unanswered, q)
		}
	}
	if c.asked = unanswered; len(unanswered) > 0 {
		return p.park(c), nil
	}
	return p.attend(ctx, req, c)
}

// attend waits for the call to end or to have questions.
func (p *parking) attend(ctx context.Context, req *mcp.CallToolRequest, c *parkedCall) (mcp.Result, error) {
	defer reportTo(ctx, req, c.reports)()
	var gathered <-chan time.Time
	for {
		select {
		case <-c.done:
			return c.result, c.err
		case <-ctx.Done():
			c.cancel(context.Cause(ctx))
			<-c.done
			return c.result, c.err
		case q := <-c.questions:
			if c.asked = append(c.asked, q); gathered == nil {
				gathered = time.After(gatherFor)
			}
		case <-gathered:
			return p.park(c), nil
		}
	}
}

func (p *parking) park(c *parkedCall) *mcp.CallToolResult {
	result := &mcp.CallToolResult{RequestState: rand.Text(), InputRequests: mcp.InputRequestMap{}}
	for i, q := range c.asked {
		result.InputRequests[strconv.Itoa(i)] = q.params
	}
	c.expiry = time.AfterFunc(answerWithin, func() {
		p.calls.Delete(result.RequestState)
		c.cancel(errUnanswered)
	})
	p.calls.Store(result.RequestState, c)
	return result
}
