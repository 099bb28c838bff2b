package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codemode/proxy/catalog"
	"codemode/store/config"
)

// IdleRules describes each rule that matches no tool, which is probably misspelt, or that an earlier one hides.
// A rule that could match a server whose tools are not known yet is not judged.
func (d *Directory) IdleRules(ctx context.Context, policy config.Policy) (warnings []string) {
	for i, rule := range policy {
		if slices.ContainsFunc(policy[:i], func(earlier config.Rule) bool { return earlier.Shadows(rule) }) {
			warnings = append(warnings, fmt.Sprintf("the policy rule %q is never reached, since the first rule that matches wins", rule.Match))
			continue
		}
		matches := func(server *Server) bool {
			tools := server.Known(ctx)
			if tools == nil {
				serverPart, _, _ := strings.Cut(strings.Replace(string(rule.Match), "__", ".", 1), ".")
				return config.Rule{Match: config.Pattern(serverPart + ".*")}.Covers(config.Call{Server: server.Name, Write: true})
			}
			return rule.Covers(config.Call{Server: server.Name, Tool: readResource}) ||
				slices.ContainsFunc(tools.Tools, func(tool *catalog.Tool) bool {
					return rule.Covers(config.Call{Server: server.Name, Tool: tool.Name, Write: server.Target(tool).Writes()})
				})
		}
		if !slices.ContainsFunc(d.servers, matches) {
			warnings = append(warnings, fmt.Sprintf("the policy rule %q matches no tool", rule.Match))
		}
	}
	return warnings
}

// decide returns the rule for a call: that of the run's own policy, unless the config has since become stricter.
func (r *Run) decide(call config.Call) config.Rule {
	rule, latest := r.Policy.Decide(call), r.Latest()
	if latest.Disables(call.Server) {
		return config.Rule{Match: config.Pattern(call.Server + " is disabled"), Action: config.Deny}
	}
	if now := latest.Policy.Decide(call); now.Action == config.Deny || rule.Action == config.Allow {
		return now
	}
	return rule
}
