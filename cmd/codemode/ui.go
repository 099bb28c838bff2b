package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"codemode/cmd/codemode/internal/console"
	"codemode/cmd/codemode/internal/httpd"
	"codemode/runtime"
	"codemode/store"
	"codemode/store/config"
)

func (c *cli) uiCommand() *cobra.Command {
	var address string
	var noOpen bool
	p := purpose{serves: true}
	cmd := &cobra.Command{
		Use:     "ui",
		Short:   "Open the web console: runs, approvals, an editor, servers and usage",
		Example: "  codemode ui\n  codemode ui --demo\n  codemode ui --addr 127.0.0.1:7070 --no-open",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			if !httpd.IsLoopback(address) {
				return usageError{errors.New("--addr must be a loopback address, such as 127.0.0.1:7070; for a team, use serve --http")}
			}
			return c.withServer(ctx, p, func(ctx context.Context, a *app) error {
				return a.serveConsole(ctx, address, !noOpen && isTerminal(c.stdin))
			})
		}),
	}
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:0", "listen on this loopback `ADDR`; port 0 is any free one")
	cmd.Flags().BoolVar(&p.samples, "demo", false, "offer the sample servers instead of the configured ones")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the link, and do not open a browser")
	return cmd
}

func (a *app) serveConsole(ctx context.Context, address string, open bool) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	var first sync.Once
	site := a.httpSite()
	site.Console = a.console(site, listener, func(link string) {
		fmt.Fprintln(a.cli.stdout, "Open the console with this link, which works once:", link)
		if open {
			// Some openers return only when the browser exits.
			go first.Do(func() { _ = browser.OpenURL(link) })
		}
	})
	return site.Serve(ctx, listener)
}

// console lets in whom site does. If that is anyone, it gives announce a one-time link.
func (a *app) console(site *httpd.Site, listener net.Listener, announce func(link string)) http.Handler {
	door := &console.Door{Identify: site.Identify, Anyone: site.Anyone, Announce: func(path string) { announce("http://" + listener.Addr().String() + path) }}
	if door.Identify == nil {
		door.Invite()
	}
	return console.New(console.Backend{
		Config: site.Config, Mask: a.mask, Decide: a.db.Decide, Enter: a.drain.Enter,
		Runtime: func(user config.User) *runtime.Runtime { return a.seatOf(user).runtime() },
		Save: func(ctx context.Context, user config.User, tool *store.Tool) error {
			return a.seatOf(user).server().Save(ctx, tool)
		},
	}, door)
}
