// Package install finds servers in registries, and turns an entry into a configured server.
//
// An entry is a stranger's text. It chooses a package or a URL and their arguments,
// but never the program that runs them, and it gets none of the user's variables until they enable it.
package install

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"path/filepath"
	"strings"

	"codemode/proxy/registry"
	"codemode/proxy/search"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
	"codemode/typesgen/ident"
)

// Options configure an Installer.
type Options struct {
	// Registries are URLs, and files that may be relative to the config's folder.
	Registries []string
	Mode       config.Install
	ConfigPath string
	Cache      registry.Cache
	// Model returns the model that searches by meaning, or nil.
	Model func() (*search.Model, error)
}

// An Installer finds servers and adds them to the config. It is safe for concurrent use.
type Installer struct {
	options    Options
	registries *registry.Registries
}

// New returns an Installer, which reads nothing until it is used.
func New(options Options) *Installer {
	return &Installer{options: options, registries: registry.New(options.Registries, filepath.Dir(options.ConfigPath), options.Cache)}
}

// Asks reports whether a model needs a person's consent to install.
func (i *Installer) Asks() bool { return i.options.Mode != config.InstallAuto }

// An AlreadyError means that what was asked for is in the config, and so there is nothing to do.
type AlreadyError struct{ entry, server string }

func (e *AlreadyError) Error() string {
	return fmt.Sprintf("%s is already configured, as the server %s. Nothing was changed.", e.entry, e.server)
}

// Plan works out what installing an entry would add. name is its whole name, or a last segment that only one entry has.
func (i *Installer) Plan(ctx context.Context, name string) (*Plan, error) {
	listing, notes, err := i.load(ctx)
	if err != nil {
		return nil, err
	}
	entry, err := only(listing, strings.TrimSpace(name), notes)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Server: serverName(entry), entry: entry, notes: notes, configPath: i.options.ConfigPath}
	present, err := i.configured()
	if err != nil {
		return nil, err
	}
	if err := plan.fits(present); err != nil {
		return nil, err
	}
	if plan.recipe, err = bestRecipe(entry, plan.Server); err != nil {
		return nil, script.Errorf(script.InvalidArguments, "%s cannot be installed: %v", entry.Name, err)
	}
	return plan, nil
}

// Apply writes exactly what the plan shows, whatever the registries have said since.
func (p *Plan) Apply(ctx context.Context) error {
	entry, err := json.Marshal(p.recipe, json.Deterministic(true))
	if err != nil {
		return err
	}
	return store.EditConfig(ctx, p.configPath, func(document *config.Document) error {
		if err := p.fits(configuredIn(document)); err != nil {
			return err
		}
		return document.AddServer(p.Server, entry)
	})
}

func (p *Plan) fits(present configured) error {
	if server := present.as(p.entry); server != "" {
		return &AlreadyError{entry: p.entry.Name, server: present.label(server)}
	}
	if server := present.holder(p.Server); server != "" {
		return script.Errorf(script.InvalidArguments, "%s was not installed: a server named %q is already configured", p.entry.Name, server).
			WithHint("Use that one, or rename or remove it in the config.")
	}
	return nil
}

func (i *Installer) load(ctx context.Context) (*registry.Listing, []string, error) {
	listing, notes, err := i.registries.Load(ctx)
	if err != nil {
		return nil, nil, script.Errorf(script.UpstreamUnavailable, "%v", err)
	}
	return listing, notes, nil
}

func (i *Installer) configured() (configured, error) {
	document, err := config.ReadDocument(i.options.ConfigPath)
	if err != nil {
		return configured{}, err
	}
	return configuredIn(document), nil
}

// only returns the one entry that name stands for.
func only(listing *registry.Listing, name string, notes []string) (*registry.Entry, error) {
	const mostListed = 8
	entries := listing.Named(name)
	switch {
	case len(entries) > 1:
		return nil, script.Errorf(script.InvalidArguments, "%d entries are named %q", len(entries), name).
			WithHint("Give a whole name, such as " + strings.Join(namesOf(entries[:min(len(entries), mostListed)]), ", ") + ".")
	case len(entries) == 0:
		hint := append([]string{ident.DidYouMean(oneLine(name, 200), namesOf(listing.Entries))}, notes...)
		return nil, script.Errorf(script.UnknownServer, "no registry lists %q", oneLine(name, 200)).WithHint(strings.TrimSpace(strings.Join(hint, "\n")))
	}
	return entries[0], nil
}

func namesOf(entries []*registry.Entry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return names
}
