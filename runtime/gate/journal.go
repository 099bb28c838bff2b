package gate

import (
	"context"
	"encoding/json/v2"
	"slices"
	"strconv"
	"sync"

	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

// mostReadBytes bounds the results that a run keeps in case it fails. Later reads are simply made again.
const mostReadBytes = 64 << 20

// A journal records a run's calls in its chain, and answers them from the records of earlier runs.
// Writes are stored as they happen; reads wait in memory, and are stored only if the run fails.
type journal struct {
	chain *store.Chain
	order replay

	mu      sync.Mutex
	past    past
	lastSeq int64
	// wentLive means that a write has been sent, so the recorded reads may no longer be true.
	wentLive  bool
	refreshed int
	reads     []store.Entry
	readBytes int
	// readsBeforeWrite counts the reads that had been answered when the last write was sent.
	readsBeforeWrite int
	// unsaved holds clock readings, and outcomes that could not be stored, for the next chance.
	unsaved []store.Entry
	scopes  map[string]int
}

func newJournal(chain *store.Chain) *journal {
	j := &journal{chain: chain}
	j.past = newPast(chain.Entries, &j.order)
	if n := len(chain.Entries); n > 0 {
		j.lastSeq = chain.Entries[n-1].Seq
	}
	return j
}

func (j *journal) nextSeq() int64 {
	j.lastSeq++
	return j.lastSeq
}

// wroteWith reports whether an earlier run took the call's tool for a write. Then it stays one, whatever its server says now.
func (j *journal) wroteWith(call store.Entry) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, wrote := j.past.byTool[toolKey{call.Server, call.Tool}]
	return wrote
}

// recallRead returns the record of a read, or nil.
func (j *journal) recallRead(call store.Entry) *precedentEntry {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.wentLive {
		if j.past.hasRead(call) {
			j.refreshed++
		}
		return nil
	}
	return j.past.takeRead(call)
}

func (j *journal) keepRead(read store.Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.readBytes += len(read.Args) + len(read.Result); j.readBytes <= mostReadBytes {
		j.reads = append(j.reads, read)
	}
}

// recallWrite says what the earlier runs mean for a write.
func (j *journal) recallWrite(call store.Entry) precedent {
	j.mu.Lock()
	defer j.mu.Unlock()
	p := j.past.takeWrite(call)
	j.wentLive = j.wentLive || p.record == nil && p.divergesFrom == nil
	return p
}

// intend records a write as unknown, which is what it is if we die before settle.
func (j *journal) intend(ctx context.Context, write *store.Entry) error {
	j.mu.Lock()
	if write.Seq == 0 {
		write.Seq = j.nextSeq()
	}
	write.Outcome = store.Unknown
	unsaved := j.unsaved
	j.unsaved, j.readsBeforeWrite = nil, len(j.reads)
	j.mu.Unlock()
	err := j.chain.Put(ctx, append(unsaved, *write)...)
	if err != nil {
		// The entry may have got through even so, and must not stay unknown.
		write.Outcome = store.Failed
		j.retryLater(append(unsaved, *write)...)
	}
	return err
}

func (j *journal) settle(ctx context.Context, write store.Entry) error {
	err := j.chain.Settle(ctx, write)
	if err != nil {
		j.retryLater(write)
	}
	return err
}

func (j *journal) retryLater(entries ...store.Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unsaved = append(j.unsaved, entries...)
}

// tape returns the clock and random values for one script of the run, and the scope under which they are recorded.
// name tells the script from the others; like ones are numbered.
func (j *journal) tape(name string) (tape *script.Tape, scope string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.scopes == nil {
		j.scopes = map[string]int{}
	}
	j.scopes[name]++
	scope = name + "#" + strconv.Itoa(j.scopes[name])
	tape = &script.Tape{Seed: slices.Concat(j.chain.Seed, []byte(scope))}
	for _, recorded := range j.past.clocks[scope] {
		var readings []script.Reading
		if json.Unmarshal(recorded, &readings) == nil {
			tape.Replay = append(tape.Replay, readings...)
		}
	}
	return tape, scope
}

func (j *journal) keepClock(scope string, readings []script.Reading) {
	if len(readings) == 0 {
		return
	}
	encoded, _ := json.Marshal(readings, rawjson.Lenient)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unsaved = append(j.unsaved, store.Entry{Seq: j.nextSeq(), Kind: store.ClockEntry, Tool: scope, Result: encoded})
}

// ending is what the run leaves for the next, given how it failed, if it did.
func (j *journal) ending(failure *script.Diagnostic) store.Ending {
	j.mu.Lock()
	defer j.mu.Unlock()
	var reads []store.Entry
	outdated := j.past.allReads
	if failure != nil {
		if reads, outdated = j.readsToReplay(failure), nil; j.wentLive && len(j.past.reads) > 0 {
			outdated = j.past.outdatedReads(j.reads[:j.readsBeforeWrite])
		}
	}
	ending := store.Ending{Put: append(j.unsaved, reads...)}
	for _, read := range outdated {
		ending.Drop = append(ending.Drop, read.Seq)
	}
	return ending
}

func (j *journal) readsToReplay(failure *script.Diagnostic) (reads []store.Entry) {
	for i, read := range j.reads {
		// An error is replayed only where a write may have come of it, as in "create it if it is not found".
		// Otherwise a passing fault would fail every resumption.
		fatal := read.Server == failure.Server && read.Tool == failure.Tool && i == len(j.reads)-1
		if read.Outcome == store.Completed || i < j.readsBeforeWrite && !fatal {
			read.Seq = j.nextSeq()
			reads = append(reads, read)
		}
	}
	return reads
}
