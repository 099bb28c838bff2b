package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func (c *cli) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "types",
		Short:   "Print the TypeScript declarations of the script API and every tool",
		Example: "  codemode types > codemode.d.ts",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			return c.withApp(func(a *app) error {
				declarations, missing := a.runtime.Spec.Ambient(ctx)
				for _, entry := range missing {
					fmt.Fprintln(c.stderr, "codemode: left out:", entry.Problem())
				}
				_, err := io.WriteString(c.stdout, declarations)
				return err
			})
		}),
	}
}
