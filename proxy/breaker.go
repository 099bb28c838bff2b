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
	circuit  *gobreaker.CircuitBreaker[struct{}]
	settings config.Pool
	last     atomic.Pointer[Error]
}

func newBreaker(settings config.Pool) *breaker {
	return &breaker{settings: settings, circuit: gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout: settings.Cooldown.Duration(),
		ReadyToTrip: func(counts gobreaker.Counts) bool {
			return int(counts.ConsecutiveFailures) >= settings.FailureThreshold
		},
	})}
}

func (b *breaker) record(outcome error) {
	_, _ = b.circuit.Execute(func() (struct{}, error) { return struct{}{}, outcome })
}

func (b *breaker) answered() { b.record(nil) }

func (b *breaker) failed(failure *Error) {
	b.last.Store(failure)
	b.record(failure)
}

// refusal returns nil unless the breaker is open.
func (b *breaker) refusal() *Error {
	if b.circuit.State() != gobreaker.StateOpen {
		return nil
	}
	return &Error{Err: fmt.Errorf("it keeps failing, so it is left alone for %d ms (pool.cooldownMs); the last time, %s", b.settings.Cooldown, b.last.Load().Error())}
}
