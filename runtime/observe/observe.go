// Package observe learns the return types of tools that declare none, from what they return.
package observe

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"codemode/runtime/gate"
	"codemode/store"
	"codemode/typesgen/rawjson"
	"codemode/typesgen/shape"
)

const (
	// Results wait this long, so that learning happens in batches and after the reply.
	delay = 250 * time.Millisecond
	// In one batch, a tool's results beyond mostOfOne are passed over, as are all beyond mostBytes.
	mostOfOne = 32
	mostBytes = 64 << 20
	// mostFields bounds a stored shape.
	mostFields = 400
)

// An Observer learns for one user. It is safe for concurrent use.
type Observer struct {
	account store.Account

	mu      sync.Mutex
	waiting map[name]*batch
	bytes   int
	timer   *time.Timer

	learning sync.Mutex
}

type name struct{ server, tool string }

type batch struct {
	target gate.Target
	values []jsontext.Value
}

// New returns an observer that keeps its shapes in account.
func New(account store.Account) *Observer { return &Observer{account: account} }

// Observe queues a successful live result, and returns at once.
func (o *Observer) Observe(target gate.Target, value jsontext.Value) {
	if target.Output != nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.waiting == nil {
		o.waiting, o.timer = map[name]*batch{}, time.AfterFunc(delay, o.Flush)
	}
	key := name{target.Server.Name, target.Name}
	b := o.waiting[key]
	if b == nil || b.target.Saved != target.Saved || !bytes.Equal(b.target.Input, target.Input) {
		b = &batch{target: target}
		o.waiting[key] = b
	}
	if len(b.values) < mostOfOne && o.bytes < mostBytes {
		b.values = append(b.values, value)
		o.bytes += len(value)
	}
}

// Flush learns from all that is queued.
func (o *Observer) Flush() {
	o.learning.Lock()
	defer o.learning.Unlock()
	o.mu.Lock()
	waiting := o.waiting
	if o.waiting, o.bytes = nil, 0; waiting != nil {
		o.timer.Stop()
	}
	o.mu.Unlock()

	known := map[string]Types{}
	for key, b := range waiting {
		if known[key.server] == nil {
			known[key.server] = o.load(context.Background(), key.server)
		}
		if err := o.learn(b, known[key.server].shapeOf(b.target)); err != nil {
			slog.Warn("an observed type was not stored", "tool", b.target.String(), "error", err)
		}
	}
}

func (o *Observer) learn(b *batch, before *shape.Shape) error {
	after := before
	for _, value := range b.values {
		after = shape.Merge(after, shape.Of(value))
	}
	if after = after.Bounded(mostFields); after == nil || before != nil && bytes.Equal(before.Schema(), after.Schema()) {
		return nil
	}
	encoded, err := json.Marshal(after, rawjson.Lenient)
	if err != nil {
		return err
	}
	return o.account.SaveShape(context.Background(), store.Shape{Server: b.target.Server.Name, Tool: b.target.Name, Definition: definitionOf(b.target), Shape: encoded})
}

// definitionOf changes when a tool does, which drops what was learned of it.
func definitionOf(target gate.Target) string {
	hash := sha256.New()
	hash.Write(rawjson.Compact(target.Input))
	if target.Saved != nil {
		hash.Write([]byte(target.Saved.Code))
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// Types are what has been learned of one server's tools.
type Types map[string]store.Shape

// Types returns what is known of a server, up to the last result observed.
func (o *Observer) Types(ctx context.Context, server string) Types {
	o.Flush()
	return o.load(ctx, server)
}

func (o *Observer) load(ctx context.Context, server string) Types {
	rows, err := o.account.Shapes(ctx, server)
	if err != nil {
		slog.Warn("observed types cannot be read", "error", err)
	}
	types := make(Types, len(rows))
	for _, row := range rows {
		types[row.Tool] = row
	}
	return types
}

// Schema returns a tool's observed return type as a JSON Schema, or nil.
func (t Types) Schema(target gate.Target) jsontext.Value {
	if s := t.shapeOf(target); s != nil {
		return s.Schema()
	}
	return nil
}

// shapeOf takes a shape that cannot be read for none, so that it is learned again.
func (t Types) shapeOf(target gate.Target) (s *shape.Shape) {
	row, found := t[target.Name]
	if !found || row.Definition != definitionOf(target) || json.Unmarshal(row.Shape, &s) != nil {
		return nil
	}
	return s
}
