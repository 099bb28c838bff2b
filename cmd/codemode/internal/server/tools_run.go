package server

import (
	"context"
	"encoding/json/jsontext"
	"math"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime"
	"codemode/runtime/script"
)

// scriptArgs are the arguments of run_script and eval_starlark, which differ in the name of the source.
type scriptArgs struct {
	Script    string         `json:"script"`
	Code      string         `json:"code"`
	Params    jsontext.Value `json:"params"`
	TimeoutMS float64        `json:"timeout_ms"`
	DryRun    bool           `json:"dry_run"`
	Resume    string         `json:"resume"`
}

func runScript() builtin {
	return handled(builtin{
		name: "run_script",
		description: `Run TypeScript or JavaScript that calls tools, and get back what it returns. Each server is a global:
const issues = await github.listIssues({owner, repo}); return issues.map(i => i.title)
Top-level await and return work; use Promise.all for concurrent calls. Any name: servers["my-server"]["get-sum"]({…}). ` +
			`JSON results arrive parsed. A failed call throws (e.code, e.message). console.log is returned too. ` +
			`No fetch, files or imports, and no variable outlives a run.`,
		params: params{
			{name: "script", Type: "string", required: true, aliases: []string{"code"}},
			{name: "params", Type: "object", Description: "The script's `params`"},
			{name: "timeout_ms", Type: "number"},
			{name: "dry_run", Type: "boolean", Description: "Send reads, but only list the writes, which give null"},
			{name: "resume", Type: "string", Description: "A failed run's id: writes that it made are replayed, not sent again"},
		},
	}, func(s *Server, ctx context.Context, a scriptArgs) *mcp.CallToolResult {
		return s.run(ctx, script.TypeScript, a.Script, a)
	})
}

func evalStarlark() builtin {
	return handled(builtin{
		name: "eval_starlark",
		description: `Like run_script, in Starlark (a Python dialect):
issues = github.list_issues(owner="o", repo="r")
result = [i.title for i in issues]
Gives the top-level return, else result, else the last expression. Concurrent calls: parallel([lambda: …]). ` +
			`No try or class: r = attempt(lambda: …) has r.ok, r.value, r.error. f-strings, x.key and the modules that get_spec lists (json, re, datetime…) work.`,
		params: params{
			{name: "code", Type: "string", required: true, aliases: []string{"script"}},
			{name: "params", Type: "object"},
			{name: "timeout_ms", Type: "number"},
			{name: "dry_run", Type: "boolean"},
			{name: "resume", Type: "string"},
		},
	}, func(s *Server, ctx context.Context, a scriptArgs) *mcp.CallToolResult {
		return s.run(ctx, script.Starlark, a.Code, a)
	})
}

func (s *Server) run(ctx context.Context, language script.Language, source string, a scriptArgs) *mcp.CallToolResult {
	if a.TimeoutMS < 0 {
		return s.failed(script.Errorf(script.InvalidArguments, "timeout_ms must not be negative"), "")
	}
	options := optionsOf(ctx)
	options.DryRun, options.Resume = a.DryRun, a.Resume
	options.Timeout = time.Duration(min(a.TimeoutMS, math.MaxInt32) * float64(time.Millisecond))
	return reported(s.runtime().Run(ctx, runtime.Script{Language: language, Source: source, Params: a.Params}, options))
}

func callTool() builtin {
	type args struct {
		Server string         `json:"server"`
		Tool   string         `json:"tool"`
		Args   jsontext.Value `json:"args"`
		Resume string         `json:"resume"`
		DryRun bool           `json:"dry_run"`
	}
	return handled(builtin{
		name:        "call_tool",
		description: "Call one tool and get its whole result. For several calls, or a part of a large result, write a script.",
		params: params{
			{name: "server", Type: "string", required: true, aliases: []string{"server_name"}},
			{name: "tool", Type: "string", required: true, aliases: []string{"tool_name"}},
			{name: "args", Type: "object", aliases: []string{"parameters", "arguments"}},
			{name: "resume", Type: "string"},
			{name: "dry_run", Type: "boolean", unlisted: true},
		},
	}, func(s *Server, ctx context.Context, a args) *mcp.CallToolResult {
		options := optionsOf(ctx)
		options.Resume, options.DryRun = a.Resume, a.DryRun
		return reported(s.runtime().Call(ctx, runtime.Call{Server: a.Server, Tool: a.Tool, Args: a.Args, ShownOnly: true}, options))
	})
}
