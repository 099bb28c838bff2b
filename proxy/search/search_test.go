package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var sample = []Document{
	{Server: "web", Name: "search", Description: "Look something up on the internet."},
	{Server: "github", Name: "list_issues", Description: "List the issues of a GitHub repository."},
	{Server: "gitlab", Name: "list_issues", Description: "List issues."},
	{Server: "github", Name: "search_code", Description: "Search source code in repositories."},
	{Server: "files", Name: "createDirectory", Description: "Creates one, with its parents."},
	{Server: "cloud", Name: "eventhubs_get", Description: "Describes event hubs.", Params: []Param{{"tenantId", "The billing account"}}},
	{Server: "git", Name: "checkout", Description: "Switches branches."},
	{Server: "menu", Name: "order", Description: "Café au lait. 查询天气"},
	{Server: "odd", Name: "do_it"},
	{Server: "zoo", Name: "feed", Description: "kitten"},
	{},
}

func TestFirstHit(t *testing.T) {
	for _, model := range []*Model{nil, tinyModel(t)} {
		index := NewIndex(sample, model)
		for query, want := range map[string]int{
			"search":                             0,
			"web.search for source code":         0,
			"search for source code":             3,
			"github.listIssues":                  1,
			"gitlab/LIST-ISSUES":                 2,
			"mcp__github__list_issues":           1,
			"await servers.gitlab.listIssues()":  2,
			"branches, parents and `searchCode`": 3,
			"make a folder":                      4,
			"creating directories":               4,
			"billing":                            5,
			"tenant":                             5,
			"check out":                          6,
			"CAFE":                               7,
			"天气":                                 7,
			"doIt":                               8,
		} {
			if hits := index.Search(query, 3); len(hits) == 0 || hits[0].Doc != want {
				t.Errorf("%q gave %v, want %d first", query, hits, want)
			}
		}
		for _, query := range []string{"", " ?! ", "of the", "xqzvk", "\xff\xfe", strings.Repeat("z", 1<<20)} {
			if hits := index.Search(query, 3); len(hits) > 0 {
				t.Errorf("%.20q gave %v", query, hits)
			}
		}
	}
}

func TestOnlyAModelMatchesByMeaning(t *testing.T) {
	if hits := NewIndex(sample, nil).Search("cats", 3); len(hits) > 0 {
		t.Errorf("keywords gave %v", hits)
	}
	if hits := NewIndex(sample, tinyModel(t)).Search("cats", 3); len(hits) != 1 || hits[0].Doc != 9 {
		t.Errorf("the model gave %v", hits)
	}
}

func TestWeakHits(t *testing.T) {
	index := NewIndex(sample, nil)
	for query, weak := range map[string]bool{"switch branch": false, "do_it": false, "prune apple tree branches before winter": true} {
		if hits := index.Search(query, 1); len(hits) != 1 || hits[0].Weak != weak {
			t.Errorf("%q gave %v, want Weak %v", query, hits, weak)
		}
	}
}

func TestNothingToFind(t *testing.T) {
	if hits := append(NewIndex(nil, tinyModel(t)).Search("cat", 5), NewIndex(sample, nil).Search("search", -1)...); len(hits) > 0 {
		t.Errorf("got %v", hits)
	}
}

func TestHitsAreOrderedFilteredAndIndependentOfTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("cat kitten dog get list delete remove file_name fooBar the é 天 . __ \xff")
	phrase := func(most int) (text string) {
		for range random.IntN(most + 1) {
			text += words[random.IntN(len(words))] + " "
		}
		return text
	}
	docs := make([]Document, 300)
	for i := range docs {
		docs[i] = Document{Server: phrase(1), Name: phrase(3), Description: phrase(9)}
	}
	for _, model := range []*Model{nil, tinyModel(t)} {
		index, twin := NewIndex(docs, model), NewIndex(docs, model)
		for range 100 {
			query, limit := phrase(5), 1+random.IntN(60)
			all := index.Search(query, math.MaxInt)
			if !slices.IsSortedFunc(all, byRank) || slices.ContainsFunc(all, func(h Hit) bool { return math.IsNaN(h.Score) }) {
				t.Fatalf("%q gave %v", query, all)
			}
			if some := twin.Search(query, limit); !slices.Equal(some, first(all, limit)) {
				t.Fatalf("%q: the best %d are %v, but all are %v", query, limit, some, all)
			}
		}
	}
}
