package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"codemode/runtime/spec"
)

func (c *cli) findCommand() *cobra.Command {
	var query spec.Query
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "find QUERY",
		Short:   "Search the tools",
		Example: "  codemode find merge a pull request",
		Args:    cobra.MinimumNArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			query.Text = strings.Join(args, " ")
			return c.withApp(func(a *app) error {
				if !asJSON {
					text, err := a.runtime.Spec.Find(ctx, query)
					fmt.Fprint(c.stdout, text)
					return err
				}
				found, err := a.runtime.Spec.Search(ctx, query)
				if err != nil {
					return err
				}
				for _, gap := range found.Gaps {
					fmt.Fprintln(c.stderr, "codemode:", gap)
				}
				return c.printJSON(found.Hits)
			})
		}),
	}
	cmd.Flags().StringVar(&query.Server, "server", "", "search one server only")
	cmd.Flags().IntVar(&query.Limit, "limit", spec.DefaultHits, "how many tools to show")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
