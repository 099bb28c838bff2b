// Package search ranks tools for a query, by keywords and, given a model, by meaning.
//
// A search has two passes. The first scores every document with BM25F and the cosine of
// its vector. The second compares the best few with the query word by word.
package search

import (
	"math"
	"slices"

	"codemode/typesgen/ident"
)

// A Document is what can be searched of one tool.
type Document struct {
	Server, Name, Description string
	Params                    []Param
}

// A Param is one of a tool's arguments.
type Param struct{ Name, Description string }

// An Index is immutable, and safe for concurrent use.
type Index struct {
	model   *Model
	terms   map[string]*term
	entries []entry
	// meanings holds each document's unit vector, end to end.
	meanings vector
	names    nameTable
}

// An entry is what the second pass reads of a document.
type entry struct {
	name []*word
	// gist is the name, the server and the start of the description.
	gist []*word
}

const (
	nameField = iota
	serverField
	descriptionField
	paramsField
	fieldCount
)

// fields are the words of one document.
type fields [fieldCount][]*word

// How much of a document is read.
const (
	nameBytes        = 200
	descriptionBytes = 2000
	paramBytes       = 200
	mostParams       = 50
	gistWords        = 30
)

// NewIndex indexes docs. With a nil model, it matches by keywords alone.
func NewIndex(docs []Document, model *Model) *Index {
	words := newLexicon(model)
	x := &Index{model: model, terms: words.terms, entries: make([]entry, len(docs)), names: newNameTable(docs)}
	corpus := make([]fields, len(docs))
	for i, doc := range docs {
		corpus[i] = fieldsOf(doc, words)
	}
	for i := range corpus {
		f := &corpus[i]
		f[nameField] = words.unglue(f[nameField], f[descriptionField])
		x.entries[i] = entry{
			name: f[nameField],
			gist: slices.Concat(f[nameField], f[serverField], first(f[descriptionField], gistWords)),
		}
	}
	post(corpus)
	if model != nil {
		x.meanings = meaningsOf(corpus, model.table.width)
	}
	return x
}

func fieldsOf(doc Document, words *lexicon) (f fields) {
	f[nameField] = words.read(nil, ident.Snake(doc.Name), nameBytes)
	f[serverField] = words.read(nil, doc.Server, nameBytes)
	f[descriptionField] = words.read(nil, doc.Description, descriptionBytes)
	for _, param := range first(doc.Params, mostParams) {
		f[paramsField] = words.read(f[paramsField], param.Name, nameBytes)
		f[paramsField] = words.read(f[paramsField], param.Description, paramBytes)
	}
	return f
}

// post gives each term its postings, whose strengths are BM25F's saturated frequencies.
func post(corpus []fields) {
	const k1, b = 1.2, 0.75
	weights := [fieldCount]float32{nameField: 2, serverField: 1.5, descriptionField: 1, paramsField: 0.3}
	var meanLength [fieldCount]float32
	for _, f := range corpus {
		for field, words := range f {
			meanLength[field] += float32(len(words)) / float32(len(corpus))
		}
	}
	frequency := map[*term]float32{}
	for doc, f := range corpus {
		clear(frequency)
		for field, words := range f {
			for _, w := range words {
				frequency[w.term] += weights[field] / (1 - b + b*float32(len(words))/meanLength[field])
			}
		}
		for t, n := range frequency {
			t.postings = append(t.postings, posting{int32(doc), n / (n + k1)})
		}
	}
}

// rarity is BM25's inverse document frequency.
func (x *Index) rarity(t *term) float32 {
	return float32(math.Log(float64(len(x.entries)+1) / (float64(len(t.postings)) + 0.5)))
}

// meaningsOf embeds names and descriptions apart, so that a long description cannot drown its name.
func meaningsOf(corpus []fields, width int) vector {
	const nameShare = 0.5
	meanings := make(vector, len(corpus)*width)
	name := make(vector, width)
	for doc, f := range corpus {
		meaning := meanings[doc*width:][:width]
		meaning.setMeaning(f[descriptionField], descriptionFade)
		name.setMeaning(f[nameField], 0)
		meaning.add(name, nameShare)
		meaning.normalize()
	}
	return meanings
}

// descriptionFade halves the weight of a description's words by the end of its gist,
// since what a tool does comes first and the small print after.
const descriptionFade = 1.0 / gistWords

// setMeaning makes v the direction of the sum of words, each fading with its place.
func (v vector) setMeaning(words []*word, fade float32) {
	clear(v)
	for place, w := range words {
		v.add(w.direction, w.salience/(1+fade*float32(place)))
	}
	v.normalize()
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
