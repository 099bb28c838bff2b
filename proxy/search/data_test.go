package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// dataPath finds outside data, which is too large or not ours to commit.
func dataPath(t testing.TB, parts ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{"..", "..", "..", "shared", "data"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no outside data: %v", err)
	}
	return path
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readText(path string) string { return string(must(os.ReadFile(path))) }

func realModel(t testing.TB) *Model { return must(LoadModel(dataPath(t, "model"))) }

func documentOf(server string, tool gjson.Result) Document {
	doc := Document{Server: server, Name: tool.Get("name").Str, Description: tool.Get("description").Str}
	for name, property := range tool.Get("inputSchema.properties").ForEach {
		doc.Params = append(doc.Params, Param{name.Str, property.Get("description").Str})
	}
	return doc
}

// realTools returns n tools of real servers, repeating them if need be; or each once, for 0.
func realTools(t testing.TB, n int) (docs []Document) {
	for _, path := range must(filepath.Glob(filepath.Join(dataPath(t, "catalogs"), "*.json"))) {
		for _, tool := range gjson.Get(readText(path), "tools").Array() {
			docs = append(docs, documentOf(strings.TrimSuffix(filepath.Base(path), ".json"), tool))
		}
	}
	for i := 0; len(docs) < n; i++ {
		docs = append(docs, docs[i])
	}
	return docs
}

// A labelledSet is some tools, and queries for them with the right answers.
type labelledSet struct {
	docs    []Document
	queries []labelledQuery
}

type labelledQuery struct {
	text     string
	relevant []string // each as server/tool
}

func loadSet(t testing.TB, name string) (set labelledSet) {
	dir := dataPath(t, "retrieval", name)
	for _, tool := range gjson.Parse(readText(filepath.Join(dir, "tools.json"))).Array() {
		set.docs = append(set.docs, documentOf(tool.Get("server").Str, tool))
	}
	set.queries = loadQueries(filepath.Join(dir, "queries.jsonl"))
	return set
}

func loadQueries(path string) (queries []labelledQuery) {
	for line := range strings.Lines(readText(path)) {
		query := labelledQuery{text: gjson.Get(line, "query").Str}
		for _, tool := range gjson.Get(line, "relevant").Array() {
			query.relevant = append(query.relevant, tool.Str)
		}
		queries = append(queries, query)
	}
	return queries
}

// hitRates returns the share of queries whose tool is first, and among the first five.
func (s labelledSet) hitRates(model *Model) (first, five float64) {
	index := NewIndex(s.docs, model)
	for _, query := range s.queries {
		rank := slices.IndexFunc(index.Search(query.text, 5), func(hit Hit) bool {
			return slices.Contains(query.relevant, s.docs[hit.Doc].Server+"/"+s.docs[hit.Doc].Name)
		})
		if rank == 0 {
			first++
		}
		if rank >= 0 {
			five++
		}
	}
	return first / float64(len(s.queries)), five / float64(len(s.queries))
}
