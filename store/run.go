package store

import (
	"encoding/json/v2"
	"strings"
	"time"

	"codemode/typesgen/rawjson"
)

// The outcomes of a run besides the failure codes.
const (
	RunOK      = "ok"
	RunRunning = "running"
	// RunKilled is a run whose process ended before it did.
	RunKilled = "killed"
)

// A Run is one entry of the history. Its texts are masked.
type Run struct {
	ID    string `json:"id"`
	Owner string `json:"user"`
	// Chain is the id of the run that this one resumes, at however many removes, or else its own.
	Chain   string    `json:"chain"`
	Started time.Time `json:"started"`
	Took    Micros    `json:"tookMicros"`
	// Kind is the script's language, or "call".
	Kind string `json:"kind"`
	// Title is the tool called, or the start of the script.
	Title   string `json:"title"`
	Outcome string `json:"outcome"`
	DryRun  bool   `json:"dryRun"`
	Calls   int    `json:"calls"`
	Writes  int    `json:"writes"`
	// Fetched is the bytes that tools returned, and Shown those that the model read.
	Fetched int `json:"fetchedBytes"`
	Shown   int `json:"shownBytes"`
	// Detail is nil in a listing.
	Detail *RunDetail `json:"detail,omitzero"`

	instance string
}

// Micros is a duration in microseconds.
type Micros int64

// MicrosOf converts a duration.
func MicrosOf(d time.Duration) Micros { return Micros(d.Microseconds()) }

// Duration converts m.
func (m Micros) Duration() time.Duration { return time.Duration(m) * time.Microsecond }

func (m Micros) String() string {
	d := m.Duration()
	if d >= time.Second {
		return d.Round(10 * time.Millisecond).String()
	}
	return d.Round(100 * time.Microsecond).String()
}

// RunDetail is the bulky part of a run. Its JSON is a stored format.
type RunDetail struct {
	Source string `json:"source,omitempty"`
	Params string `json:"params,omitempty"`
	// Reply is the start of the value, or the report of the failure.
	Reply string `json:"reply,omitempty"`
	// Line is that of the failure.
	Line  int       `json:"line,omitzero"`
	Logs  string    `json:"logs,omitempty"`
	Calls []RunCall `json:"calls,omitempty"`
}

// A RunCall is one tool call of a run.
type RunCall struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Write  bool   `json:"write,omitzero"`
	// Args is the start of a write's arguments.
	Args     string  `json:"args,omitempty"`
	Decision string  `json:"decision"`
	Outcome  Outcome `json:"outcome,omitempty"`
	// Began counts from the start of the run.
	Began Micros `json:"beganMicros"`
	Took  Micros `json:"tookMicros"`
	Bytes int    `json:"resultBytes"`
}

const runColumns = `id, owner, chain, instance, started, took, kind, title, outcome, dry, calls, writes, fetched, shown`

func (r *Run) columns() []any {
	return []any{&r.ID, &r.Owner, &r.Chain, &r.instance, (*moment)(&r.Started), &r.Took, &r.Kind, &r.Title, &r.Outcome, &r.DryRun, &r.Calls, &r.Writes, &r.Fetched, &r.Shown}
}

// put stores a run. The entry of a finished run is never replaced.
func (db *DB) put(r *Run) statement {
	detail, _ := json.Marshal(r.Detail, rawjson.Lenient)
	title := strings.ToValidUTF8(strings.ReplaceAll(r.Title, "\x00", ""), "")
	return stmt(`
		INSERT INTO runs (`+runColumns+`, detail) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
		ON CONFLICT (id) DO UPDATE SET took = excluded.took, outcome = excluded.outcome, calls = excluded.calls, writes = excluded.writes,
			fetched = excluded.fetched, shown = excluded.shown, detail = excluded.detail
		WHERE runs.outcome = 'running'`,
		r.ID, r.Owner, r.Chain, db.instance, r.Started.UnixMicro(), int64(r.Took), r.Kind, title, r.Outcome, r.DryRun, r.Calls, r.Writes, r.Fetched, r.Shown, detail)
}

// A moment is a time that is stored as Unix microseconds.
type moment time.Time

func (m *moment) Scan(column any) error {
	micros, _ := column.(int64)
	*m = moment(time.UnixMicro(micros))
	return nil
}
