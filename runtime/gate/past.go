package gate

import (
	"crypto/sha256"
	"encoding/json/jsontext"
	"slices"
	"sync/atomic"

	"codemode/store"
	"codemode/typesgen/rawjson"
)

// The past is what the earlier runs of a chain recorded, and the rule by which a resumed run's calls meet it.
type past struct {
	reads, writes map[callKey][]*precedentEntry
	// byTool has each tool's writes, from the earliest that may be unused.
	byTool              map[toolKey][]*precedentEntry
	allReads, allWrites []*precedentEntry
	clocks              map[string][]jsontext.Value
	// effects counts the writes that took effect, or may have.
	effects int
}

type toolKey struct{ server, tool string }

type callKey struct {
	toolKey
	args [sha256.Size]byte
}

// keyOf is the same for arguments that differ only in layout or in the order of their keys.
func keyOf(server, tool string, args jsontext.Value) callKey {
	canonical := args.Clone()
	_ = canonical.Format(rawjson.Lenient, jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true), jsontext.PreserveRawStrings(false))
	return callKey{toolKey{server, tool}, sha256.Sum256(canonical)}
}

type precedentEntry struct {
	store.Entry
	used atomic.Bool
	// turn is its place in the replay, after follows.
	turn    turn
	follows *precedentEntry
	// passed marks a failed write that no longer stands for the tool's next: it has been retried or replaced.
	passed bool
}

func newPast(entries []store.Entry, order *replay) (p past) {
	if len(entries) == 0 {
		return p
	}
	p = past{
		reads: map[callKey][]*precedentEntry{}, writes: map[callKey][]*precedentEntry{},
		byTool: map[toolKey][]*precedentEntry{}, clocks: map[string][]jsontext.Value{},
	}
	all := make([]*precedentEntry, len(entries))
	for i, entry := range entries {
		e, key := &precedentEntry{Entry: entry, turn: anyTime}, keyOf(entry.Server, entry.Tool, entry.Args)
		all[i] = e
		switch entry.Kind {
		case store.ClockEntry:
			p.clocks[entry.Tool] = append(p.clocks[entry.Tool], entry.Result)
		case store.ReadEntry:
			p.reads[key], p.allReads = append(p.reads[key], e), append(p.allReads, e)
		case store.WriteEntry:
			p.writes[key], p.byTool[key.toolKey] = append(p.writes[key], e), append(p.byTool[key.toolKey], e)
			if p.allWrites = append(p.allWrites, e); entry.Outcome != store.Failed {
				p.effects++
			}
		}
	}
	order.arrange(all)
	return p
}

func (p *past) takeRead(call store.Entry) *precedentEntry {
	if len(p.reads) == 0 {
		return nil
	}
	key := keyOf(call.Server, call.Tool, call.Args)
	same := p.reads[key]
	if len(same) == 0 {
		return nil
	}
	same[0].used.Store(true)
	p.reads[key] = same[1:]
	return same[0]
}

// hasRead reports whether the read has a record that is still unused.
func (p *past) hasRead(call store.Entry) bool {
	return len(p.reads) > 0 && len(p.reads[keyOf(call.Server, call.Tool, call.Args)]) > 0
}

// outdatedReads returns the unused reads that a new write may have made untrue. One that led to a write which this run
// did not reach stays, or the next run could not make that write the same way; unless a fresh one has led to a write too.
func (p *past) outdatedReads(fresh []store.Entry) (outdated []*precedentEntry) {
	var lastUnreached int64
	for _, write := range unusedEffects(p.allWrites) {
		lastUnreached = max(lastUnreached, write.Answered)
	}
	readAgain := map[callKey]bool{}
	for _, read := range fresh {
		readAgain[keyOf(read.Server, read.Tool, read.Args)] = true
	}
	for key, unused := range p.reads {
		for _, read := range unused {
			if read.Answered > lastUnreached || readAgain[key] {
				outdated = append(outdated, read)
			}
		}
	}
	return outdated
}

// A precedent is what the past means for a write. The zero precedent lets it be sent.
type precedent struct {
	// record is set when the write has been sent before, and is completed or unknown.
	record *precedentEntry
	// divergesFrom lists the tool's unused writes, when this one may be a changed form of the first.
	divergesFrom []store.Entry
	// seq is the failed entry that the write takes the place of, if any.
	seq int64
}

func (p *past) takeWrite(call store.Entry) precedent {
	if len(p.writes) == 0 {
		return precedent{}
	}
	key := keyOf(call.Server, call.Tool, call.Args)
	same := p.writes[key]
	// One that took effect comes before one that failed, or a script that retried would send it twice.
	if at := slices.IndexFunc(same, func(e *precedentEntry) bool { return !e.used.Load() && e.Outcome != store.Failed }); at >= 0 {
		for _, failed := range same[:at] {
			failed.passed = true
		}
		same[at].used.Store(true)
		return precedent{record: same[at]}
	}
	if at := slices.IndexFunc(same, func(e *precedentEntry) bool { return !e.used.Load() }); at >= 0 {
		same[at].used.Store(true)
		return precedent{seq: same[at].Seq}
	}

	rest := p.byTool[key.toolKey]
	for len(rest) > 0 && (rest[0].used.Load() || rest[0].passed) {
		rest = rest[1:]
	}
	if p.byTool[key.toolKey] = rest; len(rest) == 0 {
		return precedent{}
	}
	if earliest := rest[0]; earliest.Outcome == store.Failed {
		replaced := precedent{seq: earliest.Seq}
		earliest.passed, earliest.Seq = true, 0
		return replaced
	}
	return precedent{divergesFrom: unusedEffects(rest)}
}

func unusedEffects(entries []*precedentEntry) (unused []store.Entry) {
	for _, e := range entries {
		if !e.used.Load() && e.Outcome != store.Failed {
			unused = append(unused, e.Entry)
		}
	}
	return unused
}
