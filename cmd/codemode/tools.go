package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"codemode/store"
)

func (c *cli) toolsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "tools", Short: "Show and restore the versions of saved tools", Example: "  codemode tools history digest"}
	cmd.AddCommand(c.historyCommand(), c.rollbackCommand())
	return cmd
}

// A listedVersion is one row of codemode tools history. Tool is absent for a deletion or a malformed file.
type listedVersion struct {
	store.Version
	Tool *store.Tool `json:"tool,omitzero"`
}

func (c *cli) historyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "history NAME",
		Short:   "List a saved tool's versions, newest first",
		Example: "  codemode tools history digest --json",
		Args:    cobra.ExactArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			return c.withApp(func(a *app) error {
				versions, err := a.runtime.Saved.Versions(ctx, args[0])
				if err == nil && len(versions) == 0 {
					err = fmt.Errorf("there has never been a saved tool named %q", args[0])
				}
				if err != nil {
					return err
				}
				var listed []listedVersion
				rows := [][]string{{"VERSION", "STORED", "BY", "WHAT"}}
				for _, version := range slices.Backward(versions) {
					listed = append(listed, listedVersion{version, version.Tool(args[0])})
					rows = append(rows, []string{strconv.Itoa(version.Number), version.Stored.Format(time.DateTime), cmp.Or(version.Author, "local"), version.Summary(args[0])})
				}
				return c.show(asJSON, listed, func() { c.printTable(rows) })
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each version's code")
	return cmd
}

func (c *cli) rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rollback NAME [VERSION]",
		Short:   "Restore a version of a saved tool, by default the previous one",
		Example: "  codemode tools rollback digest 3",
		Args:    cobra.RangeArgs(1, 2),
		RunE: work(func(ctx context.Context, args []string) (err error) {
			var number int
			if len(args) == 2 {
				if number, err = strconv.Atoi(args[1]); err != nil || number < 1 {
					return usageError{fmt.Errorf("a version is a number from 1, not %q", args[1])}
				}
			}
			return c.withApp(func(a *app) error {
				restored, err := a.runtime.Saved.Rollback(ctx, args[0], number, a.runtime.User)
				if err == nil {
					fmt.Fprintf(c.stdout, "%s is now as it was in version %d.\n", args[0], restored)
				}
				return err
			})
		}),
	}
}
