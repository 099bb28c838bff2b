package store

import (
	"crypto/rand"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"codemode/store/config"
)

func newRun(id string, age time.Duration, outcome string) *Run {
	return &Run{ID: id, Chain: id, Started: time.Now().Add(-age), Kind: "starlark", Title: "Title of " + id, Outcome: outcome, Detail: &RunDetail{}}
}

func ids(t *testing.T, db *DB, filter RunFilter) (listed string) {
	t.Helper()
	filter.Limit = 100
	runs, err := db.Account("").Runs(t.Context(), filter)
	check(t, err)
	for _, run := range runs {
		listed += run.ID + ":" + run.Outcome + " "
	}
	return strings.TrimSpace(listed)
}

var aWrite = Entry{Seq: 1, Kind: WriteEntry, Server: "s", Tool: "t", Outcome: Unknown, Args: []byte(`{}`)}

func TestChainHasOneHolder(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		first, second := open(), open()
		held := first.Account("").NewChain(newRun("a", 0, RunRunning))
		held.Begin()
		check(t, held.Put(t.Context(), aWrite))
		if _, err := second.Account("").ResumeChain(t.Context(), "a", newRun("b", 0, RunRunning)); !strings.Contains(fmt.Sprint(err), "still going") {
			t.Fatalf("got %v", err)
		}

		// The first process seems to die, yet goes on.
		first.engine.release()
		if got := ids(t, second, RunFilter{}); got != "a:killed" {
			t.Errorf("listed %s", got)
		}
		if _, err := second.Account("other").ResumeChain(t.Context(), "a", newRun("c", 0, RunRunning)); !errors.Is(err, ErrNoRun) {
			t.Errorf("another user got %v", err)
		}
		taken, err := second.Account("").ResumeChain(t.Context(), "a", newRun("d", 0, RunRunning))
		if check(t, err); len(taken.Entries) != 1 || string(taken.Seed) != string(held.Seed) {
			t.Errorf("took %+v", taken)
		}
		if err := held.Put(t.Context(), Entry{Seq: 2, Kind: WriteEntry}); !errors.Is(err, errChainLost) {
			t.Errorf("the old holder got %v", err)
		}
	})
}

func TestFilters(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		db := open()
		db.Record(newRun("a_1", time.Hour, RunOK))
		db.Record(newRun("ab1", 0, "timeout"))
		for want, filter := range map[string]RunFilter{"ab1:timeout a_1:ok": {}, "ab1:timeout": {Outcome: "failed"}, "a_1:ok": {Text: "OF A_"}, "": {WithWrites: true}} {
			if got := ids(t, db, filter); got != want {
				t.Errorf("%+v: got %s", filter, got)
			}
		}
	})
}

func TestPruning(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		db, day := open(), 24*time.Hour
		db.Record(newRun("old", 9*day, RunOK))
		// A run that is old, but whose chain is not, stays with its journal.
		check(t, db.Account("").NewChain(newRun("chained", 9*day, RunRunning)).Finish(t.Context(), newRun("chained", 9*day, "timeout"), Ending{Put: []Entry{aWrite}}))
		for i := range 3 {
			run := newRun(fmt.Sprint("big", i), time.Duration(3-i)*day, RunOK)
			run.Detail.Source = strings.Repeat("x", 400_000)
			db.Record(run)
		}
		db.flush()
		for _, c := range []struct {
			now  time.Time
			keep config.History
			want string
		}{
			{time.Now(), config.History{Days: 7, MaxMB: 100}, "big2:ok big1:ok big0:ok chained:timeout"},
			{time.Now(), config.History{Days: 7, MaxMB: 1}, "big2:ok big1:ok chained:timeout"},
			{time.Now().Add(8 * day), config.History{Days: 7, MaxMB: 1}, ""},
		} {
			if check(t, db.prune(t.Context(), c.now, c.keep)); ids(t, db, RunFilter{}) != c.want {
				t.Errorf("%+v: kept %s", c.keep, ids(t, db, RunFilter{}))
			}
		}
		var left int
		if check(t, db.readRow(t.Context(), stmt(`SELECT COUNT(*) FROM journal`), &left)); left != 0 {
			t.Errorf("%d journal entries are left", left)
		}
	})
}

func TestLargeValuesCrowdOutNoJournal(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		db := open()
		account := db.Account("")
		check(t, account.NewChain(newRun("failed", time.Hour, RunRunning)).Finish(t.Context(), newRun("failed", time.Hour, "timeout"), Ending{Put: []Entry{aWrite}}))
		check(t, account.Stash(t.Context(), map[string]jsontext.Value{"big": jsontext.Value(strings.Repeat("1", 2<<20))}))
		bigRead := Entry{Seq: 1, Kind: ReadEntry, Outcome: Completed, Args: []byte("{}"), Result: make([]byte, 2<<20)}
		check(t, account.NewChain(newRun("reader", time.Minute, RunRunning)).Finish(t.Context(), newRun("reader", time.Minute, "timeout"), Ending{Put: []Entry{bigRead}}))
		db.Record(newRun("later", -time.Second, RunOK))
		db.flush()
		check(t, db.prune(t.Context(), time.Now().Add(time.Minute), config.History{Days: 7, MaxMB: 1}))
		if big, _ := account.Stashed(t.Context(), "big"); big != nil || ids(t, db, RunFilter{}) != "later:ok failed:timeout" {
			t.Errorf("kept %d bytes, and %s", len(big), ids(t, db, RunFilter{}))
		}
	})
}

// BenchmarkWithLongHistory has 100,000 runs behind it.
func BenchmarkWithLongHistory(b *testing.B) {
	db := Home(b.TempDir()).Database()
	defer db.Close()
	for i := range 100_000 {
		if db.Record(newRun(fmt.Sprint("r", i), time.Duration(i)*time.Second, RunOK)); i%1000 == 0 {
			db.flush()
		}
	}
	b.Run("journal one write", func(b *testing.B) {
		chain, write := db.Account("").NewChain(newRun(rand.Text(), 0, RunRunning)), aWrite
		for b.Loop() {
			write.Seq++
			check(b, chain.Put(b.Context(), write))
			check(b, chain.Settle(b.Context(), write))
		}
	})
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			_, err := db.Runs(b.Context(), RunFilter{Limit: 100})
			check(b, err)
		}
	})
}
