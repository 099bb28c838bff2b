package proxy

import (
	"context"
	"fmt"
	"log/slog"
	"time"
)

// A tenancy is an upstream's place in the pool.
type tenancy struct {
	current *life
	// users counts the requests in progress. A server with any is never stopped.
	users    int
	lastUsed time.Time
	idle     *time.Timer
	// loss says how the last session that had run a tool ended, until a caller has been told.
	loss string
	// tryingSince is when the first start began of those since the last that worked.
	tryingSince time.Time
	// retired means that the entry has left the config.
	retired bool
	// holds counts the scripts that have called the server, and may again. A retired one waits for them.
	holds int
}

// A life is one attempt to bring the server up, shared by all who wait for it, and the session that follows.
type life struct {
	started chan struct{}
	session *session // these two are set before started is closed
	failure *Error
	// gone is closed when nothing of the server is left.
	gone chan struct{}
}

// state is where a life stands. A nil life is over.
func (l *life) state() State {
	if l == nil {
		return Idle
	}
	select {
	case <-l.started:
		if l.session != nil && l.session.alive() {
			return Running
		}
		return Idle
	default:
		return Starting
	}
}

// A State says whether a server is running.
type State string

// The states.
const (
	Idle     State = "idle"
	Starting State = "starting"
	Running  State = "running"
	// Failing means that the last start failed, or that the breaker is open.
	Failing State = "failing"
)

// State returns the server's state and, when it is failing, the cause.
func (u *Upstream) State() (State, error) {
	if u.Config.Problem != nil {
		return Failing, u.misconfigured()
	}
	if refusal := u.breaker.refusal(); refusal != nil {
		return Failing, refusal
	}
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	state := u.current.state()
	if state == Idle && u.current != nil && u.current.failure != nil {
		return Failing, u.current.failure
	}
	return state, nil
}

// Trying says for how long the server has been starting, or failing to. It is zero for one that is well.
func (u *Upstream) Trying() time.Duration {
	if state, _ := u.State(); state == Idle || state == Running {
		return 0
	}
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	return time.Since(u.tryingSince)
}

// BreakerOpen reports whether calls are being refused after repeated failures.
func (u *Upstream) BreakerOpen() bool { return u.breaker.refusal() != nil }

func (u *Upstream) misconfigured() *Error {
	return &Error{Err: fmt.Errorf("its entry in the config is wrong: %w", u.Config.Problem)}
}

// running returns the live session, or nil.
func (u *Upstream) running() *session {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	if u.current.state() == Running {
		return u.current.session
	}
	return nil
}

// acquire returns the live session, which stays until release. A caller who gives up does not stop the start for others.
func (u *Upstream) acquire(ctx context.Context) (*session, *Error) {
	if u.Config.Problem != nil {
		return nil, u.misconfigured()
	}
	if refusal := u.breaker.refusal(); refusal != nil {
		return nil, refusal
	}
	l, vacancy := u.enter()
	for ; l == nil; l, vacancy = u.enter() {
		select {
		case <-vacancy:
		case <-ctx.Done():
			return nil, abandoned(ctx)
		}
	}
	var failure *Error
	select {
	case <-l.started:
		failure = l.failure
	case <-ctx.Done():
		failure = abandoned(ctx)
	}
	if failure != nil {
		u.release()
		return nil, failure
	}
	return l.session, nil
}

// enter joins the current life, or begins one. If the pool has no room it returns a channel to wait on instead.
func (u *Upstream) enter() (*life, <-chan struct{}) {
	p := u.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if u.current.state() == Idle {
		if !u.Config.KeepsAlive() && !p.makeRoom() {
			return nil, p.vacancy()
		}
		u.begin()
	}
	u.users++
	return u.current, nil
}

func (u *Upstream) begin() {
	previous := u.current
	if previous == nil || previous.session != nil {
		u.tryingSince = time.Now()
	}
	if previous != nil && previous.session != nil {
		u.dismiss("it was lost")
	}
	l := &life{started: make(chan struct{}), gone: make(chan struct{})}
	u.current = l
	if u.pool.life.Err() != nil {
		l.failure = &Error{Err: context.Cause(u.pool.life)}
		close(l.started)
		close(l.gone)
		return
	}
	u.pool.running.Go(func() {
		defer close(l.gone)
		if previous != nil {
			// The old process may hold a lock or a port that the new one needs.
			<-previous.gone
		}
		u.live(l)
	})
}

func (u *Upstream) live(l *life) {
	if l.session, l.failure = u.open(u.pool.life); l.failure != nil && u.pool.life.Err() == nil {
		slog.Warn("a server did not start", "server", u.Config.Name, "error", l.failure)
		if l.failure.Fault != NeedsLogin {
			u.breaker.failed(l.failure)
		}
	}
	close(l.started)
	u.rest()
	if l.session == nil {
		return
	}
	select {
	case <-l.session.ended:
	case <-u.pool.life.Done():
	}
	l.session.link.close()
	u.rest()
}

// Hold keeps an edit of the config from ending the session, and so losing its state, until letGo.
func (u *Upstream) Hold() (letGo func()) {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	u.holds++
	return func() {
		u.pool.mu.Lock()
		u.holds--
		retired := u.retired
		u.pool.mu.Unlock()
		if retired {
			u.rest()
		}
	}
}

func (u *Upstream) release() {
	u.pool.mu.Lock()
	u.users--
	u.pool.mu.Unlock()
	u.rest()
}

// rest starts the wait for idleness, if nobody is using the server.
func (u *Upstream) rest() {
	p := u.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if u.users > 0 {
		return
	}
	p.signalVacancy()
	u.lastUsed = time.Now()
	switch limit := p.settings.Idle.Duration(); {
	case u.current.state() != Running:
	case u.retired && u.holds == 0:
		u.dismiss("its config changed")
	case u.Config.KeepsAlive():
	case u.idle == nil:
		u.idle = time.AfterFunc(limit, u.stopIfIdle)
	default:
		u.idle.Reset(limit)
	}
}

func (u *Upstream) stopIfIdle() {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	if u.evictable() && time.Since(u.lastUsed) >= u.pool.settings.Idle.Duration() {
		u.dismiss("it had been idle (pool.idleMs)")
	}
}

func (u *Upstream) evictable() bool {
	return u.users == 0 && !u.Config.KeepsAlive() && u.current.state() == Running
}

// dismiss ends the current session, and keeps the first reason given for it.
func (u *Upstream) dismiss(why string) {
	s := u.current.session
	if s.end(); s.called.Swap(false) {
		u.loss = why
	}
}

func (u *Upstream) takeLoss() (why string) {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	why, u.loss = u.loss, ""
	return why
}
