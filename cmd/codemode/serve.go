package main

import (
	"context"

	"github.com/spf13/cobra"

	"codemode/cmd/codemode/internal/server"
	"codemode/runtime"
)

func (c *cli) serveCommand() *cobra.Command {
	var samples bool
	var groups []string
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve an MCP client on stdin and stdout",
		Example: "  codemode serve\n  codemode serve --demo",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			site, err := c.load()
			if err != nil {
				return err
			}
			if samples {
				site.config.Servers = sampleServers()
			} else if err := c.checkLineage(site); err != nil {
				return err
			}
			a := c.newApp(site, longLived, groups)
			defer a.close()
			face := server.New(func() *runtime.Runtime { return a.runtime }, buildVersion())
			a.onToolsChanged = face.Relist
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			go a.watch(ctx)
			return face.ServeStdio(ctx, c.stdin, c.stdout)
		}),
	}
	cmd.Flags().BoolVar(&samples, "demo", false, "offer the sample servers instead of the configured ones")
	cmd.Flags().StringSliceVar(&groups, "groups", nil, "offer only the servers in these groups")
	return cmd
}
