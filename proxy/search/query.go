package search

import "slices"

// How much of a query is read.
const (
	queryBytes = 1000
	queryWords = 64
)

// synonymWorth is what a synonym counts for, beside the word itself.
const synonymWorth = 0.5

// A query is the text of one search, in an index's terms.
type query struct {
	*Index
	// sequence is every word, in order; wants has one for each stem.
	sequence []*word
	wants    []want
	// likeness remembers how like each want a document's word is.
	likeness map[*word][]float32
}

// A want is a word of a query.
type want struct {
	*word
	synonyms []*term
	// weight is the word's share of the query.
	weight float32
}

func (x *Index) parse(text string) *query {
	q := &query{Index: x, likeness: map[*word][]float32{}}
	q.sequence = first(newLexicon(x.model).read(nil, text, queryBytes), queryWords)
	for _, w := range q.sequence {
		if known := x.terms[w.term.stem]; known != nil {
			w.term = known
		}
		if !q.has(w.term) {
			q.wants = append(q.wants, x.wantOf(w))
		}
	}
	var total float32
	for _, w := range q.wants {
		total += w.weight
	}
	for i := range q.wants {
		q.wants[i].weight /= total
	}
	return q
}

func (x *Index) wantOf(w *word) want {
	wanted := want{word: w, weight: x.rarity(w.term)}
	if w.salience > 0 {
		wanted.weight *= w.salience
	}
	for _, root := range synonyms()[w.term.stem] {
		if t := x.terms[root]; t != nil {
			wanted.synonyms = append(wanted.synonyms, t)
		}
	}
	return wanted
}

func (q *query) has(t *term) bool {
	return slices.ContainsFunc(q.wants, func(w want) bool { return w.term == t })
}

// keywordScores returns each document's BM25F score. A word and its synonyms count once, as the best of them.
func (q *query) keywordScores() []float32 {
	scores, counted := make([]float32, len(q.entries)), make([]float32, len(q.entries))
	count := func(t *term, weight float32) {
		for _, p := range t.postings {
			if gain := weight*p.strength - counted[p.doc]; gain > 0 {
				scores[p.doc] += gain
				counted[p.doc] += gain
			}
		}
	}
	for _, w := range q.wants {
		clear(counted)
		count(w.term, q.rarity(w.term))
		for _, t := range w.synonyms {
			count(t, synonymWorth*min(q.rarity(t), q.rarity(w.term)))
		}
	}
	for _, t := range q.glued() {
		clear(counted)
		count(t, q.rarity(t))
	}
	return scores
}

// glued returns the terms that two neighbouring words make when run together, as "check out" does.
func (q *query) glued() []*term {
	var terms []*term
	for i := 1; i < len(q.sequence); i++ {
		if t := q.terms[stem(q.sequence[i-1].text+q.sequence[i].text)]; t != nil && !q.has(t) && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	return terms
}

// cosines returns how near each document's meaning is to the query's: all zero without a model.
func (q *query) cosines() []float32 {
	cosines := make([]float32, len(q.entries))
	if q.model == nil {
		return cosines
	}
	meaning := make(vector, q.model.table.width)
	for _, w := range q.wants {
		meaning.add(w.direction, w.salience)
	}
	meaning.normalize()
	for doc := range cosines {
		cosines[doc] = meaning.dot(q.meanings[doc*len(meaning):])
	}
	return cosines
}

// leastCosine is how near a document must be to match without a keyword. Any letters have
// a vector, so much more is asked of a query in which the model knows no word.
func (q *query) leastCosine() float32 {
	const ofWords, ofLetters = 0.15, 0.6
	if q.model != nil && slices.ContainsFunc(q.wants, func(w want) bool { return q.model.tokenizer.has(w.text) }) {
		return ofWords
	}
	return ofLetters
}
