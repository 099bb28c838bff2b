package search

import (
	"strings"

	"codemode/typesgen/ident"
)

// A nameTable finds the tools that a query names outright. Its keys are folded.
type nameTable map[string][]naming

// A naming is one way to name a document.
type naming struct {
	doc       int
	qualified bool // with its server
	// compound is set when the name has several words, and so cannot be an ordinary word of a sentence.
	compound bool
}

func newNameTable(docs []Document) nameTable {
	table := nameTable{}
	for i, doc := range docs {
		name := ident.Fold(doc.Name)
		if name == "" {
			continue
		}
		table[name] = append(table[name], naming{doc: i, compound: len(ident.Words(doc.Name)) > 1})
		if server := ident.Fold(doc.Server); server != "" {
			table[server+name] = append(table[server+name], naming{doc: i, qualified: true, compound: true})
		}
	}
	return table
}

// named rates how exactly text names each document that it names at all: being the whole
// of text counts for more than being an identifier in it, and a server adds to either.
func (t nameTable) named(text string) map[int]int {
	const within, whole = 1, 3
	exactness := map[int]int{}
	note := func(n naming, level int) {
		if n.qualified {
			level++
		}
		exactness[n.doc] = max(exactness[n.doc], level)
	}
	for _, n := range t[ident.Fold(text)] {
		note(n, whole)
	}
	for _, identifier := range identifiersIn(text) {
		for _, n := range t[ident.Fold(identifier)] {
			if n.compound {
				note(n, within)
			}
		}
	}
	return exactness
}

// identifiersIn returns the runs of text that join several words, with and without their prefixes:
// "servers.github.listIssues()" holds itself, github.listIssues and listIssues.
func identifiersIn(text string) []string {
	var found []string
	endsIdentifier := func(r rune) bool { return isSeparator(r) && !strings.ContainsRune("_-.", r) }
	for run := range strings.FieldsFuncSeq(strings.NewReplacer("__", ".", "/", ".", ":", ".").Replace(text), endsIdentifier) {
		for ; len(ident.Words(run)) > 1; _, run, _ = strings.Cut(run, ".") {
			found = append(found, run)
		}
	}
	return found
}
