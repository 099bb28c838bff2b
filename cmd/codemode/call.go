package main

import (
	"context"

	"github.com/spf13/cobra"

	"codemode/runtime"
)

func (c *cli) callCommand() *cobra.Command {
	var options runtime.Options
	cmd := &cobra.Command{
		Use:     "call SERVER TOOL [JSON]",
		Short:   "Call one tool",
		Example: `  codemode call tracker get_issue '{"number": 7}'`,
		Args:    cobra.RangeArgs(2, 3),
		RunE: work(func(ctx context.Context, args []string) (err error) {
			call := runtime.Call{Server: args[0], Tool: args[1]}
			if len(args) == 3 {
				if call.Args, err = parseObject("the arguments", args[2]); err != nil {
					return err
				}
			}
			return c.withApp(func(a *app) error { return c.print(a, a.runtime.Call(ctx, call, c.runOptions(options))) })
		}),
	}
	addRunFlags(cmd, &options)
	return cmd
}
