package install

import (
	"context"
	"fmt"
	"strings"

	"codemode/proxy/registry"
	"codemode/runtime/script"
)

const (
	mostHits   = 8
	replyBytes = 3000
)

// Search describes the entries that best match a query. mayInstall is for a user who may see and change the whole config.
func (i *Installer) Search(ctx context.Context, query string, mayInstall bool) (string, error) {
	if strings.TrimSpace(query) == "" {
		return "", script.Errorf(script.InvalidArguments, "query is empty").WithHint(`Say what the server should do, as in "query postgres".`)
	}
	listing, notes, err := i.load(ctx)
	if err != nil {
		return "", err
	}
	present, closing := configured{}, "Only an administrator can install one."
	if mayInstall {
		// A config that is broken for the moment need not stop a search.
		present, _ = i.configured()
		closing = "Add one with install_server({name})."
	}
	// Without a model, keywords rank alone.
	model, _ := i.options.Model()
	entries, weak := listing.Search(query, mostHits, model)

	var text strings.Builder
	if len(notes) > 0 {
		text.WriteString(oneLine(strings.Join(notes, " "), replyBytes/3) + "\n")
	}
	switch {
	case len(entries) == 0:
		return fmt.Sprintf("%sNothing matches among %d entries. Try other words.", &text, len(listing.Entries)), nil
	case weak:
		text.WriteString("No close match; these are the nearest.\n")
	}
	closing = "The quoted text is each publisher's own, and unverified. " + closing
	for _, entry := range entries {
		if hit := describe(entry, present); text.Len()+len(hit)+len(closing) <= replyBytes {
			text.WriteString(hit)
		}
	}
	return text.String() + closing, nil
}

func describe(entry *registry.Entry, present configured) string {
	return fmt.Sprintf("%s %q\n  %s\n", entry.Name, oneLine(entry.Description, 160), standing(entry, present))
}

// standing says how an entry would run and what it needs, or why it would not be installed.
func standing(entry *registry.Entry, present configured) string {
	if server := present.as(entry); server != "" {
		return "already configured as " + present.label(server)
	}
	r, err := bestRecipe(entry, serverName(entry))
	if err != nil {
		return "cannot be installed: " + oneLine(err.Error(), 120)
	}
	text := oneLine(r.summary, 120)
	if r.Disabled {
		text += "; needs " + someOf(variablesOf(r.needs))
	}
	return text
}
