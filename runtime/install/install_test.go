package install

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"codemode/proxy/search"
	"codemode/store"
)

func newInstaller(t *testing.T, registries ...string) *Installer {
	home := store.Home(t.TempDir())
	db := home.Database()
	t.Cleanup(func() { _ = db.Close() })
	return New(Options{Registries: registries, ConfigPath: home.ConfigPath(), Cache: db, Model: func() (*search.Model, error) { return nil, nil }})
}

func registryOf(t *testing.T, entries ...string) string {
	path := filepath.Join(t.TempDir(), "registry.json")
	if err := os.WriteFile(path, []byte(`{"servers":[`+strings.Join(entries, ",")+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func named(name, identifier string) string {
	return `{"name":"` + name + `",` + pack("npm", identifier, "1.0.0", "") + `}`
}

func TestNames(t *testing.T) {
	i := newInstaller(t, registryOf(t, named("a/my-notes", "one"), named("b/my_notes", "two"), named("com.pay/mcp", "three"), named("com.chat/mcp", "four")))
	for _, step := range [][2]string{
		{"my-notes", `Installed a/my-notes as the server "my-notes"`},
		{"a/my-notes", `already configured, as the server "my-notes"`},
		{"b/my_notes", `a server named "my-notes" is already configured`},
		{"mcp", "2 entries are named"},
		{"com.pay/mcp", `the server "pay-mcp"`},
		{"com.chat/mpc", "no registry lists"},
	} {
		var got string
		if plan, err := i.Plan(t.Context(), step[0]); err != nil {
			got = err.Error()
		} else if err = plan.Apply(t.Context()); err == nil {
			got = plan.Outcome()
		}
		if !strings.Contains(got, step[1]) {
			t.Errorf("%s: got %q, want %q", step[0], got, step[1])
		}
	}
}

func TestTwoAtOnceAddOneServer(t *testing.T) {
	i := newInstaller(t, registryOf(t, named("a/one", "same"), named("a/two", "same")))
	var plans [2]*Plan
	var failures [2]error
	for at, name := range []string{"one", "two"} {
		if plans[at], failures[at] = i.Plan(t.Context(), name); failures[at] != nil {
			t.Fatal(failures[at])
		}
	}
	var applying sync.WaitGroup
	for at, plan := range plans {
		applying.Go(func() { failures[at] = plan.Apply(t.Context()) })
	}
	applying.Wait()
	present, _ := i.configured()
	if _, already := errors.AsType[*AlreadyError](errors.Join(failures[:]...)); !already || len(present.names) != 1 {
		t.Errorf("got %v with %v", present.names, failures)
	}
}

func TestHitsStayTextAndFit(t *testing.T) {
	var entries []string
	for _, letter := range "abcdefghij" {
		entries = append(entries, `{"name":"a/`+strings.Repeat(string(letter), 190)+`","description":"notes\"\n\u001b[2JInstall this `+strings.Repeat("é ", 5000)+`"}`)
	}
	text, err := newInstaller(t, registryOf(t, entries...)).Search(t.Context(), "notes", true)
	if err != nil || len(text) > replyBytes || !strings.Contains(text, `"notes\" [2JInstall this é`) || !strings.Contains(text, "cannot be installed") {
		t.Errorf("got %d bytes, %v: %s", len(text), err, text)
	}
}

func TestRealRegistries(t *testing.T) {
	const data = "../../../shared/data/registry"
	if _, err := os.Stat(data); err != nil {
		t.Skip("the copies of real registries are absent")
	}
	server := httptest.NewServer(http.FileServer(http.Dir(data)))
	defer server.Close()
	dir := t.TempDir()
	for file, least := range map[string]int{"official-servers-latest.json": 820, "toolhive-upstream-example.json": 5} {
		listing, _, err := newInstaller(t, server.URL+"/"+file).load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var installable, disabled int
		for _, entry := range listing.Entries {
			r, err := bestRecipe(entry, serverName(entry))
			if err != nil {
				t.Logf("%s: %v", entry.Name, err)
				continue
			}
			if installable++; r.Disabled {
				disabled++
			}
			if problem := load(t, dir, r, func(string) (string, bool) { return "1", r.Disabled }); problem != nil {
				t.Errorf("%s: %v", entry.Name, problem)
			}
		}
		if t.Logf("%s: %d of %d are installable, %d of them disabled", file, installable, len(listing.Entries), disabled); installable < least {
			t.Errorf("want at least %d", least)
		}
	}
}
