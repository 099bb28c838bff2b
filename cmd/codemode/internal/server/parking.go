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
	calls sync.Map // ticket to *parkedCall
}

// A ticket names the method too, whose kind of result the call will have.
type ticket struct{ method, state string }

// A parkedCall is work that runs apart from the requests that attend it.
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

func (p *parking) begin(ctx context.Context, t *turn, d dialogue, work func(context.Context, dialogue) (mcp.Result, error)) (mcp.Result, error) {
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
	return p.attend(ctx, t, c)
}

func (p *parking) continueWith(ctx context.Context, t *turn) (mcp.Result, error) {
	found, ok := p.calls.LoadAndDelete(ticket{t.method, t.state})
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the requestState is unknown, used or expired"}
	}
	c := found.(*parkedCall)
	c.expiry.Stop()
	var unanswered []question
	for i, q := range c.asked {
		if answer, _ := t.answers[strconv.Itoa(i)].(*mcp.ElicitResult); answer != nil {
			q.answer <- answer
		} else {
			unanswered = append(unanswered, q)
		}
	}
	if c.asked = unanswered; len(unanswered) > 0 {
		return p.park(t, c), nil
	}
	return p.attend(ctx, t, c)
}

// attend waits for the call to end or to have questions.
func (p *parking) attend(ctx context.Context, t *turn, c *parkedCall) (mcp.Result, error) {
	defer reportTo(ctx, t, c.reports)()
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
			return p.park(t, c), nil
		}
	}
}

func (p *parking) park(t *turn, c *parkedCall) mcp.Result {
	key, questions := ticket{t.method, rand.Text()}, mcp.InputRequestMap{}
	for i, q := range c.asked {
		questions[strconv.Itoa(i)] = q.params
	}
	c.expiry = time.AfterFunc(answerWithin, func() {
		p.calls.Delete(key)
		c.cancel(errUnanswered)
	})
	p.calls.Store(key, c)
	return t.asking(key.state, questions)
}
