package pylib

import (
	"slices"

	"go.starlark.net/syntax"
)

// similarity is the ratio of Python's SequenceMatcher, with its rule that a long b's commonest items start no match.
func similarity(a, b []value) float64 {
	const long = 200
	if len(a)+len(b) == 0 {
		return 1
	}
	x, y, places := mapped(a, text), mapped(b, text), map[string][]int{}
	for j, item := range y {
		places[item] = append(places[item], j)
	}
	for item, found := range places {
		if len(y) >= long && len(found) > len(y)/100+1 {
			delete(places, item)
		}
	}
	var matched func(xLow, xHigh, yLow, yHigh int) int
	matched = func(xLow, xHigh, yLow, yHigh int) int {
		i, j, size := xLow, yLow, 0
		var runs map[int]int
		for xAt := xLow; xAt < xHigh; xAt++ {
			next := map[int]int{}
			for _, yAt := range places[x[xAt]] {
				if yAt < yLow || yAt >= yHigh {
					continue
				}
				if next[yAt] = runs[yAt-1] + 1; next[yAt] > size {
					size = next[yAt]
					i, j = xAt-size+1, yAt-size+1
				}
			}
			runs = next
		}
		for i > xLow && j > yLow && x[i-1] == y[j-1] {
			i, j, size = i-1, j-1, size+1
		}
		for i+size < xHigh && j+size < yHigh && x[i+size] == y[j+size] {
			size++
		}
		if size == 0 {
			return 0
		}
		return matched(xLow, i, yLow, j) + size + matched(i+size, xHigh, j+size, yHigh)
	}
	return 2 * float64(matched(0, len(x), 0, len(y))) / float64(len(x)+len(y))
}

func difflibModule() members {
	return table{
		"SequenceMatcher(isjunk?, a?, b?)": func(c *call) value {
			if c.has(0) {
				panic(failf("SequenceMatcher: isjunk must be None"))
			}
			ratio := float(similarity(collect(c.or(1, str(""))), collect(c.or(2, str("")))))
			return &record{object{c.name}, table{"ratio()": func(*call) value { return ratio }}.members()}
		},
		"get_close_matches(word, possibilities, n?, cutoff?)": func(c *call) value {
			scored := mapped(c.items(1), func(item value) value { return tuple{float(similarity(collect(item), c.items(0))), item} })
			scored = slices.DeleteFunc(scored, func(pair value) bool { return compare(syntax.LT, pair.(tuple)[0], c.or(3, float(0.6))) })
			best := reversed(sorted(scored))[:min(bounded(c.intOr(2, 3)), len(scored))]
			return list(mapped(best, func(pair value) value { return pair.(tuple)[1] }))
		},
	}.members()
}
