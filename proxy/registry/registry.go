// Package registry reads and searches lists of MCP servers: the official registry's API, and ToolHive's catalogue.
package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"codemode/proxy/search"
)

// Registries are several registries, read as one. They are safe for concurrent use.
type Registries struct {
	sources []source

	mu sync.Mutex
	// listing was merged from snapshots, one for each source.
	listing   *Listing
	snapshots []*snapshot
}

// New reads nothing yet. Each location is a URL or a file, which may be relative to dir.
func New(locations []string, dir string, cache Cache) *Registries {
	r, client := new(Registries), &http.Client{Timeout: pageTimeout}
	for _, location := range locations {
		if address, err := url.Parse(location); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
			r.sources = append(r.sources, &remote{address: address, client: client, cache: cache})
		} else if filepath.IsAbs(location) {
			r.sources = append(r.sources, &file{path: location})
		} else {
			r.sources = append(r.sources, &file{path: filepath.Join(dir, location)})
		}
	}
	return r
}

// Load returns what the registries list, and a note on each that could not be read afresh.
// When ctx ends it makes do with what it has. It fails only if that is nothing.
func (r *Registries) Load(ctx context.Context) (listing *Listing, notes []string, err error) {
	if len(r.sources) == 0 {
		return nil, nil, errors.New(`the config's "registries" is empty`)
	}
	snapshots, failures := make([]*snapshot, len(r.sources)), make([]error, len(r.sources))
	var loading sync.WaitGroup
	for i, source := range r.sources {
		loading.Go(func() { snapshots[i], failures[i] = source.load(ctx) })
	}
	loading.Wait()
	for i, failure := range failures {
		if failure != nil {
			notes = append(notes, noteOn(r.sources[i], snapshots[i], failure))
		}
	}
	if !slices.ContainsFunc(snapshots, func(s *snapshot) bool { return s != nil }) {
		return nil, nil, errors.New(strings.Join(notes, "\n"))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(snapshots, r.snapshots) {
		r.snapshots, r.listing = snapshots, merge(snapshots)
	}
	return r.listing, notes, nil
}

func noteOn(source source, left *snapshot, failure error) string {
	note := fmt.Sprintf("The registry %s could not be read: %v.", source, failure)
	switch {
	case left.whole():
		return note + " Using the cached copy of " + left.Taken.UTC().Format(time.DateOnly) + "."
	case left != nil:
		return fmt.Sprintf("%s Using the %d entries that it gave.", note, len(left.Entries))
	}
	return note
}

// A Listing holds each name once, from the first registry that has it. It is safe for concurrent use.
type Listing struct {
	Entries []*Entry

	mu    sync.Mutex
	index *search.Index
	// model is the one that index was built with.
	model *search.Model
}

func merge(snapshots []*snapshot) *Listing {
	listing, seen := new(Listing), map[string]bool{}
	for _, s := range snapshots {
		if s == nil {
			continue
		}
		for i := range s.Entries {
			if entry := &s.Entries[i]; !seen[entry.Name] {
				seen[entry.Name] = true
				listing.Entries = append(listing.Entries, entry)
			}
		}
	}
	return listing
}

// Named returns the entry with this whole name or, failing that, all whose name or last segment it is in any case.
func (l *Listing) Named(name string) (entries []*Entry) {
	for _, entry := range l.Entries {
		if entry.Name == name {
			return []*Entry{entry}
		}
		if strings.EqualFold(entry.Name, name) || strings.EqualFold(entry.ShortName(), name) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Search returns the best matches, the best first, and whether all of them are doubtful. model may be nil.
func (l *Listing) Search(query string, limit int, model *search.Model) (entries []*Entry, weak bool) {
	if strings.Contains(query, "/") {
		entries = l.Named(query)
	}
	weak = len(entries) == 0
	for _, hit := range l.indexFor(model).Search(query, limit) {
		if weak = weak && hit.Weak; !slices.Contains(entries, l.Entries[hit.Doc]) {
			entries = append(entries, l.Entries[hit.Doc])
		}
	}
	return entries[:min(limit, len(entries))], weak
}

func (l *Listing) indexFor(model *search.Model) *search.Index {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.index == nil || l.model != model {
		docs := make([]search.Document, len(l.Entries))
		for i, entry := range l.Entries {
			docs[i] = search.Document{Server: entry.Publisher(), Name: entry.ShortName(), Description: strings.TrimSpace(entry.Title + " " + entry.Description)}
			for _, keyword := range entry.Keywords {
				docs[i].Params = append(docs[i].Params, search.Param{Name: keyword})
			}
		}
		l.index, l.model = search.NewIndex(docs, model), model
	}
	return l.index
}
