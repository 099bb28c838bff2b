package main

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"codemode/runtime/render"
	"codemode/runtime/spec"
	"codemode/typesgen/rawjson"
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
				if asJSON {
					return c.printJSON(rows)
				}
				return c.printServers(rows)
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with every tool's name")
	return cmd
}

func (c *cli) printServers(rows []listedServer) error {
	const namesShown = 5
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		count, detail := render.Count(len(row.Tools), "tool"), strings.Join(row.Tools[:min(len(row.Tools), namesShown)], ", ")
		if len(row.Tools) > namesShown {
			detail += ", …"
		}
		if row.Error != "" {
			count, detail = "failed", strings.Join(strings.Fields(row.Error), " ")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Name, count, detail)
	}
	return table.Flush()
}

func (c *cli) printJSON(value any) error {
	return json.MarshalEncode(jsontext.NewEncoder(c.stdout, jsontext.WithIndent("  "), rawjson.Lenient), value)
}
