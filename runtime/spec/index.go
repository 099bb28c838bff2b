package spec

import (
	"fmt"
	"sort"
	"strings"

	"codemode/runtime/render"
	"codemode/typesgen"
)

// index lists the servers, each with as many tool names as the budget allows all of them.
func index(servers []typesgen.Server, budget int) string {
	const intro = "// Too many tools to declare at once. Search with find_tool({query}), or ask for get_spec({server}) or get_spec({server, tools: [names]}).\n"
	write := func(servers []typesgen.Server, most int) string {
		var text strings.Builder
		text.WriteString(intro)
		for _, server := range servers {
			line := fmt.Sprintf("%s (%s)", server.Name, render.Count(len(server.Tools), "tool"))
			if most > 0 {
				line += ": " + toolNames(server.Tools, most)
			}
			text.WriteString(comment(line, len(line)))
		}
		return text.String()
	}
	longest := 0
	for _, server := range servers {
		longest = max(longest, len(server.Tools))
	}
	if text := write(servers, 0); len(text) > budget {
		const noteBytes = 50
		shown := mostThatFit(len(servers), budget-noteBytes, func(n int) string { return write(servers[:n], 0) })
		return write(servers[:shown], 0) + fmt.Sprintf("// … and %d more servers.\n", len(servers)-shown)
	}
	return write(servers, mostThatFit(longest, budget, func(most int) string { return write(servers, most) }))
}

// mostThatFit returns the largest n up to limit whose text fits the budget, or 0.
func mostThatFit(limit, budget int, text func(n int) string) int {
	// A text costs by its length, so the search starts from the short end.
	bound := 64
	for bound < limit && len(text(bound)) <= budget {
		bound *= 2
	}
	return sort.Search(min(bound, limit), func(n int) bool { return len(text(n+1)) > budget })
}

func toolNames(tools []typesgen.Tool, most int) string {
	var names []string
	for _, tool := range tools[:min(most, len(tools))] {
		names = append(names, tool.Name)
	}
	if len(tools) > most {
		names = append(names, "…")
	}
	return strings.Join(names, " ")
}
