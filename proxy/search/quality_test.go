package search

import (
	"strings"
	"testing"
)

func TestHitRates(t *testing.T) {
	model := realModel(t)
	catalogs := labelledSet{realTools(t, 0), loadQueries("testdata/catalog-queries.jsonl")}
	for _, c := range []struct {
		name             string
		set              labelledSet
		keywords, hybrid [2]float64 // the floors for hit@1 and hit@5
	}{
		{"azure", loadSet(t, "azure"), [2]float64{0.80, 0.97}, [2]float64{0.82, 0.97}},
		{"metatool", loadSet(t, "metatool"), [2]float64{0.42, 0.62}, [2]float64{0.50, 0.74}},
		{"mcpproxy", loadSet(t, "mcpproxy"), [2]float64{0.57, 0.87}, [2]float64{0.63, 0.93}},
		{"catalogs", catalogs, [2]float64{0.55, 0.80}, [2]float64{0.65, 0.80}},
	} {
		measure := func(mode string, model *Model, floors [2]float64) {
			first, five := c.set.hitRates(model)
			t.Logf("%s, %s: hit@1 %.3f, hit@5 %.3f", c.name, mode, first, five)
			if first < floors[0] || five < floors[1] {
				t.Errorf("%s, %s: want at least %v", c.name, mode, floors)
			}
		}
		measure("keywords", nil, c.keywords)
		measure("hybrid", model, c.hybrid)
	}
}

func TestEveryRealToolIsFoundByItsName(t *testing.T) {
	docs := realTools(t, 0)
	index := NewIndex(docs, realModel(t))
	for i, doc := range docs {
		if hits := index.Search(doc.Server+"."+doc.Name, 1); len(hits) != 1 || hits[0].Doc != i {
			t.Errorf("%s.%s gave %v", doc.Server, doc.Name, hits)
		}
	}
}

func TestRealModelTellsNonsenseAndStrangers(t *testing.T) {
	index := NewIndex(realTools(t, 0), realModel(t))
	for _, nonsense := range []string{"zzzz qqqq", "xqzvk", "asdfghjkl", "zxqv wvut plok"} {
		if hits := index.Search(nonsense, 5); len(hits) > 0 {
			t.Errorf("%q gave %v", nonsense, hits)
		}
	}
	for query, weak := range map[string]bool{"bake sourdough bread": true, "weather forecast": true, "make a folder": false, "open a PR": false} {
		if hits := index.Search(query, 1); len(hits) != 1 || hits[0].Weak != weak {
			t.Errorf("%q gave %v, want Weak %v", query, hits, weak)
		}
	}
}

func BenchmarkSearch10000(b *testing.B) {
	docs := realTools(b, 10_000)
	index := NewIndex(docs, realModel(b))
	var long strings.Builder
	for _, doc := range docs {
		long.WriteString(doc.Description)
	}
	for name, query := range map[string]string{"sentence": "list the open pull requests of a repository with their reviews", "huge": long.String()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				index.Search(query, 8)
			}
		})
	}
}

func BenchmarkLoadAndIndex1000(b *testing.B) {
	docs := realTools(b, 1000)
	for b.Loop() {
		NewIndex(docs, realModel(b))
	}
}

func BenchmarkIndex10000(b *testing.B) {
	docs, model := realTools(b, 10_000), realModel(b)
	for b.Loop() {
		NewIndex(docs, model)
	}
}
