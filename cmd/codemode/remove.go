package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"codemode/store"
	"codemode/store/config"
	"codemode/typesgen/ident"
)

func (c *cli) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Remove a server from the config",
		Example: "  codemode remove github",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			s, err := c.locate()
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			servers, _ := configuredServers(s.configPath)
			return slices.Sorted(maps.Keys(servers)), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: work(func(ctx context.Context, args []string) error {
			s, err := c.locate()
			if err != nil {
				return err
			}
			name := args[0]
			err = store.EditConfig(ctx, s.configPath, func(document *config.Document) error {
				if document.RemoveServer(name) {
					return nil
				}
				hint := cmp.Or(ident.DidYouMean(name, slices.Sorted(maps.Keys(document.Servers()))), "See 'codemode list'.")
				return fmt.Errorf("%s has no server named %q. %s", s.configPath, name, hint)
			})
			if err == nil {
				c.say("Removed %s from %s.", name, s.configPath)
			}
			return err
		}),
	}
}

// configuredServers returns a config's entries as they are written, whatever else is wrong with it. No file has none.
func configuredServers(path string) (map[string]jsontext.Value, error) {
	document, err := config.ReadDocument(path)
	if err != nil {
		return nil, err
	}
	return document.Servers(), nil
}
