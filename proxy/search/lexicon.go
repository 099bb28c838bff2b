package search

import (
	"math"
	"slices"
	"strings"
)

// A word is one spelling, with what the index knows of it.
type word struct {
	text string
	term *term
	// direction and salience are the word's vector, as a unit and a damped length. Both are zero without a model.
	direction vector
	salience  float32
}

func (w *word) sameStem(other *word) bool { return w.term == other.term }

// A term is a stem, which several words may share.
type term struct {
	stem     string
	postings []posting // in the order of the documents
}

// A posting says how strongly a document is about a term, from 0 to 1.
type posting struct {
	doc      int32
	strength float32
}

// A lexicon analyses each distinct word once, which is what makes indexing fast.
type lexicon struct {
	model *Model
	terms map[string]*term
	words map[string]*word
	// fields holds the words of each run of letters, as it was written.
	fields map[string][]*word
}

func newLexicon(model *Model) *lexicon {
	return &lexicon{model: model, terms: map[string]*term{}, words: map[string]*word{}, fields: map[string][]*word{}}
}

// read appends the words of text's first mostBytes, less the stop words.
func (l *lexicon) read(words []*word, text string, mostBytes int) []*word {
	for field := range strings.FieldsFuncSeq(text[:min(len(text), mostBytes)], isSeparator) {
		parts, known := l.fields[field]
		if !known {
			for _, part := range partsOf(field) {
				if len(part) <= longestWord && !isStopWord(part) {
					parts = append(parts, l.word(part))
				}
			}
			l.fields[field] = parts
		}
		words = append(words, parts...)
	}
	return words
}

// damping keeps a rare word, whose vector is long, from drowning the words around it.
const damping = 0.75

func (l *lexicon) word(text string) *word {
	if known := l.words[text]; known != nil {
		return known
	}
	root := stem(text)
	if l.terms[root] == nil {
		l.terms[root] = &term{stem: root}
	}
	w := &word{text: text, term: l.terms[root]}
	if l.model != nil {
		w.direction = l.model.embed(text)
		w.salience = float32(math.Pow(float64(w.direction.normalize()), damping))
	}
	l.words[text] = w
	return w
}

// unglue adds to a name the halves of each word that is two of the description's
// run together, as "eventhubs" is beside "List the event hubs".
func (l *lexicon) unglue(name, description []*word) []*word {
	const shortestHalf = 3
	described := func(w *word) bool { return w != nil && slices.ContainsFunc(description, w.sameStem) }
	for _, w := range name {
		for cut := shortestHalf; cut <= len(w.text)-shortestHalf; cut++ {
			if left, right := l.words[w.text[:cut]], l.words[w.text[cut:]]; described(left) && described(right) {
				name = append(name, left, right)
				break
			}
		}
	}
	return name
}
