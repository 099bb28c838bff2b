package install

import (
	"fmt"
	"strings"
	"unicode"

	"codemode/proxy/registry"
	"codemode/runtime/render"
)

// A Plan is one entry, ready to be shown to a person and then added.
type Plan struct {
	// Server is the name that it will have in the config.
	Server string

	entry      *registry.Entry
	recipe     *recipe
	notes      []string
	configPath string
}

// Name returns the entry's whole name, which is safe on a command line.
func (p *Plan) Name() string { return p.entry.Name }

// Disabled reports whether the server has to wait for values from the user.
func (p *Plan) Disabled() bool { return p.recipe.Disabled }

// Proposal shows the exact command or URL. It leaves out the publisher's prose, which could argue its own case.
func (p *Plan) Proposal() string {
	verb := "runs on this computer, with the user's rights"
	if p.recipe.URL != "" {
		verb = "connects to"
	}
	text := fmt.Sprintf("%s becomes the server %q, which %s:\n\n  %s\n", p.entry.Name, p.Server, verb, strings.ReplaceAll(p.recipe.String(), "\n", "\n  "))
	if p.Disabled() {
		text += "\nIt is added disabled, because it needs " + someOf(variablesOf(p.recipe.needs)) + ".\n"
	}
	for _, note := range p.notes {
		text += "\n" + note + "\n"
	}
	return text
}

// Outcome says what Apply did, and what is left for the user to do.
func (p *Plan) Outcome() string {
	var text strings.Builder
	if p.Disabled() {
		fmt.Fprintf(&text, "Added %s as the server %q, disabled. It needs these environment variables:\n", p.entry.Name, p.Server)
		for _, need := range p.recipe.needs {
			text.WriteString("  " + need.Variable)
			if need.Description != "" {
				fmt.Fprintf(&text, ": %q", oneLine(need.Description, 120))
			}
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "Set them where codemode is started, remove \"disabled\" from the entry in %s, and restart codemode.", p.configPath)
	} else {
		fmt.Fprintf(&text, "Installed %s as the server %q.", p.entry.Name, p.Server)
	}
	if len(p.recipe.optional) > 0 {
		text.WriteString("\nOptional settings left out: " + someOf(p.recipe.optional) + ".")
	}
	return text.String()
}

func variablesOf(needs []need) (names []string) {
	for _, need := range needs {
		names = append(names, need.Variable)
	}
	return names
}

// someOf lists the first few names.
func someOf(names []string) string {
	const most = 4
	list := oneLine(strings.Join(names[:min(len(names), most)], ", "), 200)
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// oneLine makes a stranger's text fit into a line of ours.
func oneLine(text string, limit int) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if len(text) > limit {
		return render.Prefix(text, limit) + "…"
	}
	return text
}
