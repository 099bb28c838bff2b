package search

import (
	"cmp"
	"slices"
)

// A Hit is a document that matches a query.
type Hit struct {
	// Doc is the document's place among those indexed.
	Doc int
	// Score orders the hits of one search, and means nothing beyond it.
	Score float64
	// Weak is set when there is little evidence that this is what was asked for.
	Weak bool
}

// What each signal adds to a score at most, where the best keyword match adds 1.
const (
	cosineWorth  = 3
	askedWorth   = 1
	namedWorth   = 0.3
	phrasedWorth = 0.5
	// exactWorth exceeds all the rest together.
	exactWorth = 10
)

// shortlist is how many hits the second pass may reorder.
const shortlist = 30

// Search returns the best limit matches for text, the best first. Ties go to the earlier document.
func (x *Index) Search(text string, limit int) []Hit {
	limit = min(limit, len(x.entries))
	if limit <= 0 {
		return nil
	}
	text = text[:min(len(text), queryBytes)]
	q, exactness := x.parse(text), x.names.named(text)
	keywords, cosines, leastCosine := q.keywordScores(), q.cosines(), q.leastCosine()

	hits := make([]Hit, 0, len(keywords))
	var bestKeywords float32
	for doc, score := range keywords {
		if score > 0 || cosines[doc] >= leastCosine || exactness[doc] > 0 {
			hits = append(hits, Hit{Doc: doc})
			bestKeywords = max(bestKeywords, score)
		}
	}
	for i, hit := range hits {
		score := keywords[hit.Doc]/cmp.Or(bestKeywords, 1) + cosineWorth*cosines[hit.Doc]
		hits[i].Score = float64(score) + float64(exactWorth*exactness[hit.Doc])
	}
	hits = best(hits, max(limit, shortlist))

	for i, hit := range hits {
		c := q.compare(hit.Doc)
		hits[i].Weak = exactness[hit.Doc] == 0 && q.isWeak(c, cosines[hit.Doc])
		if i < shortlist {
			hits[i].Score += float64(q.bonus(c))
		}
	}
	return best(hits, limit)
}

// bonus leaves out what was asked when there is no model, since the keywords have counted just that.
func (q *query) bonus(c comparison) float32 {
	bonus := namedWorth*c.named + phrasedWorth*c.phrased
	if q.model != nil {
		bonus += askedWorth * c.asked
	}
	return bonus
}

// isWeak asks more when there is a model, which finds some likeness between any two words.
func (q *query) isWeak(c comparison, cosine float32) bool {
	if q.model == nil {
		return c.asked < 0.3
	}
	return (c.asked+cosine)/2 < 0.45
}

// best returns the n best of hits in order. It sorts only those that stand a chance.
func best(hits []Hit, n int) []Hit {
	var kept []Hit
	var worst *Hit
	for _, hit := range hits {
		if worst == nil || byRank(hit, *worst) < 0 {
			kept = append(kept, hit)
		}
		if len(kept) == 2*n {
			slices.SortFunc(kept, byRank)
			kept, worst = kept[:n], &kept[n-1]
		}
	}
	slices.SortFunc(kept, byRank)
	return first(kept, n)
}

func byRank(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Doc-b.Doc) }
