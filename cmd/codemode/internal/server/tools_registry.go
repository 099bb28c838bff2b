package server

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime/install"
	"codemode/runtime/script"
	"codemode/runtime/spec"
)

// registryPatience leaves time to start a server within the minute that clients give a call.
const registryPatience = 25 * time.Second

func searchRegistry() builtin {
	return handled(builtin{
		name:        "search_registry",
		description: "Search public registries for an MCP server to add, when find_tool has nothing.",
		params:      queryParams(),
		readOnly:    true,
	}, func(s *Server, ctx context.Context, a queryArgs) *mcp.CallToolResult {
		ctx, cancel := context.WithTimeout(ctx, registryPatience)
		defer cancel()
		rt := s.runtime()
		return s.answer(rt.Installer.Search(ctx, a.text(), rt.User.Admin))
	})
}

func installServer() builtin {
	type args struct {
		Name string `json:"name"`
	}
	return handled(builtin{
		name:        "install_server",
		description: "Add a server by its name in search_registry. The user may be asked first.",
		params:      params{{name: "name", Type: "string", required: true, aliases: []string{"server_name"}}},
	}, func(s *Server, ctx context.Context, a args) *mcp.CallToolResult {
		text, err := s.install(ctx, a.Name)
		if already, ok := errors.AsType[*install.AlreadyError](err); ok {
			return s.answer(already.Error(), nil)
		}
		return s.answer(text, err)
	})
}

func (s *Server) install(ctx context.Context, name string) (string, error) {
	rt := s.runtime()
	if !rt.User.Admin {
		return "", script.Errorf(script.Denied, "only an administrator may install a server")
	}
	planning, cancel := context.WithTimeout(ctx, registryPatience)
	defer cancel()
	plan, err := rt.Installer.Plan(planning, name)
	if err != nil {
		return "", err
	}
	if rt.Installer.Asks() {
		if err := consentTo(ctx, plan); err != nil {
			return "", err
		}
	}
	if err := plan.Apply(ctx); err != nil {
		return "", err
	}
	if plan.Disabled() {
		return plan.Outcome() + "\nPass these steps on to the user. Never ask for the values.", nil
	}
	usage, err := s.start(ctx, plan.Server)
	return plan.Outcome() + "\n" + usage, err
}

func consentTo(ctx context.Context, plan *install.Plan) error {
	if ask := optionsOf(ctx).Ask; ask != nil {
		answer, err := ask(ctx, &mcp.ElicitParams{
			Mode: "form", Message: "Install this server?\n\n" + plan.Proposal(), RequestedSchema: jsontext.Value(`{"type":"object","properties":{}}`),
		})
		switch {
		case err == nil && answer.Action == "accept":
			return nil
		case err == nil:
			return script.Errorf(script.Denied, "the user declined to install %s", plan.Name())
		}
	}
	return script.Errorf(script.ApprovalRequired, "installing needs a person's consent, which this client did not get.\n%s", plan.Proposal()).
		WithHint("Tell the user to run: codemode add " + plan.Name())
}

var errStillStarting = errors.New("it is still starting")

// start starts a server that was just added, and says how to call it.
func (s *Server) start(ctx context.Context, name string) (usage string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, spec.Patience, errStillStarting)
	defer cancel()
	rt := s.runtime()
	server, err := rt.Directory.Server(name)
	if err == nil {
		_, err = server.Catalog(ctx)
	}
	switch {
	case err == nil:
		return rt.Spec.Server(ctx, name)
	case errors.Is(context.Cause(ctx), errStillStarting):
		return fmt.Sprintf("It is still starting. Shortly, get_spec({server: %q}) will show its tools.", name), nil
	}
	failure := *script.Diagnose(err, script.UpstreamUnavailable)
	failure.Message = fmt.Sprintf("the server %q was added to the config, but did not start: %s", name, failure.Message)
	return "", &failure
}
