package install

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"codemode/proxy/registry"
	"codemode/store/config"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// configured is the servers of a config, as the file has them.
type configured struct {
	names []string
	// byKey finds a server by the package that it runs or the URL that it reaches.
	byKey    map[string]string
	disabled map[string]bool
}

func configuredIn(document *config.Document) configured {
	servers := document.Servers()
	c := configured{names: slices.Sorted(maps.Keys(servers)), byKey: map[string]string{}, disabled: map[string]bool{}}
	for _, name := range c.names {
		entry, kind := rawjson.View(servers[name]), ""
		c.disabled[name] = entry.Get("disabled").Bool()
		// Once the package is named, the other words are its own arguments.
		named, afterOption := false, false
		for _, word := range append(entry.Get("[url,command]").Array(), entry.Get("args").Array()...) {
			switch {
			case strings.Contains(word.Str, "://"):
				c.byKey[urlKey(word.Str)] = name
			case kind == "":
				kind = kindRunBy(word.Str)
			case !named:
				// What follows an equals sign is the value of a flag such as --package, or a version.
				_, value, _ := strings.Cut(word.Str, "=")
				c.byKey[packageKey(kind, word.Str)], c.byKey[packageKey(kind, value)] = name, name
				named = kind != "oci" && !afterOption && !strings.HasPrefix(word.Str, "-") && !slices.Contains([]string{"exec", "x", "dlx", "tool", "run"}, word.Str)
				afterOption = strings.HasPrefix(word.Str, "-") && value == "" && word.Str != "-y" && word.Str != "--yes"
			}
		}
	}
	return c
}

// kindRunBy returns the kind of package that a program runs, or "".
func kindRunBy(program string) string {
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(program, `\`, "/")), ".")
	switch strings.ToLower(name) {
	case "npx", "npm", "pnpm", "pnpx", "bunx", "yarn":
		return "npm"
	case "uvx", "uv", "pipx":
		return "pypi"
	case "docker", "podman":
		return "oci"
	}
	return ""
}

// packageKey is the same for every version and spelling of a package.
func packageKey(kind, reference string) string {
	name := strings.ToLower(reference)
	switch kind {
	case "npm":
		if at := strings.LastIndexByte(name, '@'); at > 0 {
			name = name[:at]
		}
	case "pypi":
		name = strings.NewReplacer("_", "-", ".", "-").Replace(name[:strings.IndexAny(name+"@", "@=<>~![")])
	case "oci":
		name, _, _ = splitImage(name)
		name = strings.TrimPrefix(strings.TrimPrefix(name, "docker.io/"), "library/")
	}
	return kind + " " + name
}

// urlKey leaves out the query, where people put their keys.
func urlKey(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return strings.ToLower(strings.TrimSuffix(address, "/"))
}

// as returns the name under which any of an entry's packages or URLs is configured, or "".
func (c configured) as(entry *registry.Entry) string {
	var keys []string
	for _, p := range entry.Packages {
		if p.Identifier != "" {
			keys = append(keys, packageKey(p.Kind, p.Identifier))
		}
	}
	for _, remote := range entry.Remotes {
		f := filler{server: serverName(entry)}
		keys = append(keys, urlKey(f.address(remote).String()))
	}
	for _, key := range keys {
		if name, found := c.byKey[key]; found {
			return name
		}
	}
	return ""
}

// label names a server, and says if it is disabled.
func (c configured) label(name string) string {
	if c.disabled[name] {
		return strconv.Quote(name) + ", which is disabled"
	}
	return strconv.Quote(name)
}

// holder returns the server that a script could not tell from one of this name, or "".
func (c configured) holder(name string) string {
	for _, other := range c.names {
		if ident.Fold(other) == ident.Fold(name) {
			return other
		}
	}
	return ""
}

// serverName is the last segment of the entry's name, after the publisher if alone it says nothing or is reserved.
func serverName(entry *registry.Entry) string {
	if slices.Contains([]string{"mcp", "server", "mcpserver", "saved"}, ident.Fold(entry.ShortName())) {
		return entry.Publisher() + "-" + entry.ShortName()
	}
	return entry.ShortName()
}
