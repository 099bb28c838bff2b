package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"codemode/proxy/demo"
	"codemode/runtime"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
)

func sampleServers() (servers []config.Server) {
	for _, name := range demo.Names {
		servers = append(servers, config.Server{Name: name, Command: self(), Args: []config.Text{sampleRole, config.Text(name)}})
	}
	return servers
}

func (c *cli) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Show a workflow across two sample servers, in both languages",
		Example: "  codemode demo",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			home, err := os.MkdirTemp("", "codemode-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(home)
			a := c.newApp(site{home: store.Home(home), config: config.Default()}, purpose{samples: true})
			defer a.close()
			return c.demonstrate(ctx, a)
		}),
	}
}

func (c *cli) demonstrate(ctx context.Context, a *app) error {
	section := func(title, body string) {
		fmt.Fprintf(c.stdout, "── %s ──\n\n%s\n\n", title, strings.TrimSpace(body))
	}
	section("get_spec: what the model reads about two MCP servers", a.runtime.Spec.Overview(ctx))
	for _, step := range []struct {
		tool   string
		script runtime.Script
	}{
		{"run_script", runtime.Script{Language: script.TypeScript, Source: demo.TypeScript}},
		{"eval_starlark", runtime.Script{Language: script.Starlark, Source: demo.Starlark}},
	} {
		section(step.tool+": what the model writes", step.script.Source)
		report := a.runtime.Run(ctx, step.script, runtime.Options{})
		if report.Err != nil {
			return c.print(a, report)
		}
		var reply string
		for _, block := range report.Content {
			reply += block.Text + "\n"
		}
		fetched := 0
		for _, call := range report.Calls {
			fetched += call.ResultBytes
		}
		section("what comes back", fmt.Sprintf("%s\n%s returned %d bytes. The model read %d, and was spared %d (%.1f%%).",
			reply, render.Count(len(report.Calls), "call"), fetched, len(reply), fetched-len(reply), 100*float64(fetched-len(reply))/float64(fetched)))
	}
	_, err := fmt.Fprintln(c.stdout, "To try these servers from your MCP client, register: codemode serve --demo")
	return err
}
