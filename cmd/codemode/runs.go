package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"codemode/runtime/script"
	"codemode/store"
)

func (c *cli) runsCommand() *cobra.Command {
	var filter store.RunFilter
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "runs [ID]",
		Short:   "List the runs, newest first, or show one with its calls",
		Example: "  codemode runs --outcome failed\n  codemode runs 4kw2xu4jkebp",
		Args:    cobra.MaximumNArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			if err := checkOutcome(filter.Outcome); err != nil {
				return usageError{err}
			}
			return c.withApp(func(a *app) error {
				if len(args) == 1 {
					run, err := a.db.Run(ctx, args[0])
					if err != nil {
						return err
					}
					return c.show(asJSON, run, func() { c.printRun(run) })
				}
				runs, err := a.db.Runs(ctx, filter)
				if err != nil {
					return err
				}
				return c.show(asJSON, runs, func() { c.printRuns(runs) })
			})
		}),
	}
	cmd.Flags().IntVar(&filter.Limit, "limit", 100, "how many runs to list")
	cmd.Flags().StringVar(&filter.Outcome, "outcome", "", "only those that ended so: ok, failed, or a failure code")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func checkOutcome(outcome string) error {
	known := []string{store.RunOK, store.RunFailed, store.RunRunning, store.RunKilled}
	for _, code := range script.Codes {
		known = append(known, string(code))
	}
	if outcome == "" || slices.Contains(known, outcome) {
		return nil
	}
	return fmt.Errorf("--outcome takes one of %s, not %q", strings.Join(known, ", "), outcome)
}

func (c *cli) printRuns(runs []store.Run) {
	rows := [][]string{{"ID", "STARTED", "USER", "OUTCOME", "TOOK", "CALLS", "WRITES", "WHAT"}}
	for _, run := range runs {
		const titleWidth = 60
		rows = append(rows, []string{
			run.ID, run.Started.Format(time.DateTime), cmp.Or(run.Owner, "local"), outcomeOf(&run), run.Took.String(),
			fmt.Sprint(run.Calls), fmt.Sprint(run.Writes), fmt.Sprintf("%.*s", titleWidth, run.Title),
		})
	}
	c.printTable(rows)
}

func outcomeOf(run *store.Run) string {
	if run.DryRun {
		return run.Outcome + " (dry)"
	}
	return run.Outcome
}

func (c *cli) printRun(run *store.Run) {
	c.printRuns([]store.Run{*run})
	if run.Chain != run.ID {
		fmt.Fprintln(c.stdout, "\nResumes", run.Chain)
	}
	for _, part := range [][2]string{{"Source", run.Detail.Source}, {"Params", run.Detail.Params}, {"Logs", run.Detail.Logs}, {"Reply", run.Detail.Reply}} {
		if part[1] != "" {
			fmt.Fprintf(c.stdout, "\n%s:\n  %s\n", part[0], strings.ReplaceAll(inert(part[1]), "\n", "\n  "))
		}
	}
	if len(run.Detail.Calls) == 0 {
		return
	}
	fmt.Fprintln(c.stdout)
	rows := [][]string{{"AT", "TOOK", "CALL", "DECISION", "OUTCOME", "BYTES", "WRITTEN"}}
	for _, call := range run.Detail.Calls {
		rows = append(rows, []string{call.Began.String(), call.Took.String(), call.Server + "." + call.Tool, call.Decision, string(call.Outcome), fmt.Sprint(call.Bytes), call.Args})
	}
	c.printTable(rows)
}
