// Package clients reads the servers that other programs are configured with, as entries of codemode's own config.
// It never writes to those programs' files.
package clients

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// A Client is a program that has a list of MCP servers, and its way of reading that list.
type Client struct {
	Name string
	// variables is the syntax that it expands.
	variables syntax
	// inherits means that its servers get the whole of its environment.
	inherits bool
	// addCommand registers a server, given a name and a command. Without one, a line goes in the user's file, under listKey.
	addCommand, listKey string
}

var (
	claudeCode    = &Client{Name: "Claude Code", variables: shellStyle, inherits: true, addCommand: "claude mcp add --scope user"}
	claudeDesktop = &Client{Name: "Claude Desktop", listKey: "mcpServers"}
	cursor        = &Client{Name: "Cursor", variables: editorStyle, inherits: true, listKey: "mcpServers"}
	vsCode        = &Client{Name: "VS Code", variables: editorStyle, inherits: true, listKey: "servers"}
	windsurf      = &Client{Name: "Windsurf", variables: editorStyle, inherits: true, listKey: "mcpServers"}
	codex         = &Client{Name: "Codex", addCommand: "codex mcp add"}
	metatool      = &Client{Name: "mcp-metatool", variables: shellStyle, inherits: true}
	tsMCP         = &Client{Name: "ts-mcp", variables: shellStyle}
	unknown       = &Client{Name: "file", variables: shellStyle | editorStyle}
)

// A Machine is where the search takes place.
type Machine struct {
	// OS is a value of GOOS.
	OS string
	// Home is the user's folder, and Project the working directory.
	Home, Project string
	Getenv        func(string) string
	// Executable is codemode's own.
	Executable string
}

// A Source is one list of servers.
type Source struct {
	Client *Client
	Path   string
	// Servers is in the order of the file. Err says why there are none, if the file cannot be read.
	Servers []Server
	Err     error

	// project is the folder that the list belongs to, or empty if it is the user's own.
	project string
	// local selects the project's list in Claude Code's user file.
	local bool
}

// ToolsHome returns the folder whose saved tools go with the source, if there is one.
func (s *Source) ToolsHome() (dir string, ok bool) { return filepath.Dir(s.Path), s.Client == metatool }

func (m Machine) appData(path ...string) string {
	dir := cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
	switch m.OS {
	case "darwin":
		dir = filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		dir = cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
	}
	return filepath.Join(dir, filepath.Join(path...))
}

// places lists every file that may hold servers. Of two servers with one name the earlier keeps it, so mcp-metatool,
// whose saved tools use the names, is first, and a project comes before the user.
func (m Machine) places() []Source {
	user := func(client *Client, path ...string) Source {
		return Source{Client: client, Path: filepath.Join(path...)}
	}
	project := func(client *Client, path ...string) Source {
		return Source{Client: client, Path: filepath.Join(m.Project, filepath.Join(path...)), project: m.Project}
	}
	devin := filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config")), "devin")
	if m.OS == "windows" {
		devin = m.appData("devin")
	}
	places := []Source{
		user(metatool, cmp.Or(m.Getenv("MCP_METATOOL_DIR"), filepath.Join(m.Home, ".mcp-metatool")), "servers.json"),
		{Client: claudeCode, Path: m.claudeFile(), project: m.repository(), local: true},
		project(claudeCode, ".mcp.json"),
		project(cursor, ".cursor", "mcp.json"),
		project(vsCode, ".vscode", "mcp.json"),
		project(vsCode, ".vscode", "settings.json"),
		project(codex, ".codex", "config.toml"),
		project(tsMCP, "mcp-config.json"),
		user(claudeCode, m.claudeFile()),
		user(cursor, m.Home, ".cursor", "mcp.json"),
		user(vsCode, m.appData("Code", "User", "mcp.json")),
		user(vsCode, m.appData("Code", "User", "settings.json")),
		user(vsCode, m.appData("Code - Insiders", "User", "mcp.json")),
		user(windsurf, devin, "mcp_config.json"),
		user(windsurf, m.Home, ".codeium", "windsurf", "mcp_config.json"),
		user(claudeDesktop, m.appData("Claude", "claude_desktop_config.json")),
		user(codex, cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml"),
	}
	if m.OS == "windows" {
		// Windows redirects the files of an application that was installed as a package.
		packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local")), "Packages")
		paths, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json")
		for _, path := range paths {
			places = append(places, user(claudeDesktop, packages, path))
		}
	}
	// In the home folder, what looks like a project's file is the user's.
	users := slices.DeleteFunc(slices.Clone(places), func(s Source) bool { return s.project != "" })
	return slices.DeleteFunc(places, func(s Source) bool {
		return s.project != "" && !s.local && slices.ContainsFunc(users, func(u Source) bool { return u.Path == s.Path })
	})
}

func (m Machine) claudeFile() string {
	return filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")
}

// repository returns the root of the repository that holds the project, or else the project.
func (m Machine) repository() string {
	for dir := m.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return m.Project
}

// claudeProject returns what Claude Code's user file holds for a folder.
func claudeProject(file gjson.Result, dir string) gjson.Result {
	for path, settings := range file.Get("projects").ForEach {
		if filepath.Clean(path.Str) == dir {
			return settings
		}
	}
	return gjson.Result{}
}

// Find reads the config of every client that has one.
func (m Machine) Find() (sources []Source) {
	for _, source := range m.places() {
		data, err := os.ReadFile(source.Path)
		if errors.Is(err, fs.ErrNotExist) {
			// mcp-metatool may have saved tools and no servers.
			if dir, ok := source.ToolsHome(); ok && exists(dir) {
				sources = append(sources, source)
			}
			continue
		}
		if source.Err = err; err == nil {
			source.Err = m.read(&source, data)
		}
		if !source.local || len(source.Servers) > 0 {
			sources = append(sources, source)
		}
	}
	return sources
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
