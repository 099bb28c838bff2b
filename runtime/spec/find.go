package spec

import (
	"context"
	"fmt"
	"strings"

	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/typesgen"
)

const (
	// DefaultHits is how many tools a search gives, and hitBytes the share of the reply that each has.
	DefaultHits = 8
	hitBytes    = 350
	mostHits    = 100
)

// A Query asks for tools.
type Query struct {
	Text string `json:"query"`
	// Server, when set, narrows the search.
	Server string `json:"server"`
	// Limit is DefaultHits when zero.
	Limit int `json:"limit"`
}

// A Hit is a tool that a search found, under its exact names.
type Hit struct {
	Server    string `json:"server"`
	Tool      string `json:"tool"`
	Signature string `json:"signature"`
	// Summary is the start of the description.
	Summary string `json:"-"`
	Weak    bool   `json:"-"`
}

// Found is the outcome of a search.
type Found struct {
	Hits []Hit
	// Gaps says what the search had to do without.
	Gaps []string
}

// Search ranks the tools, saved ones too.
func (s *Spec) Search(ctx context.Context, q Query) (found Found, err error) {
	if q.Limit == 0 {
		q.Limit = DefaultHits
	}
	if q.Limit < 0 || q.Limit > mostHits {
		return found, script.Errorf(script.InvalidArguments, "limit must be from 1 to %d", mostHits)
	}
	servers, err := s.pick(q.Server)
	if err != nil {
		return found, err
	}
	var known []Entry
	for _, entry := range Survey(ctx, servers) {
		if entry.Err == nil {
			known = append(known, entry)
		} else {
			found.Gaps = append(found.Gaps, "Not searched: "+s.Mask.Text(entry.Problem()))
		}
	}
	index := s.Finder.index(known)
	if index.modelErr != nil {
		found.Gaps = append(found.Gaps, fmt.Sprintf("Search is by keywords alone, since the model cannot be loaded: %v", index.modelErr))
	}
	describer := s.describer(ctx)
	for _, hit := range index.Search(q.Text, q.Limit) {
		at := index.places[hit.Doc]
		server := describer.describe(known[at.entry], known[at.entry].Shown.Tools[at.tool:at.tool+1])
		found.Hits = append(found.Hits, hitOf(server, hit.Weak))
	}
	return found, nil
}

// hitOf fits a server's one tool into hitBytes. The signature comes first, and the summary has what is left.
func hitOf(server typesgen.Server, weak bool) Hit {
	const leastSummary, mostSummary = 90, 160
	tool := server.Tools[0]
	description := oneLine(tool.Description)
	signature := typesgen.Signature(server, tool, hitBytes-min(len(description), leastSummary))
	return Hit{server.Name, tool.Name, signature, shorten(description, min(hitBytes-len(signature), mostSummary)), weak}
}

// shorten cuts a line to limit bytes: after a sentence if one ends late enough, else after a word.
func shorten(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	kept := strings.ToValidUTF8(line[:max(0, limit-len("…"))], "")
	if end := strings.LastIndex(kept, ". "); end > limit/3 {
		return kept[:end+len(".")]
	}
	if end := strings.LastIndex(kept, " "); end > limit/2 {
		kept = kept[:end]
	}
	return kept + "…"
}

// Find answers find_tool: signatures ready to call or, with no query, the state of each server.
func (s *Spec) Find(ctx context.Context, q Query) (string, error) {
	if strings.TrimSpace(q.Text) == "" {
		return s.states(ctx, q.Server)
	}
	found, err := s.Search(ctx, q)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, hit := range found.Hits {
		line := hit.Signature
		if hit.Summary != "" {
			line += " // " + hit.Summary
		}
		if text.Len()+len(line) < s.Budget {
			text.WriteString(line + "\n")
		}
	}
	if len(found.Hits) == 0 || found.Hits[0].Weak {
		advice := "get_spec"
		if s.OffersRegistry {
			advice = "search_registry for a server to add"
		}
		text.WriteString("// No tool matches well. Try other words, or " + advice + ".\n")
	}
	if len(s.Directory.Servers()) == 1 {
		text.WriteString(noServers)
	}
	if len(found.Gaps) > 0 {
		const gapBytes = 90
		text.WriteString(comment(strings.Join(found.Gaps, " "), max(gapBytes, DefaultHits*(hitBytes+20)-text.Len())))
	}
	return text.String(), nil
}

func (s *Spec) states(ctx context.Context, only string) (string, error) {
	servers, err := s.pick(only)
	if err != nil {
		return "", err
	}
	lines := render.NewLogs(s.Budget)
	if s.Notice != "" {
		lines.Add(s.Notice)
	}
	for _, entry := range Survey(ctx, servers) {
		lines.Add(abridge(s.Mask.Text(entry.Status()), problemBytes))
	}
	return lines.String(), nil
}

// pick returns the server with this name or, given none, them all.
func (s *Spec) pick(spelling string) ([]*gate.Server, error) {
	if spelling == "" {
		return s.Directory.Shown(), nil
	}
	server, err := s.Directory.Server(spelling)
	return []*gate.Server{server}, err
}
