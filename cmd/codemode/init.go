package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"codemode/cmd/codemode/internal/clients"
	"codemode/proxy/search"
	"codemode/runtime/render"
	"codemode/store"
	"codemode/store/config"
)

func (c *cli) initCommand() *cobra.Command {
	var from string
	var yes bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Import the servers that your MCP clients already have",
		Long: "Import the servers of Claude Code, Claude Desktop, Cursor, VS Code, Windsurf, Codex, mcp-metatool and ts-mcp,\n" +
			"both the user's and those of the project in the working directory. Their files are not changed.",
		Example: "  codemode init\n  codemode init --from team/mcp.json\n  thv list --format mcpservers | codemode init --from - --yes",
		Args:    cobra.NoArgs,
		RunE:    work(func(ctx context.Context, _ []string) error { return c.initialize(ctx, from, yes) }),
	}
	cmd.Flags().StringVar(&from, "from", "", "import only this `FILE`; - is standard input")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, and download nothing")
	return cmd
}

func (c *cli) initialize(ctx context.Context, from string, yes bool) error {
	s, err := c.load()
	if errors.Is(err, fs.ErrNotExist) {
		s.config, err = config.Default(), nil
	}
	if err != nil {
		return err
	}
	configured, err := configuredServers(s.configPath)
	if err != nil {
		return err
	}
	machine, err := c.machine()
	if err != nil {
		return err
	}
	sources, err := c.sources(machine, from)
	if err != nil {
		return err
	}
	// The config may be a predecessor's own, by way of its variable.
	sources = slices.DeleteFunc(sources, func(source clients.Source) bool { return source.Path == s.configPath })
	steps := clients.Plan(sources, configured)
	c.printPlan(sources, steps)
	db := s.database()
	defer db.Close()
	saved := s.home.Tools(db)
	tools := c.toolsToImport(sources, steps, saved)

	var news []string
	if servers := len(slices.DeleteFunc(slices.Clone(steps), func(step *clients.Step) bool { return !step.New })); servers > 0 {
		news = append(news, render.Count(servers, "server"))
	}
	if len(tools) > 0 {
		news = append(news, render.Count(len(tools), "saved tool"))
	}
	if what := strings.Join(news, " and "); what == "" {
		c.say("There is nothing new to import. Add a server with 'codemode add', or name a file with --from.")
	} else {
		if err := c.require(yes, "Import "+what+"? Each enabled server is started once, to list its tools."); err != nil {
			return err
		}
		if steps, err = importServers(ctx, s.configPath, sources); err != nil {
			return err
		}
		for _, tool := range tools {
			if err := saved.Save(ctx, tool, store.Editor{Admin: true}); err != nil {
				return err
			}
		}
		c.say("Imported %s. The config is %s.", what, s.configPath)
	}
	if !yes && isTerminal(c.stdin) {
		c.offerModel(ctx)
	}
	c.printRegistrations(machine, sources, s)
	if !slices.ContainsFunc(steps, func(step *clients.Step) bool { return step.New }) {
		return nil
	}
	return c.printSavings(ctx, steps)
}

// say prints a line that may hold another program's text.
func (c *cli) say(format string, args ...any) {
	fmt.Fprintln(c.stdout, inert(fmt.Sprintf(format, args...)))
}

func (c *cli) machine() (m clients.Machine, err error) {
	m = clients.Machine{OS: runtime.GOOS, Getenv: c.getenv}
	if m.Home, err = os.UserHomeDir(); err != nil {
		return m, err
	}
	if m.Project, err = os.Getwd(); err != nil {
		return m, err
	}
	m.Executable, err = os.Executable()
	return m, err
}

func (c *cli) sources(machine clients.Machine, from string) (sources []clients.Source, err error) {
	var path string
	var data []byte
	switch from {
	case "":
		return machine.Find(), nil
	case "-":
		from = "standard input"
		data, err = io.ReadAll(c.stdin)
	default:
		if path, err = filepath.Abs(from); err == nil {
			data, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, err
	}
	if sources, err = machine.Read(path, data); err != nil {
		return nil, fmt.Errorf("%s: %w", from, err)
	}
	return sources, nil
}

// importServers plans again under the lock, since the config may have changed while the user was deciding.
func importServers(ctx context.Context, path string, sources []clients.Source) (steps []*clients.Step, err error) {
	err = store.EditConfig(ctx, path, func(document *config.Document) error {
		steps = clients.Plan(sources, document.Servers())
		for _, step := range steps {
			if !step.New {
				continue
			}
			entry, err := clients.Encode(step.Entry)
			if err == nil {
				err = document.AddServer(step.As, entry)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", step.Name, err)
			}
		}
		return nil
	})
	return steps, err
}

// toolsToImport shows and returns the sources' saved tools whose names are free.
func (c *cli) toolsToImport(sources []clients.Source, steps []*clients.Step, saved *store.Tools) (fresh []*store.Tool) {
	ours, _ := saved.List()
	for _, source := range sources {
		dir, ok := source.ToolsHome()
		if !ok {
			continue
		}
		tools, problems := store.Home(dir).Tools(nil).List()
		if len(tools)+len(problems) == 0 {
			continue
		}
		var rows [][]string
		for _, tool := range tools {
			switch at := slices.IndexFunc(ours, func(our *store.Tool) bool { return strings.EqualFold(our.Name, tool.Name) }); {
			case at < 0:
				fresh, ours = append(fresh, tool), append(ours, tool)
				rows = append(rows, []string{"", "+ " + tool.Name})
			case ours[at].Code == tool.Code:
				rows = append(rows, []string{"", "= " + tool.Name, "already saved"})
			default:
				rows = append(rows, []string{"", "- " + tool.Name, "skipped: a different tool has that name"})
			}
		}
		c.say("%s: saved tools", source.Client.Name)
		c.printTable(rows)
		for _, problem := range problems {
			c.say("  - skipped: %v", problem)
		}
		for _, step := range steps {
			if step.Source.Path == source.Path && step.As != "" && step.As != step.Name {
				c.say("  ! the server %q is %q here; change the tools that call it", step.Name, step.As)
			}
		}
		c.say("")
	}
	return fresh
}

// offerModel never fails, since search works without the model.
func (c *cli) offerModel(ctx context.Context) {
	dir, err := c.modelDir()
	if err != nil {
		return
	}
	if _, err := search.LoadModel(dir); err == nil {
		return
	}
	if agreed, _ := c.confirm(fmt.Sprintf("Download the model that lets search match by meaning (%d MB)?", search.Pinned.Size()>>20)); !agreed {
		return
	}
	if err := c.pullModel(ctx, search.Pinned); err != nil {
		fmt.Fprintf(c.stderr, "codemode: %v\nSearch matches by words until 'codemode model pull' succeeds.\n", err)
	}
}
