package main

import (
	"context"

	"github.com/spf13/cobra"

	"codemode/cmd/codemode/internal/server"
)

func (c *cli) serveCommand() *cobra.Command {
	var samples bool
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve an MCP client on stdin and stdout",
		Example: "  codemode serve\n  codemode serve --demo",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			home, cfg, err := c.load()
			if err != nil {
				return err
			}
			if samples {
				cfg.Servers = sampleServers()
			}
			a := newApp(home, cfg, longLived)
			defer a.close()
			return server.New(a.runtime, buildVersion()).ServeStdio(ctx, c.stdin, c.stdout)
		}),
	}
	cmd.Flags().BoolVar(&samples, "demo", false, "offer the sample servers instead of the configured ones")
	return cmd
}
