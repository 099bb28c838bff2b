package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is stamped into a release by the linker.
var version string

func buildVersion() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		module = info.Main.Version
	}
	return cmp.Or(version, module, "dev")
}

func (c *cli) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  codemode version",
		Args:    cobra.NoArgs,
		RunE: work(func(context.Context, []string) error {
			_, err := fmt.Fprintln(c.stdout, "codemode", buildVersion())
			return err
		}),
	}
}
