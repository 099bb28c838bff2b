package worker

import (
	"sync"
	"time"

	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

// A parent is codemode, as a worker sees it: the [script.Host] at the far end of the link.
type parent struct {
	link *link
	// tape is the running script's, and is touched only as its executor touches the host.
	tape *script.Tape

	mu       sync.Mutex
	lastID   uint64
	waiting  map[uint64]func(script.Reply)
	answered time.Time
}

func (p *parent) Check(sites []script.CallSite) error {
	checked := make(chan *script.Diagnostic, 1)
	p.ask(checkFrame, sites, nil, func(reply script.Reply) { checked <- reply.Err })
	if failure := <-checked; failure != nil {
		return failure
	}
	return nil
}

func (p *parent) Send(call script.Call, done func(script.Reply)) {
	call.Clock = p.tape.Take()
	p.ask(callFrame, call, call.Args, done)
}

func (p *parent) Log(text string) {
	_ = p.link.send(logFrame, 0, nil, rawjson.Bytes(text))
}

func (p *parent) ask(k kind, header any, payload []byte, done func(script.Reply)) {
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = done
	p.mu.Unlock()
	if err := p.link.send(k, id, header, payload); err != nil {
		p.answer(id, script.Reply{Err: script.Diagnose(err, script.ScriptError)})
	}
}

// unheeded reports whether the script has gone this long with no reply to wait for.
func (p *parent) unheeded(long time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.waiting) == 0 && time.Since(p.answered) >= long
}

// deliver passes a reply frame to whoever waits for it.
func (p *parent) deliver(f frame) error {
	var v verdict
	if err := f.decode(&v); err != nil {
		return err
	}
	p.answer(f.id, script.Reply{Value: f.payload, Err: v.Err})
	return nil
}

func (p *parent) answer(id uint64, reply script.Reply) {
	p.mu.Lock()
	done := p.waiting[id]
	delete(p.waiting, id)
	p.answered = time.Now()
	p.mu.Unlock()
	if done != nil {
		done(reply)
	}
}
