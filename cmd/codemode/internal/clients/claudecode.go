package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/store/config"
)

// Claude Code records what the user has refused in other files than those that list the servers.

func loadSettings(path ...string) gjson.Result {
	data, _ := os.ReadFile(filepath.Join(path...))
	file, _ := parse(data, false)
	return file
}

func projectSettings(project string) []gjson.Result {
	return []gjson.Result{loadSettings(project, ".claude", "settings.json"), loadSettings(project, ".claude", "settings.local.json")}
}

// switchedOff names the project's servers that the user has refused.
func (m Machine) switchedOff(source *Source) (names []string) {
	if source.Client != claudeCode || source.project == "" {
		return nil
	}
	project := claudeProject(loadSettings(m.claudeFile()), source.project)
	names = texts(project.Get("disabledMcpServers"))
	if !source.local {
		for _, settings := range append(projectSettings(source.project), project) {
			names = append(names, texts(settings.Get("disabledMcpjsonServers"))...)
		}
	}
	return names
}

// deniedTools returns the tools of a server that a permission rule denies, as mcp__SERVER or mcp__SERVER__TOOL.
func (m Machine) deniedTools(source *Source, server string) (tools config.Patterns) {
	if source.Client != claudeCode {
		return nil
	}
	all := []gjson.Result{loadSettings(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(m.Home, ".claude")), "settings.json")}
	if source.project != "" {
		all = append(all, projectSettings(source.project)...)
	}
	for _, settings := range all {
		for _, rule := range texts(settings.Get("permissions.deny")) {
			if rule == "mcp__"+server {
				tools = append(tools, "*")
			} else if tool, found := strings.CutPrefix(rule, "mcp__"+server+"__"); found {
				tools = append(tools, config.Pattern(tool))
			}
		}
	}
	return tools
}
