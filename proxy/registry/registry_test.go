package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type memory struct{ sync.Map }

func (m *memory) LoadCatalog(_ context.Context, key string) ([]byte, error) {
	value, _ := m.Load(key)
	data, _ := value.([]byte)
	return data, nil
}

func (m *memory) SaveCatalog(_ context.Context, key string, data []byte) error {
	m.Store(key, data)
	return nil
}

func page(cursor string, names ...string) string {
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"server":{"name":"com.example/%s"}}`, name)
	}
	return fmt.Sprintf(`{"servers":[%s],"metadata":{"nextCursor":%q}}`, strings.Join(names, ","), cursor)
}

// wantLoad checks the last segments of the names, and a part of the notes.
func wantLoad(ctx context.Context, t *testing.T, r *Registries, names, note string) *Listing {
	t.Helper()
	listing, notes, err := r.Load(ctx)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range listing.Entries {
		got = append(got, entry.ShortName())
	}
	if all := strings.Join(notes, " "); strings.Join(got, " ") != names || !strings.Contains(all, note) || note == "" && all != "" {
		t.Fatalf("got %q with %q, want %q with %q", got, notes, names, note)
	}
	return listing
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAddressesAndPages(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pages := map[string]string{
			"/v0.1/servers?limit=100&version=latest":                page("a&b", "one"),
			"/v0.1/servers?cursor=a%26b&limit=100&version=latest":   page("", "two"),
			"/loop/v0.1/servers?limit=100&version=latest":           page("x", "one"),
			"/loop/v0.1/servers?cursor=x&limit=100&version=latest":  page("x", "two"),
			"/short/v0.1/servers?limit=100&version=latest":          page("x", "one"),
			"/short/v0.1/servers?cursor=x&limit=100&version=latest": "<html>",
			"/list.json": page("", "file"),
			"/catalogue": `{"data":{"servers":[{"name":"com.example/hive"}]}}`,
		}
		if body, found := pages[r.URL.RequestURI()]; found {
			fmt.Fprint(w, body)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for path, want := range map[string][2]string{
		"": {"one two"}, "/": {"one two"}, "/v0.1": {"one two"}, "/v0.1/servers": {"one two"}, "/list.json": {"file"}, "/catalogue": {"hive"},
		"/loop": {"one two", "circle"}, "/short": {"one", "not JSON. Using the 1 entries"},
	} {
		wantLoad(t.Context(), t, New([]string{server.URL + path}, "", new(memory)), want[0], want[1])
	}
	_, _, err := New([]string{server.URL + "/none?token=hush"}, "", new(memory)).Load(t.Context())
	if err == nil || !strings.Contains(err.Error(), "/none could not be read: it answered 404") || strings.Contains(err.Error(), "hush") {
		t.Errorf("got %v", err)
	}
}

func TestEntriesThatAreSkipped(t *testing.T) {
	const official = `"_meta":{"io.modelcontextprotocol.registry/official":`
	path := write(t, filepath.Join(t.TempDir(), "r.json"), "\ufeff"+`{"servers":[null, 7, {}, {"server":{"name":5}},
		{"server":{"name":"a/ill","packages":"none"}}, {"server":{"name":"a/b; rm"}}, {"server":{"name":"-a/flag"}},
		{"server":{"name":"a/gone"},`+official+`{"status":"deleted"}}}, {"server":{"name":"a/old"},`+official+`{"isLatest":false}}},
		{"server":{"name":"a/kept","version":"1.9.0"}}, {"server":{"name":"a/kept","version":"1.10.0"}}, {"server":{"name":"a/kept","version":"1.2.0"}},
		{"name":"a/early","packages":[{"registry_type":"npm","environment_variables":[{"name":"PORT","default":80}]}]}]}`)
	entries := wantLoad(t.Context(), t, New([]string{path}, "", nil), "kept early", "").Entries
	if early := entries[1].Packages[0]; entries[0].Version != "1.10.0" || early.Kind != "npm" || early.Environment[0].Default != "80" {
		t.Errorf("got %+v and %+v", entries[0], early)
	}
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "first.json"), `{"servers":[{"name":"com.example/one","version":"1"}]}`)
	write(t, filepath.Join(dir, "second.json"), page("", "one", "two"))
	r := New([]string{"first.json", "absent.json", "second.json"}, dir, nil)
	listing := wantLoad(t.Context(), t, r, "one two", "absent.json could not be read")
	if listing.Entries[0].Version != "1" || listing != wantLoad(t.Context(), t, r, "one two", "absent") {
		t.Error("want the first registry's entry, in a listing that is kept")
	}
	write(t, filepath.Join(dir, "second.json"), page("", "three"))
	wantLoad(t.Context(), t, r, "one three", "absent")
}

// A fake answers without a network, so that it works on a fake clock.
type fake struct {
	body     string
	delay    time.Duration
	requests int
}

func (f *fake) RoundTrip(*http.Request) (*http.Response, error) {
	f.requests++
	if time.Sleep(f.delay); f.body == "" {
		return nil, errors.New("no route")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(f.body))}, nil
}

func (f *fake) open(cache Cache) *Registries {
	r := New([]string{"http://127.0.0.1:1"}, "", cache)
	r.sources[0].(*remote).client = &http.Client{Transport: f}
	return r
}

func TestCachedForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, cache := &fake{body: page("", "one")}, new(memory)
		wantLoad(t.Context(), t, f.open(cache), "one", "")
		f.body = ""
		time.Sleep(23 * time.Hour)
		r := f.open(cache)
		wantLoad(t.Context(), t, r, "one", "")
		time.Sleep(2 * time.Hour)
		for range 2 {
			wantLoad(t.Context(), t, r, "one", "no route. Using the cached copy of 2000-01-01")
		}
		if f.requests != 2 {
			t.Errorf("%d requests, want 2", f.requests)
		}
		f.body = page("", "two")
		time.Sleep(retryAfter)
		wantLoad(t.Context(), t, r, "two", "")
	})
}

func TestASlowReadingOutlivesItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{body: page("", "one"), delay: 20 * time.Second}
		r := f.open(new(memory))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := r.Load(ctx); err == nil || !strings.Contains(err.Error(), "try again") {
			t.Fatalf("got %v", err)
		}
		if wantLoad(t.Context(), t, r, "one", ""); f.requests != 1 {
			t.Errorf("%d requests, want 1", f.requests)
		}
		time.Sleep(keepFor)
		f.body = page("", "two")
		wantLoad(t.Context(), t, r, "one", "cached copy")
		time.Sleep(f.delay)
		wantLoad(t.Context(), t, r, "two", "")
	})
}

func TestSearch(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "r.json"), `{"data":{"servers":[
		{"name":"a/notes","description":"Keeps notes"}, {"name":"b/Notes"},
		{"name":"a/hive","_meta":{"io.modelcontextprotocol.registry/publisher-provided":{"io.github.stacklok":{"image":{"tags":["warehouse"],"tools":["execute_sql"]}}}}}]}}`)
	listing := wantLoad(t.Context(), t, New([]string{path}, "", nil), "notes Notes hive", "")
	for query, want := range map[string]string{"warehouse": "a/hive", "execute sql": "a/hive", "b/Notes": "b/Notes", "keeps": "a/notes"} {
		if entries, _ := listing.Search(query, 1, nil); len(entries) != 1 || entries[0].Name != want {
			t.Errorf("%s: got %v, want %s", query, entries, want)
		}
	}
	if got := []int{len(listing.Named("notes")), len(listing.Named("a/notes")), len(listing.Named("a"))}; !slices.Equal(got, []int{2, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkSearch(b *testing.B) {
	words := strings.Fields("query postgres database weather forecast issue tracker search web browser file notes chat message calendar image cloud deploy logs payment")
	random, listing := rand.New(rand.NewPCG(1, 2)), new(Listing)
	for i := range 20_000 {
		var text []string
		for range 12 {
			text = append(text, words[random.IntN(len(words))], fmt.Sprint("term", random.IntN(5000)))
		}
		listing.Entries = append(listing.Entries, &Entry{Name: fmt.Sprintf("io.github.user%d/%s-mcp", i, text[0]), Description: strings.Join(text, " ")})
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			(&Listing{Entries: listing.Entries}).indexFor(nil)
		}
	})
	b.Run("query", func(b *testing.B) {
		listing.indexFor(nil)
		for b.Loop() {
			listing.Search("query a postgres database in the cloud", 8, nil)
		}
	})
}
