package ident

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSpellings(t *testing.T) {
	for name, want := range map[string]string{
		"list_issues":     "listIssues list_issues",
		"get-sum":         "getSum get_sum",
		"API-post-search": "apiPostSearch api_post_search",
		"getHTTPStatus":   "getHTTPStatus get_http_status",
		"listPRs":         "listPRs list_prs",
		"größe.ändern":    "größeÄndern größe_ändern",
	} {
		if got := Camel(name) + " " + Snake(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestEverySpellingResolves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("abAB1_-. é")
	for range 500 {
		var names []string
		for range 6 {
			name := []rune{'x'}
			for range random.IntN(5) {
				name = append(name, letters[random.IntN(len(letters))])
			}
			if !slices.Contains(names, string(name)) {
				names = append(names, string(name))
			}
		}
		index := NewIndex(names)
		for _, name := range names {
			if got := index.Resolve(name); !slices.Equal(got, []string{name}) {
				t.Fatalf("among %q, the exact name %q gave %q", names, name, got)
			}
			for _, spelling := range []string{Camel(name), Snake(name)} {
				if !slices.Contains(names, spelling) && !slices.Contains(index.Resolve(spelling), name) || !Spells(spelling, name) {
					t.Fatalf("among %q, %q does not lead to %q", names, spelling, name)
				}
			}
		}
	}
}

func TestNearMiss(t *testing.T) {
	names := []string{"limit", "per_page", "id", "ref"}
	for got, want := range map[string]string{"limti": "limit", "limits": "limit", "perPage": "per_page", "ID": "id", "ids": "", "refs": "", "colour": ""} {
		if meant, _ := NearMiss(got, names); meant != want {
			t.Errorf("%s: got %q, want %q", got, meant, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	names := []string{"list_issues", "create_issue", "merge_pull_request", "mock"}
	for got, want := range map[string]string{"listIssuez": "[list_issues]", "issueCreate": "[create_issue]", "mokc": "[mock]", "weather": "[]"} {
		if suggested := fmt.Sprint(Suggest(got, names)); suggested != want {
			t.Errorf("%s: got %s, want %s", got, suggested, want)
		}
	}
}
