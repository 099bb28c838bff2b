package search

import "slices"

// A comparison says how well a document and a query agree word by word, in shares from 0 to 1.
type comparison struct {
	// asked is how much of the query the document's gist answers.
	asked float32
	// named is how much of the document's name the query asks for.
	named float32
	// phrased is how many of the query's words follow the same word in both.
	phrased float32
}

func (q *query) compare(doc int) comparison {
	if len(q.wants) == 0 {
		return comparison{}
	}
	e := q.entries[doc]
	return comparison{asked: q.askedShare(e.gist), named: q.namedShare(e.name), phrased: q.phrasedShare(e.gist)}
}

func (q *query) askedShare(gist []*word) (share float32) {
	best := make([]float32, len(q.wants))
	for _, w := range gist {
		for i, likeness := range q.likenessOf(w) {
			best[i] = max(best[i], likeness)
		}
	}
	for i, w := range q.wants {
		share += w.weight * best[i]
	}
	return share
}

func (q *query) namedShare(name []*word) float32 {
	if len(name) == 0 {
		return 0
	}
	var matched, total float32
	for _, w := range name {
		rarity := q.rarity(w.term)
		matched += rarity * slices.Max(q.likenessOf(w))
		total += rarity
	}
	return matched / total
}

func (q *query) phrasedShare(gist []*word) float32 {
	pairs := 0
	for i := 1; i < len(q.sequence); i++ {
		for j := 1; j < len(gist); j++ {
			if gist[j].sameStem(q.sequence[i]) && gist[j-1].sameStem(q.sequence[i-1]) {
				pairs++
				break
			}
		}
	}
	return float32(pairs) / float32(len(q.sequence))
}

// likenessOf rates a document's word against each of the query's, from 0 to 1.
func (q *query) likenessOf(w *word) []float32 {
	if known := q.likeness[w]; known != nil {
		return known
	}
	likeness := make([]float32, len(q.wants))
	for i, wanted := range q.wants {
		likeness[i] = max(0, wanted.direction.dot(w.direction))
		if wanted.sameStem(w) {
			likeness[i] = 1
		} else if slices.Contains(wanted.synonyms, w.term) {
			likeness[i] = max(likeness[i], synonymWorth)
		}
	}
	q.likeness[w] = likeness
	return likeness
}
