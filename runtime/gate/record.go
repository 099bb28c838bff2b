package gate

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"
	"time"

	"codemode/store"
	"codemode/typesgen/rawjson"
)

// A Decision is what the gate did with a call.
type Decision string

// The decisions.
const (
	Allowed   Decision = "allowed"
	Approved  Decision = "approved"
	Replayed  Decision = "replayed"
	Previewed Decision = "previewed"
	Invalid   Decision = "invalid"
	Denied    Decision = "denied"
	Declined  Decision = "declined"
	Awaiting  Decision = "awaiting approval"
	Diverged  Decision = "diverged"
	// Stopped means that the run ended first.
	Stopped Decision = "stopped"
)

// Sends reports whether a call so decided goes to its server.
func (d Decision) Sends() bool { return d == Allowed || d == Approved }

// A Record is one tool call.
type Record struct {
	Server, Tool string
	Write        bool
	// Args is kept for a write only, as it may be shown: masked, and cut if it is long.
	Args     string
	Decision Decision
	// Asks marks a previewed write that would need approval.
	Asks bool
	// Outcome is empty unless the call was sent or replayed.
	Outcome     store.Outcome
	Started     time.Time
	Took        time.Duration
	ResultBytes int

	number int
}

// TookEffect reports whether the record is of a write that was made, or may have been, by this run or one that it resumes.
func (r *Record) TookEffect() bool {
	return r.Write && (r.Outcome == store.Completed || r.Outcome == store.Unknown)
}

// A Sample is a result as a script got it.
type Sample struct {
	// Call is the tool's name, with .raw if that was used.
	Call  string
	Value jsontext.Value
}

// An Account is what the gate has to say of a run.
type Account struct {
	// Calls are in the order that they were made.
	Calls    []*Record
	Warnings []string
	// Samples are the last results of the last few tools, the latest last.
	Samples []Sample
	// Unmatched are the earlier runs' writes that this one has not made: if it diverged, those of that tool.
	Unmatched []*Record
	// EarlierWrites counts the writes of the runs that this one resumes.
	EarlierWrites int
	// Refreshed counts the recorded reads that were made again, because a new write came before them.
	Refreshed int
}

// Account is final once every [Caller] is closed.
func (r *Run) Account() Account {
	r.keepUnmatched(unusedEffects(r.journal.past.allWrites))
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortFunc(r.account.Calls, func(a, b *Record) int { return cmp.Compare(a.number, b.number) })
	r.account.EarlierWrites, r.account.Refreshed = r.journal.past.effects, r.journal.refreshed
	return r.account
}

// Warn adds something that the model should know, once. Many warnings that begin alike become a few, so that they crowd out no other.
func (r *Run) Warn(warning string) {
	const mostAlike, mostWarnings, alikeBytes = 5, 100, 24
	r.mu.Lock()
	defer r.mu.Unlock()
	a, alike := &r.account, 0
	for _, earlier := range a.Warnings {
		if earlier == warning {
			return
		}
		if strings.HasPrefix(earlier, warning[:min(len(warning), alikeBytes)]) {
			alike++
		}
	}
	if alike >= mostAlike || len(a.Warnings) >= mostWarnings {
		warning = "More warnings of these kinds are left out."
	}
	if !slices.Contains(a.Warnings, warning) {
		a.Warnings = append(a.Warnings, warning)
	}
}

func (r *Run) record(record *Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.account.Calls = append(r.account.Calls, record)
}

func (r *Run) keepSample(sample Sample) {
	const mostSamples = 5
	r.mu.Lock()
	defer r.mu.Unlock()
	samples := append(slices.DeleteFunc(r.account.Samples, func(s Sample) bool { return s.Call == sample.Call }), sample)
	r.account.Samples = slices.Delete(samples, 0, max(0, len(samples)-mostSamples))
}

// abridge returns what the run keeps of a write's arguments. The journal has them whole.
func (r *Run) abridge(args jsontext.Value) string {
	const mostInAll, leastEach = 16 << 20, 1000
	kept := r.Abridge(rawjson.String(args), max(mostInAll-int(r.keptBytes.Load()), leastEach))
	r.keptBytes.Add(int64(len(kept)))
	return kept
}

func (r *Run) keepUnmatched(from []store.Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.account.Unmatched != nil {
		return
	}
	for _, e := range from {
		r.account.Unmatched = append(r.account.Unmatched, &Record{Server: e.Server, Tool: e.Tool, Write: true, Args: r.abridge(e.Args), Outcome: e.Outcome})
	}
}
