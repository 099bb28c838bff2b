package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"codemode/cmd/codemode/internal/httpd"
	"codemode/proxy/pipe"
)

func (c *cli) serveCommand() *cobra.Command {
	var address string
	var noAuth bool
	p := purpose{serves: true}
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve an MCP client on stdin and stdout, or a team over HTTP",
		Example: "  codemode serve\n  codemode serve --demo\n  codemode serve --http 127.0.0.1:8080",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			if _, _, err := net.SplitHostPort(address); address != "" && err != nil {
				return usageError{fmt.Errorf("--http takes a host and a port, such as 127.0.0.1:8080, not %q", address)}
			}
			if noAuth && !httpd.IsLoopback(address) {
				return usageError{errors.New("--no-auth needs --http with a loopback address, such as 127.0.0.1:8080")}
			}
			p.shared = address != "" && !noAuth
			return c.withServer(ctx, p, func(ctx context.Context, a *app) error {
				if address != "" {
					return a.serveHTTP(ctx, address, noAuth)
				}
				c.tuneForStdio()
				defer pipe.RestoreStdin()
				return a.seatOf(localUser).server().ServeStdio(ctx, c.stdin, c.stdout)
			})
		}),
	}
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP on this `ADDR`, at /mcp")
	cmd.Flags().BoolVar(&noAuth, "no-auth", false, "ask for no token; only on a loopback address")
	cmd.Flags().StringSliceVar(&p.groups, "groups", nil, "offer only the servers in these groups")
	cmd.Flags().BoolVar(&p.samples, "demo", false, "offer the sample servers instead of the configured ones")
	return cmd
}

// withServer gives body an app that follows the files on disk.
func (c *cli) withServer(ctx context.Context, p purpose, body func(context.Context, *app) error) error {
	site, err := c.load()
	if err == nil && !p.samples {
		err = c.checkLineage(site)
	}
	if err != nil {
		return err
	}
	a := c.newApp(site, p)
	defer a.close()
	a.tuneForServing()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go a.watch(ctx)
	return body(ctx, a)
}
