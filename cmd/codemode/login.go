package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"codemode/proxy/oauth"
	"codemode/runtime/render"
	"codemode/store/config"
)

const loginTimeout = 10 * time.Minute

func (c *cli) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "login SERVER",
		Example: "  codemode login github",
		Short:   "Log in to a remote server with OAuth",
		Args:    cobra.ExactArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			return c.withAccount(args[0], func(account *oauth.Account) error { return c.login(ctx, account) })
		}),
	}
}

func (c *cli) login(ctx context.Context, account *oauth.Account) error {
	name := account.Server.Name
	if account.Server.HasAuthorization() {
		return errors.New("its entry has an Authorization header or a password in its URL; remove that to log in with OAuth")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, fmt.Errorf("the login was not finished within %s", loginTimeout))
	defer cancel()
	err := account.Login(ctx, func(address string) {
		fmt.Fprintf(c.stdout, "To log in to %s, open this address:\n\n%s\n\n", name, address)
		if isTerminal(c.stdin) {
			// Some openers return only when the browser exits. If this one fails, the address is on the screen.
			go func() { _ = browser.OpenURL(address) }()
		}
	})
	if err == nil {
		fmt.Fprintf(c.stdout, "Logged in to %s.\n", name)
	}
	return err
}

func (c *cli) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "logout SERVER",
		Example: "  codemode logout github",
		Short:   "Forget a remote server's tokens",
		Args:    cobra.ExactArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			return c.withAccount(args[0], func(account *oauth.Account) error {
				switch was, err := account.Logout(ctx); {
				case err != nil:
					return err
				case was:
					fmt.Fprintf(c.stdout, "Logged out of %s.\n", args[0])
				default:
					fmt.Fprintf(c.stdout, "You were not logged in to %s.\n", args[0])
				}
				return nil
			})
		}),
	}
}

// withAccount gives body the account at a remote server, and masks the error that it returns.
func (c *cli) withAccount(name string, body func(*oauth.Account) error) error {
	site, err := c.load()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(site.config.Servers, func(s config.Server) bool { return s.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no server named %q in %s", name, site.configPath)
	}
	server, mask := site.config.Servers[i], new(render.Mask)
	mask.Add(site.config.Secrets(os.Environ())...)
	switch {
	case server.Problem != nil:
		err = server.Problem
	case server.URL == "":
		err = errors.New(`only a server with a "url" has a login`)
	default:
		err = body(&oauth.Account{Server: server, Store: site.home.Tokens(), OnSecrets: mask.Add})
	}
	if err != nil {
		return errors.New(mask.Text(name + ": " + err.Error()))
	}
	return nil
}
