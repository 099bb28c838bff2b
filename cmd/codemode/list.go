package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"codemode/runtime/render"
	"codemode/runtime/spec"
)

// A listedServer is one row of codemode list.
type listedServer struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	Error string   `json:"error,omitempty"`
}

func (c *cli) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the servers and their tools",
		Example: "  codemode list --json",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			return c.withApp(func(a *app) error {
				var rows []listedServer
				for _, entry := range spec.Survey(ctx, a.runtime.Directory.Servers()) {
					if entry.Err != nil {
						rows = append(rows, listedServer{Name: entry.Server.Name, Error: entry.Problem()})
					} else {
						rows = append(rows, listedServer{Name: entry.Server.Name, Tools: entry.Catalog.Names()})
					}
				}
				for _, warning := range a.runtime.Directory.IdleRules(ctx, a.runtime.Policy) {
					fmt.Fprintln(c.stderr, "codemode: warning:", warning)
				}
				return c.show(asJSON, rows, func() { c.printServers(rows) })
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with every tool's name")
	return cmd
}

func (c *cli) printServers(servers []listedServer) {
	const namesShown = 5
	var rows [][]string
	for _, server := range servers {
		count, detail := render.Count(len(server.Tools), "tool"), strings.Join(server.Tools[:min(len(server.Tools), namesShown)], ", ")
		if len(server.Tools) > namesShown {
			detail += ", …"
		}
		if server.Error != "" {
			count, detail = "failed", server.Error
		}
		rows = append(rows, []string{server.Name, count, detail})
	}
	c.printTable(rows)
}
