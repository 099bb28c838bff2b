package store

import (
	"encoding/json/jsontext"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"codemode/store/storetest"
)

// onEachEngine runs a test with a way to open one new database any number of times, as processes would.
func onEachEngine(t *testing.T, test func(t *testing.T, open func() *DB)) {
	closing := func(t *testing.T, db *DB) *DB {
		t.Cleanup(func() { _ = db.Close() })
		return db
	}
	t.Run("sqlite", func(t *testing.T) {
		home := Home(filepath.Join(t.TempDir(), "odd #name %20"))
		test(t, func() *DB { return closing(t, home.Database()) })
	})
	t.Run("postgres", func(t *testing.T) {
		address := storetest.Postgres(t).String()
		test(t, func() *DB { return closing(t, Postgres(address)) })
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStashIsExactAndPrivate(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		const key, value = "k\x00'; --", `9007199254740993`
		check(t, open().Account("a").Stash(t.Context(), map[string]jsontext.Value{key: jsontext.Value(value), "other": jsontext.Value("1")}))
		for owner, want := range map[string]string{"a": value, "b": ""} {
			if got, err := open().Account(owner).Stashed(t.Context(), key); err != nil || string(got) != want {
				t.Errorf("%s got %q, %v", owner, got, err)
			}
		}
	})
}

func TestManyOpenANewDatabaseAtOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		var processes sync.WaitGroup
		for i := range 8 {
			account := open().Account("")
			processes.Go(func() {
				if err := account.Stash(t.Context(), map[string]jsontext.Value{fmt.Sprint(i): jsontext.Value("1")}); err != nil {
					t.Error(err)
				}
			})
		}
		processes.Wait()
		if keys, err := open().Account("").StashKeys(t.Context(), 100); len(keys) != 8 {
			t.Errorf("got %v, %v", keys, err)
		}
	})
}

func TestAnOlderFormatOpensWhole(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		db, run := open(), newRun("asked", time.Minute, "approval_required")
		check(t, db.Account("").NewChain(run).Finish(t.Context(), run, Ending{Put: []Entry{aWrite}, Asks: []Approval{{Server: "s", Tool: "t", Args: []byte("{}")}}}))
		_, err := db.write(t.Context(), stmt(`ALTER TABLE approvals DROP COLUMN shown`), stmt(`DELETE FROM migrations WHERE version > 4`))
		check(t, err)
		if asks, err := open().Awaiting(t.Context(), run); err != nil || len(asks) != 1 || string(asks[0].Args) != "{}" || len(asks[0].Shown) > 0 {
			t.Errorf("got %+v, %v", asks, err)
		}
	})
}

func TestNewerFormatIsRefused(t *testing.T) {
	onEachEngine(t, func(t *testing.T, open func() *DB) {
		_, err := open().write(t.Context(), stmt(`INSERT INTO migrations VALUES (999)`))
		check(t, err)
		if _, err := open().Account("").Stashed(t.Context(), "k"); !strings.Contains(fmt.Sprint(err), "upgrade codemode") {
			t.Errorf("got %v", err)
		}
	})
}

func TestContestedToolFileIsAlwaysWhole(t *testing.T) {
	home := Home(t.TempDir())
	var processes sync.WaitGroup
	for i := range 4 {
		db := home.Database()
		defer db.Close()
		tools := home.Tools(db)
		processes.Go(func() {
			for range 10 {
				code := strings.Repeat(fmt.Sprint(i), 100_000)
				if err := tools.Save(t.Context(), &Tool{Name: "a", Code: code, InputSchema: jsontext.Value("{}"), Language: "starlark"}, Editor{}); err != nil {
					t.Error(err)
				}
				if tool, err := tools.Get("a"); err != nil || len(tool.Code) != len(code) {
					t.Errorf("read a torn file: %v", err)
				}
			}
		})
	}
	processes.Wait()
	if entries, _ := os.ReadDir(home.path("tools")); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
