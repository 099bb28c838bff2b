package demo

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const sampleSize = 200

// sampleIssues makes up the tracker's history, the same each time.
func sampleIssues() []issue {
	random := rand.New(rand.NewPCG(7, 11))
	handles := []string{"otter", "heron", "lynx", "marten", "ibis"}
	pages := []struct{ area, name string }{
		{"checkout", "payment form"}, {"checkout", "cart"}, {"checkout", "coupon field"},
		{"search", "results page"}, {"search", "price filter"},
		{"accounts", "sign-in page"}, {"accounts", "order history"},
		{"shipping", "address form"}, {"shipping", "delivery estimate"},
	}
	created := time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC)
	issues := make([]issue, sampleSize)
	for i := range issues {
		page := pick(random, pages...)
		kind := pick(random, "bug", "bug", "bug", "feature", "docs")
		created = created.Add(time.Duration(30+random.IntN(2400)) * time.Minute)
		it := issue{
			Number: i + 1, State: pick(random, open, open, closed), Labels: []string{kind, page.area},
			Author: pick(random, handles...), Upvotes: int(random.ExpFloat64() * 9), CreatedAt: created.Format(time.RFC3339),
		}
		it.Title, it.Body = report(random, kind, page.name)
		if random.IntN(4) > 0 {
			it.Assignee = new(pick(random, handles...))
		}
		issues[i] = it
	}
	return issues
}

// report words an issue of some kind about a page of the shop.
func report(random *rand.Rand, kind, page string) (title, body string) {
	switch kind {
	case "feature":
		wish := pick(random, "keyboard shortcuts", "a dark theme", "right-to-left layout", "an offline mode", "undo")
		return fmt.Sprintf("Add %s to the %s", wish, page), fmt.Sprintf(
			"%d customers asked support for %s in the %s last month.\n\nIt could ship behind a flag, to a tenth of the traffic first. "+
				"It is done when the design is approved and the end-to-end tests cover it.", 3+random.IntN(40), wish, page)
	case "docs":
		topic := pick(random, "error messages", "analytics events", "feature flags", "rate limits")
		return fmt.Sprintf("Document the %s of the %s", topic, page), fmt.Sprintf(
			"The handbook says nothing about the %s of the %s, so whoever is on call has to read the source. "+
				"A table with one example of each would do.", topic, page)
	}
	symptom := pick(random, "freezes", "goes blank", "shows stale data", "loses its input", "returns a 500", "loads twice")
	trigger := pick(random, "going back", "switching currency", "a session time-out", "rotating the screen", "a dropped connection")
	return fmt.Sprintf("The %s %s after %s", page, symptom, trigger), fmt.Sprintf(
		"## Steps\n1. Open the %s as a %s customer.\n2. Use it again after %s.\n\n## Expected\nIt carries on where it was.\n\n"+
			"## Actual\nIt %s, in about %d of 10 tries. Reloading clears it.\n\nSeen in %s on release 4.%d.%d, request %08x.",
		page, pick(random, "new", "returning", "guest"), trigger, symptom, 1+random.IntN(9),
		pick(random, "Firefox", "Chrome", "Safari", "the Android app"), random.IntN(12), random.IntN(5), random.Uint32())
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
