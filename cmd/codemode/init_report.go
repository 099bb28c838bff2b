package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"codemode/cmd/codemode/internal/clients"
	"codemode/cmd/codemode/internal/server"
	"codemode/proxy/catalog"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/spec"
)

func (c *cli) printPlan(sources []clients.Source, steps []*clients.Step) {
	for i := range sources {
		source := &sources[i]
		var rows [][]string
		for _, step := range steps {
			if step.Source == source {
				rows = append(rows, describeStep(step)...)
			}
		}
		if source.Err != nil {
			rows = [][]string{{"", "- skipped: " + source.Err.Error()}}
		}
		if rows != nil {
			c.say("%s: %s", source.Client.Name, cmp.Or(source.Path, "standard input"))
			c.printTable(rows)
			c.say("")
		}
	}
}

func describeStep(step *clients.Step) [][]string {
	mark, detail := "+ ", clients.Summary(step.Entry)
	switch {
	case step.Skipped != "":
		return [][]string{{"", "- " + step.Name, "skipped: " + step.Skipped}}
	case !step.New && step.As == step.Name:
		mark, detail = "= ", "already there"
	case !step.New:
		mark, detail = "= ", "already there, as "+step.As
	case step.Entry.Disabled:
		detail = "(disabled) " + detail
	}
	if step.New && step.As != step.Name {
		detail = "(renamed " + step.As + ") " + detail
	}
	rows := [][]string{{"", mark + step.Name, detail}}
	for _, note := range step.Notes {
		rows = append(rows, []string{"", "", "! " + note})
	}
	return rows
}

func (c *cli) printRegistrations(machine clients.Machine, sources []clients.Source, s site) {
	// A client has neither this shell's variables nor its working directory.
	args := []string{"serve"}
	if dir, err := filepath.Abs(string(s.home)); err == nil && dir != filepath.Join(machine.Home, ".codemode") {
		args = append(args, "--dir", dir)
	}
	if s.named {
		args = append(args, "--config", s.configPath)
	}
	registrations := machine.Registrations(sources, args)
	if len(registrations) > 0 {
		c.say("\nRegister codemode in your client, and switch off there the servers that it now has.")
	}
	for _, registration := range registrations {
		c.say("\n%s\n  %s", registration.Where, registration.Line)
	}
}

// printSavings compares what a model reads of the imported servers' own tool lists with what it reads of codemode's.
func (c *cli) printSavings(ctx context.Context, steps []*clients.Step) error {
	progress := c.statusLine()
	return c.withApp(func(a *app) error {
		imported := slices.DeleteFunc(slices.Clone(a.runtime.Directory.Servers()), func(s *gate.Server) bool {
			return !slices.ContainsFunc(steps, func(step *clients.Step) bool { return step.As == s.Name })
		})
		var done atomic.Int32
		progress("Listing tools")
		entries := spec.SurveyWith(ctx, imported, func() { progress(fmt.Sprintf("Listing tools (%d of %d servers done)", done.Add(1), len(imported))) })
		progress("")
		if err := ctx.Err(); err != nil {
			return err
		}
		c.say("")
		servers, tools, before, after := 0, 0, 0, server.ListBytes()
		for _, entry := range entries {
			if entry.Err != nil {
				c.say("Not counted: %s", entry.Problem())
				continue
			}
			servers, tools, before = servers+1, tools+len(entry.Catalog.Tools), before+len(entry.Catalog.Instructions)+toolBytes(entry.Catalog)
			if entry.Server.Upstream.Config.Listed() {
				after += toolBytes(entry.Shown)
			}
		}
		if servers == 0 {
			c.say("Tool list: %s bytes with codemode. No imported server answered, so there is nothing to compare.", humanize.Comma(int64(after)))
			return nil
		}
		c.say("Tool list: %s bytes before (%s of %s), %s bytes after.",
			humanize.Comma(int64(before)), render.Count(tools, "tool"), render.Count(servers, "server"), humanize.Comma(int64(after)))
		return nil
	})
}

func toolBytes(tools *catalog.Catalog) (total int) {
	for _, tool := range tools.Tools {
		total += len(tool.Raw)
	}
	return total
}
