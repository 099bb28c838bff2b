package pylib

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var extension = pattern(`(?s)^((?:.*/)?\.*[^./][^/]*)(\.[^./]*)$`)

func splitPath(p string) tuple {
	head, tail := path.Split(p)
	if trimmed := strings.TrimRight(head, "/"); trimmed != "" {
		head = trimmed
	}
	return tuple{str(head), str(tail)}
}

func segments(p string) []string {
	return slices.DeleteFunc(strings.Split(p, "/"), func(s string) bool { return s == "" || s == "." })
}

func sharedLength(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// pathModule is posixpath, as far as it needs no file system.
func pathModule() members {
	all := table{
		"split(p)":    func(c *call) value { return splitPath(c.text(0)) },
		"dirname(p)":  func(c *call) value { return splitPath(c.text(0))[0] },
		"basename(p)": func(c *call) value { return splitPath(c.text(0))[1] },
		"isabs(s)":    func(c *call) value { return boolean(path.IsAbs(c.text(0))) },
		"normpath(path)": func(c *call) value {
			if p := c.text(0); strings.HasPrefix(p, "//") && !strings.HasPrefix(p, "///") {
				return str("/" + path.Clean(p))
			}
			return str(path.Clean(c.text(0)))
		},
		"splitext(p)": func(c *call) value {
			if m := extension().FindStringSubmatch(c.text(0)); m != nil {
				return tuple{str(m[1]), str(m[2])}
			}
			return tuple{c.arg[0], str("")}
		},
		"relpath(path, start)": func(c *call) value {
			to, from := segments(path.Clean(c.text(0))), segments(path.Clean(c.text(1)))
			shared := sharedLength(to, from)
			if path.IsAbs(c.text(0)) != path.IsAbs(c.text(1)) || slices.Contains(from, "..") || slices.Contains(to, "..") {
				panic(failf("relpath: there is no working directory; give two absolute paths"))
			}
			return str(path.Clean(strings.Repeat("../", len(from)-shared) + path.Join(to[shared:]...)))
		},
		"commonpath(paths)": func(c *call) value {
			paths := mapped(sample(c, 1), text)
			common := segments(paths[0])
			for _, p := range paths {
				if common = common[:sharedLength(common, segments(p))]; path.IsAbs(p) != path.IsAbs(paths[0]) {
					panic(failf("commonpath: can't mix absolute and relative paths"))
				}
			}
			if path.IsAbs(paths[0]) {
				return str("/" + strings.Join(common, "/"))
			}
			return str(strings.Join(common, "/"))
		},
		"join(a, *)": func(c *call) value {
			joined := c.text(0)
			for _, part := range mapped(c.rest, text) {
				if path.IsAbs(part) {
					joined = ""
				} else if joined != "" && !strings.HasSuffix(joined, "/") {
					joined += "/"
				}
				joined += part
			}
			return str(joined)
		},
	}.members()
	all["sep"] = str("/")
	return all
}

var globToken = pattern(`(?s)\[(?:![^\]]|!\]|[^!])[^\]]*\]|.`)

func glob(source string) *regexp.Regexp {
	return must(regexp.Compile("(?s)^" + globToken().ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == "*":
			return ".*"
		case token == "?":
			return "."
		case token[0] != '[' || token == "[":
			return regexp.QuoteMeta(token)
		case token[1] == '!':
			return "[^" + regexp.QuoteMeta(token[2:len(token)-1]) + "]"
		}
		return "[" + regexp.QuoteMeta(token[1:len(token)-1]) + "]"
	}) + "$"))
}

func fnmatchModule() members {
	matches := func(c *call) value { return boolean(glob(c.text(1)).MatchString(c.text(0))) }
	return table{
		"fnmatch(name, pat)":     matches,
		"fnmatchcase(name, pat)": matches,
		"filter(names, pat)": func(c *call) value {
			re := glob(c.text(1))
			return list(slices.DeleteFunc(c.items(0), func(name value) bool { return !re.MatchString(text(name)) }))
		},
	}.members()
}
