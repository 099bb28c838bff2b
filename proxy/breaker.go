package proxy

import (
	"fmt"
	"sync/atomic"

	"github.com/sony/gobreaker/v2"

	"codemode/store/config"
)

// A breaker leaves a server alone for a while after it has failed several times running. It is told
// of events, not asked to admit each call: after the cool-down all may try, and the first outcome decides.
type breaker struct {
	circuit atomic.Pointer[circuit]
	last    atomic.Pointer[Error]
}

type circuit struct {
	*gobreaker.CircuitBreaker[struct{}]
	threshold int
	cooldown  config.Millis
}

// configure must come before any other use. Other settings start the count again.
func (b *breaker) configure(settings config.Pool) {
	if c := b.circuit.Load(); c != nil && c.threshold == settings.FailureThreshold && c.cooldown == settings.Cooldown {
		return
	}
	b.circuit.Store(&circuit{gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout: settings.Cooldown.Duration(),
		ReadyToTrip: func(counts gobreaker.Counts) bool {
			return int(counts.ConsecutiveFailures) >= settings.FailureThreshold
		},
	}), settings.FailureThreshold, settings.Cooldown})
}

func (b *breaker) record(outcome error) {
	_, _ = b.circuit.Load().Execute(func() (struct{}, error) { return struct{}{}, outcome })
}

func (b *breaker) answered() { b.record(nil) }

func (b *breaker) failed(failure *Error) {
	b.last.Store(failure)
	b.record(failure)
}

// refusal returns nil unless the breaker is open.
func (b *breaker) refusal() *Error {
	c := b.circuit.Load()
	if c.State() != gobreaker.StateOpen {
		return nil
	}
	return &Error{Err: fmt.Errorf("it keeps failing, so it is left alone for %d ms (pool.cooldownMs); the last time, %s", c.cooldown, b.last.Load().Error())}
}
