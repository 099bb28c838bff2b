package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"

	"codemode/cmd/codemode/internal/httpd"
	"codemode/cmd/codemode/internal/server"
	"codemode/cmd/codemode/internal/telemetry"
	"codemode/store"
	"codemode/store/config"
)

// serveHTTP serves every user that the config lets in or, with noAuth, the local one.
func (a *app) serveHTTP(ctx context.Context, address string, noAuth bool) (err error) {
	metrics := telemetry.NewMetrics()
	a.onFinished = append(a.onFinished, func(_ context.Context, run *store.Run) { metrics.Count(run) })
	site := a.httpSite()
	site.MCP = func(user config.User) *server.Server { return a.seatOf(user).server() }
	site.Metrics = func(user config.User) http.Handler { return metrics.Handler(a.seatOf(user).runtime().Directory) }
	if !noAuth {
		keeper, err := a.doorkeeper(ctx)
		if err != nil {
			return err
		}
		site.Identify = keeper.Identify
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	slog.Info("serving MCP", "url", fmt.Sprintf("http://%s/mcp", listener.Addr()))
	site.Console = a.console(site, listener, func(link string) {
		fmt.Fprintln(a.cli.stderr, "Open the console with this link, which works once:", link)
	})
	return site.Serve(ctx, listener)
}

func (a *app) httpSite() *httpd.Site {
	return &httpd.Site{Config: func() *config.Config { return a.current().config }, Drain: a.drain, Anyone: localUser}
}

func (a *app) doorkeeper(ctx context.Context) (*httpd.Doorkeeper, error) {
	keeper := &httpd.Doorkeeper{Settings: func() config.HTTPSettings { return a.current().config.HTTP }}
	if settings := keeper.Settings(); settings.Problem != nil || len(settings.Tokens) > 0 || settings.OIDC != nil {
		return keeper, settings.Problem
	}
	token, err := a.site.home.Bearer(ctx)
	if err != nil {
		return nil, err
	}
	a.mask.Add(token)
	slog.Info("the config has no http.tokens, so clients must send the token in this file", "file", a.site.home.BearerPath())
	// Replacing or removing the file revokes the token.
	keeper.Fallback = func() []config.Token {
		current, _ := a.site.home.ReadBearer()
		if current == "" {
			return nil
		}
		if current != token {
			a.mask.Add(current)
		}
		return []config.Token{{User: localUser, Token: current}}
	}
	return keeper, nil
}
