package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"codemode/runtime/install"
	"codemode/runtime/script"
)

// addFromRegistry shows what a registry's entry would run, and adds it once the user agrees.
func (c *cli) addFromRegistry(ctx context.Context, name string, yes bool) error {
	return c.withApp(func(a *app) error {
		plan, err := a.current().installer.Plan(ctx, name)
		if already, ok := errors.AsType[*install.AlreadyError](err); ok {
			fmt.Fprintln(c.stdout, already)
			return nil
		}
		if failure, ok := errors.AsType[*script.Diagnostic](err); ok {
			return errors.New(strings.TrimSpace(failure.Message + "\n" + failure.Hint))
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, plan.Proposal())
		if err := c.require(yes, "Install it?"); err != nil {
			return err
		}
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, plan.Outcome())
		if !plan.Disabled() {
			fmt.Fprintln(c.stdout, "To see that it starts, run: codemode doctor")
		}
		return nil
	})
}
