package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"codemode/runtime/script"
	"codemode/store/config"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A Step is what becomes of one server that was found.
type Step struct {
	Server
	Source *Source
	// As is its name in codemode's config, or empty if it is skipped.
	As string
	// New is false if an entry of that name stands for it already.
	New bool
}

// A known entry is configured, or about to be, in which case it has a source.
type known struct {
	name   string
	entry  config.Server
	source *Source
}

// Plan decides which servers to add to those configured, and under which names. The steps are in the sources' order.
func Plan(sources []Source, configured map[string]jsontext.Value) []*Step {
	var entries []known
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		k := known{name: name}
		// A faulty entry still holds its name.
		_ = json.Unmarshal([]byte(strings.ReplaceAll(string(configured[name]), "${env:", "${")), &k.entry, rawjson.Lenient)
		entries = append(entries, k)
	}
	var steps []*Step
	for i := range sources {
		for _, server := range sources[i].Servers {
			steps = append(steps, &Step{Server: server, Source: &sources[i]})
		}
	}
	// Of a server's copies, one that works is preferred.
	for _, disabled := range []bool{false, true} {
		for _, step := range steps {
			if step.Skipped == "" && step.Entry.Disabled == disabled && !step.match(entries) {
				step.As, step.New = freeName(step.Name, entries, steps), true
				entries = append(entries, known{step.As, step.Entry, step.Source})
			}
		}
	}
	return steps
}

// match looks for an entry that stands for the step's server.
func (s *Step) match(entries []known) bool {
	for _, k := range entries {
		// Twins in one list are meant to be two.
		if k.source != s.Source && sameTarget(&k.entry, &s.Entry) && sameSettings(&k.entry, &s.Entry) && (s.As == "" || k.name == s.Name) {
			s.As = k.name
		}
	}
	// An entry that was imported may have been edited since, as when a credential is filled in.
	if s.As == "" && slices.ContainsFunc(entries, func(k known) bool { return k.source == nil && k.name == s.Name && sameTarget(&k.entry, &s.Entry) }) {
		s.As, s.Notes = s.Name, []string{"its env or headers differ from the configured ones, which are kept"}
	}
	return s.As != ""
}

func sameTarget(a, b *config.Server) bool {
	// Several copies of a server differ only in that a project's has a folder.
	sameFolder := a.Cwd == b.Cwd || a.Cwd == "" || b.Cwd == ""
	return a.Command == b.Command && slices.Equal(a.Args, b.Args) && a.URL == b.URL && sameFolder
}

func sameSettings(a, b *config.Server) bool {
	return maps.Equal(a.Env, b.Env) && maps.Equal(a.Headers, b.Headers)
}

// freeName avoids every spelling of a name in use, and does not make up one that another server comes with.
func freeName(wanted string, entries []known, steps []*Step) string {
	alike := func(a, b string) bool { return a == b || ident.Fold(a) != "" && ident.Fold(a) == ident.Fold(b) }
	base := cmp.Or(wanted, "server")
	name := base
	for n := 2; name == script.SavedServer ||
		slices.ContainsFunc(entries, func(k known) bool { return alike(k.name, name) }) ||
		name != wanted && slices.ContainsFunc(steps, func(s *Step) bool { return alike(s.Name, name) }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}
