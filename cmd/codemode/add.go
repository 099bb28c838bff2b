package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"codemode/cmd/codemode/internal/clients"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
)

type addFlags struct {
	env, headers   []string
	cwd, transport string
	yes            bool
}

func (c *cli) addCommand() *cobra.Command {
	var flags addFlags
	cmd := &cobra.Command{
		Use:   "add {NAME -- COMMAND [ARG...] | NAME URL | REGISTRY-NAME}",
		Short: "Add a server to the config",
		Long:  "Add a server to the config. A ${VAR} in single quotes is kept, and read each time codemode starts; all other text is literal.",
		Example: `  codemode add memory -- npx -y @modelcontextprotocol/server-memory
  codemode add db --env 'DSN=${DATABASE_URL}' -- ./db-server --read-only
  codemode add hub https://mcp.example.com/mcp --header 'Authorization: Bearer ${HUB_TOKEN}'
  codemode add com.example/notes`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.RunE = work(func(ctx context.Context, args []string) error {
		var entry config.Server
		var err error
		switch dash := cmd.ArgsLenAtDash(); {
		case dash == 1 && len(args) > 1 && args[1] != "":
			entry, err = flags.local(args[1], args[2:])
		case dash < 0 && len(args) == 2 && (strings.Contains(args[1], "://") || strings.HasPrefix(args[1], "${")):
			entry, err = flags.remote(args[1])
		case dash >= 0 || len(args) > 1:
			err = errors.New("give a name and then a URL, or a name, -- and a command")
		case strings.Contains(args[0], "://"):
			err = errors.New("give the server a name before its URL")
		case flags.env != nil || flags.headers != nil || flags.cwd != "" || flags.transport != "":
			err = errors.New("--env, --cwd, --header and --type need a command or a URL")
		default:
			return c.addFromRegistry(ctx, args[0], flags.yes)
		}
		if err != nil {
			return usageError{err}
		}
		return c.addServer(ctx, args[0], entry)
	})
	cmd.Flags().StringArrayVarP(&flags.env, "env", "e", nil, "set a variable for the command, as `NAME=VALUE`; NAME alone passes on codemode's own")
	cmd.Flags().StringVar(&flags.cwd, "cwd", "", "run the command in this `FOLDER`")
	cmd.Flags().StringArrayVarP(&flags.headers, "header", "H", nil, "send a header to the URL, as `'NAME: VALUE'`")
	cmd.Flags().StringVar(&flags.transport, "type", "", "the URL's transport, http or sse (default: try both)")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before adding from a registry")
	return cmd
}

func (f *addFlags) local(command string, args []string) (entry config.Server, err error) {
	if f.headers != nil || f.transport != "" && f.transport != string(config.Stdio) {
		return entry, errors.New("--header and --type go with a URL, not a command")
	}
	entry = config.Server{Command: clients.Typed(command), Cwd: clients.Typed(f.cwd), Env: map[string]config.Text{}}
	for _, arg := range args {
		entry.Args = append(entry.Args, config.Text(clients.Typed(arg)))
	}
	for _, setting := range f.env {
		name, value, found := strings.Cut(setting, "=")
		if name == "" || strings.ContainsAny(name, " :") {
			return entry, errors.New("--env takes NAME=VALUE, or NAME")
		}
		if !found {
			value = "${" + name + "}"
		}
		entry.Env[name] = config.Text(clients.Typed(value))
	}
	// codemode is started in other folders, where a relative path means something else.
	if f.cwd == "" && clients.HasRelativePath(&entry, ".") || f.cwd != "" && !strings.HasPrefix(entry.Cwd, "${") && !strings.HasPrefix(f.cwd, "~") {
		dir, err := filepath.Abs(f.cwd)
		entry.Cwd = clients.Typed(dir)
		return entry, err
	}
	return entry, nil
}

func (f *addFlags) remote(address string) (config.Server, error) {
	entry := config.Server{URL: clients.Typed(address), Type: config.Transport(f.transport), Headers: map[string]config.Text{}}
	switch {
	case f.env != nil || f.cwd != "":
		return entry, errors.New("--env and --cwd go with a command; a URL takes --header")
	case !clients.IsWebAddress(entry.URL):
		return entry, errors.New("the URL must be a whole address that begins with https:// or http://")
	case entry.Type != "" && entry.Type != config.HTTP && entry.Type != config.SSE:
		return entry, fmt.Errorf(`--type is %q; it must be "http" or "sse"`, f.transport)
	}
	for _, header := range f.headers {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return entry, errors.New("--header takes 'NAME: VALUE', on one line")
		}
		entry.Headers[name] = config.Text(clients.Typed(strings.TrimSpace(value)))
	}
	return entry, nil
}

func (c *cli) addServer(ctx context.Context, name string, entry config.Server) error {
	if strings.TrimSpace(name) == "" || name == script.SavedServer {
		return usageError{errors.New(`the server needs a name, other than "saved", which belongs to the saved tools`)}
	}
	s, err := c.locate()
	if err != nil {
		return err
	}
	text, err := clients.Encode(entry)
	if err != nil {
		return err
	}
	if err := store.EditConfig(ctx, s.configPath, func(document *config.Document) error { return document.AddServer(name, text) }); err != nil {
		return err
	}
	c.say("Added %s to %s. To see that it starts, run: codemode doctor", name, s.configPath)
	// A variable that is unset here may be set in the client, so that is no failure.
	if s, err = c.load(); err == nil {
		if at := slices.IndexFunc(s.config.Servers, func(added config.Server) bool { return added.Name == name }); at >= 0 {
			err = s.config.Servers[at].Problem
		}
	}
	if err != nil {
		fmt.Fprintln(c.stderr, "codemode: warning:", err)
	}
	return nil
}
