package server

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

type nameArgs struct {
	Name string `json:"name"`
}

var nameParams = params{{name: "name", Type: "string", required: true}}

func saveTool() builtin {
	return handled(builtin{
		name: "save_tool",
		description: "Save a script as a tool, or replace one. It gets its arguments as `params`. " +
			`Callable at once: by its name, through call_tool (server "saved"), or in scripts as saved.myTool({…}).`,
		params: params{
			{name: "name", Type: "string", required: true},
			{name: "description", Type: "string", required: true},
			{name: "inputSchema", Type: "object", required: true, aliases: []string{"input_schema"}, Description: "JSON Schema of the arguments"},
			{name: "code", Type: "string", required: true, aliases: []string{"script"}},
			{name: "language", Type: "string", Enum: []string{"typescript", "starlark", "metatool"}, Description: "Default starlark"},
		},
	}, func(s *Server, ctx context.Context, tool store.Tool) *mcp.CallToolResult {
		if err := s.Save(ctx, &tool); err != nil {
			return s.failed(err, tool.Code)
		}
		names := s.savedNames()
		reply := fmt.Sprintf("Saved. In a script: %s({…})", typesgen.Callee(typesgen.Server{Name: script.SavedServer, Names: names}, tool.Name))
		for _, other := range names {
			if other != tool.Name && ident.Fold(other) == ident.Fold(tool.Name) {
				reply += fmt.Sprintf("\n%s is still there, and differs only in spelling: scripts must now use exact names. Delete it if this replaces it.", other)
			}
		}
		return said(reply)
	})
}

// Save does the work of save_tool.
func (s *Server) Save(ctx context.Context, tool *store.Tool) error {
	if s.isBuiltin(tool.Name) {
		return script.Errorf(script.InvalidArguments, "%s is one of codemode's own tools; choose another name", tool.Name)
	}
	tool.Language = cmp.Or(tool.Language, string(script.Starlark))
	if err := s.runtime().Save(ctx, tool); err != nil {
		return s.explainSaved(tool.Name, err)
	}
	s.Relist()
	return nil
}

func listSavedTools() builtin {
	type summary struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Language    string `json:"language"`
		Warning     string `json:"warning,omitempty"`
	}
	return handled(builtin{name: "list_saved_tools", description: "List the saved tools.", readOnly: true},
		func(s *Server, ctx context.Context, _ struct{}) *mcp.CallToolResult {
			var list struct {
				Tools    []summary `json:"tools"`
				More     string    `json:"more,omitempty"`
				Problems []string  `json:"problems,omitempty"`
			}
			tools, problems := s.runtime().Saved.List()
			faults := s.runtime().Review(ctx, tools)
			for _, tool := range tools {
				entry := summary{Name: tool.Name, Description: tool.Description, Language: tool.Language}
				if fault := faults[tool]; fault != nil {
					if entry.Warning = render.Headline(fault); fault.Position.Line > 0 {
						entry.Warning = fmt.Sprintf("line %d: %s", fault.Position.Line, entry.Warning)
					}
				}
				list.Tools = append(list.Tools, entry)
				if s.isBuiltin(tool.Name) {
					problems = append(problems, fmt.Errorf(`%s has the name of one of codemode's own tools, so it is reachable only on the server "saved"`, tool.Name))
				}
			}
			for _, problem := range problems {
				list.Problems = append(list.Problems, problem.Error())
			}
			// Tools with a warning are the last to be left out.
			room := s.runtime().Limits.OutputBytes*3/4 - len(strings.Join(list.Problems, ""))
			slices.SortStableFunc(list.Tools, func(a, b summary) int { return min(len(b.Warning), 1) - min(len(a.Warning), 1) })
			for i, entry := range list.Tools {
				const frame = 50
				if room -= frame + len(entry.Name) + len(entry.Description) + len(entry.Warning); room < 0 {
					list.Tools, list.More = list.Tools[:i], fmt.Sprintf(`%d more; search them with find_tool, server "saved"`, len(list.Tools)-i)
					break
				}
			}
			return s.encoded(list)
		})
}

func showSavedTool() builtin {
	return handled(builtin{name: "show_saved_tool", description: "Show a saved tool's code and schema.", params: nameParams, readOnly: true},
		func(s *Server, _ context.Context, a nameArgs) *mcp.CallToolResult {
			tool, err := s.runtime().Saved.Get(a.Name)
			if err != nil {
				return s.failed(s.explainSaved(a.Name, err), "")
			}
			return s.encoded(tool)
		})
}

func deleteSavedTool() builtin {
	return handled(builtin{name: "delete_saved_tool", description: "Delete a saved tool.", params: nameParams},
		func(s *Server, ctx context.Context, a nameArgs) *mcp.CallToolResult {
			if err := s.runtime().Saved.Delete(ctx, a.Name, s.runtime().User); err != nil {
				return s.failed(s.explainSaved(a.Name, err), "")
			}
			s.Relist()
			return said("Deleted " + a.Name + ".")
		})
}

func (s *Server) explainSaved(name string, err error) error {
	if errors.Is(err, store.ErrNameTaken) {
		return script.Diagnose(err, script.InvalidArguments)
	}
	if errors.Is(err, store.ErrNotAuthor) {
		return script.Diagnose(err, script.Denied)
	}
	if errors.Is(err, store.ErrNoTool) {
		return script.Errorf(script.UnknownTool, "there is no saved tool named %q", name).WithHint(ident.DidYouMean(name, s.savedNames()))
	}
	return err
}

func (s *Server) savedNames() (names []string) {
	tools, _ := s.runtime().Saved.List()
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func (s *Server) encoded(value any) *mcp.CallToolResult {
	text, err := json.Marshal(value, rawjson.Lenient)
	return s.answer(string(text), err)
}
