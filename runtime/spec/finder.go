package spec

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"codemode/proxy/catalog"
	"codemode/proxy/search"
	"codemode/typesgen/rawjson"
)

// A Finder keeps the search model, and the indexes of the catalogues searched lately.
// It is safe for concurrent use.
type Finder struct {
	// ModelDir is read at the first search, and again at each for as long as it holds no model.
	ModelDir string

	mu       sync.Mutex
	model    *search.Model
	modelErr error
	indexes  []*toolIndex // the most recently built last
}

// A toolIndex is a search index over some catalogues.
type toolIndex struct {
	*search.Index
	catalogs []*catalog.Catalog
	// places says where each document's tool is.
	places   []place
	modelErr error
}

type place struct{ entry, tool int }

// Model returns the embedding model. With none installed, both results are nil.
func (f *Finder) Model() (*search.Model, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.model == nil && f.modelErr == nil {
		if f.model, f.modelErr = search.LoadModel(f.ModelDir); errors.Is(f.modelErr, fs.ErrNotExist) {
			f.modelErr = nil
		} else {
			f.indexes = nil
		}
	}
	return f.model, f.modelErr
}

func (f *Finder) index(entries []Entry) *toolIndex {
	const mostIndexes = 8
	model, modelErr := f.Model()
	built := &toolIndex{modelErr: modelErr}
	for _, entry := range entries {
		built.catalogs = append(built.catalogs, entry.Shown)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, known := range f.indexes {
		if slices.Equal(known.catalogs, built.catalogs) {
			return known
		}
	}
	var documents []search.Document
	for e, entry := range entries {
		for t, tool := range entry.Shown.Tools {
			documents = append(documents, documentOf(entry.Server.Name, tool))
			built.places = append(built.places, place{e, t})
		}
	}
	built.Index = search.NewIndex(documents, model)
	f.indexes = append(slices.Delete(f.indexes, 0, max(0, len(f.indexes)+1-mostIndexes)), built)
	return built
}

func documentOf(server string, tool *catalog.Tool) search.Document {
	document := search.Document{Server: server, Name: tool.Name, Description: tool.Description}
	for name, property := range rawjson.View(tool.Input).Get("properties").ForEach {
		document.Params = append(document.Params, search.Param{Name: name.Str, Description: property.Get("description").Str})
	}
	return document
}
