package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"codemode/runtime/render"
	"codemode/store"
)

func (c *cli) approveCommand() *cobra.Command {
	var yes, all bool
	cmd := &cobra.Command{
		Use:     "approve ID",
		Short:   "Allow the calls for which a run is waiting",
		Example: "  codemode approve 4kw2xu4jkebp",
		Args:    cobra.ExactArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			return c.withApp(func(a *app) error {
				run, err := a.db.Run(ctx, args[0])
				if err != nil {
					return err
				}
				calls, err := a.db.Awaiting(ctx, run)
				if err != nil {
					return err
				}
				if len(calls) == 0 {
					return fmt.Errorf("the run %s is not waiting for any approval, or has had it", run.ID)
				}
				fmt.Fprintln(c.stdout, render.Calls(calls, a.runtime.Mask))
				grant, question := store.Granted, "Allow "+render.Count(len(calls), "call")
				if all {
					grant, question = store.GrantedAll, question+", and every other call of the same tools by this script"
				}
				if err := c.require(yes, question+"?"); err != nil {
					return err
				}
				if err := a.db.Decide(ctx, calls, grant); err != nil {
					return err
				}
				fmt.Fprintf(c.stdout, "Approved. The run can be resumed with its id, %s, within the hour.\n", run.ID)
				return nil
			})
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&all, "all", false, "also allow the later calls of the same tools, if the script and its params stay the same")
	return cmd
}

// require fails unless the user has agreed, by a flag or when asked.
func (c *cli) require(agreed bool, question string) (err error) {
	if !agreed {
		if agreed, err = c.confirm(question); err == nil && !agreed {
			err = errors.New("nothing was changed")
		}
	}
	return err
}
