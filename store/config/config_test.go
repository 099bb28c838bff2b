package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func lookup(name string) (string, bool) {
	value, set := map[string]string{"HOST": "example.test", "EMPTY": "", "TRICKY": `"${HOST}\`}[name]
	return value, set
}

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "servers.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, lookup)
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = `{"mcpServers": {"a": {"command": "x", "env": {"PORT": "8080"}}}}`
	for name, text := range map[string]string{
		"clean":     clean,
		"commented": "\ufeff// mine\r\n" + strings.Replace(clean, "}}}}", "},},},} // end", 1),
		"VS Code":   strings.Replace(clean, `"mcpServers"`, `"inputs": [], "servers"`, 1),
		"number":    strings.Replace(clean, `"8080"`, `8080`, 1),
		"UTF-16":    "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
	} {
		cfg, err := load(t, text)
		if err != nil || len(cfg.Servers) != 1 || cfg.Servers[0].Problem != nil || cfg.Servers[0].Env["PORT"] != "8080" {
			t.Errorf("%s: got %+v, %v", name, cfg, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\n\"a\" 1}":                    `servers\.json.*3`,
		`{"limits": {"memoryMb": 1}}`:      `"memoryMb"; did you mean "memoryMB"`,
		`{"mcpservers": {}}`:               `did you mean "mcpServers"`,
		`{"limits": {"timeoutMs": "ten"}}`: `limits.timeoutMs must be a whole number`,
		"{\n\"policies\": []}":             `line 2: unknown key "policies"; did you mean "policy"`,
		`{"limits": {"timeout": 5}}`:       `the keys here are.*Did you mean timeoutMs`,
		`{"limits": {"calls": 0}}`:         `limits.calls is 0`,
	} {
		if _, err := load(t, text); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestBadEntryDisablesOnlyItself(t *testing.T) {
	for entry, want := range map[string]string{
		`{"comand": "x"}`:                       `did you mean "command"`,
		`{"command": "x", "args": ["${NOPE}"]}`: "NOPE is not set",
		`{"command": "x", "args": "y"}`:         "args must be a list",
		`7`:                                     "must be an object",
	} {
		cfg, err := load(t, `{"mcpServers": {"bad": `+entry+`, "good": {"command": "x"}}}`)
		if err != nil || !strings.Contains(fmt.Sprint(cfg.Servers[0].Problem), want) || cfg.Servers[1].Problem != nil {
			t.Errorf("%s: got %+v, %v; want %s", entry, cfg, err, want)
		}
	}
}

func TestExpansion(t *testing.T) {
	for text, want := range map[string]string{
		"${HOST}/${env:HOST}":               "example.test/example.test",
		"${NOPE:-a}${EMPTY:-b}${EMPTY}":     "ab",
		"$HOST $${HOST} ${open":             "$HOST ${HOST} ${open",
		"${NOPE:-${HOST}}/${HOST:-${NOPE}}": "example.test/example.test",
		"${TRICKY}":                         `"${HOST}\`,
	} {
		cfg, err := load(t, fmt.Sprintf(`{"mcpServers": {"a": {"command": %q}}}`, text))
		if err != nil || cfg.Servers[0].Command != want {
			t.Errorf("%s: got %+v, %v; want %s", text, cfg, err, want)
		}
	}
}

// Any text can be written so that expansion gives it back.
func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"", "${", "a${HOST}b", "${a:-${b}}", "$$", "$${x}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = expand(text, lookup)
		if got, err := expand(strings.ReplaceAll(text, "${", "$${"), lookup); got != text {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestChildEnvironment(t *testing.T) {
	ours := []string{"PATH=/bin", "https_proxy=p", "LC_ALL=C", "OTHER_TOKEN=secret", "MINE=1"}
	server := Server{Env: map[string]Text{"K": "v"}, InheritEnv: Inheritance{"MINE"}}
	if got, want := server.Environ(ours), []string{"PATH=/bin", "https_proxy=p", "LC_ALL=C", "MINE=1", "K=v"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzPattern(f *testing.F) {
	for _, seed := range [][2]string{{"get_*_info", "get_info"}, {"*", ""}, {"a*a", "a"}, {"*_die", "post_die"}, {"a.b", "axb"}, {"a**b*c", "abbcc"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		reference, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
		if err == nil && strings.ToValidUTF8(name, "") == name && Pattern(pattern).Match(name) != reference.MatchString(name) {
			t.Errorf("%q on %q: got %t", pattern, name, Pattern(pattern).Match(name))
		}
	})
}

func TestPaths(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip("there is no home folder")
	}
	cfg, err := load(t, `{"mcpServers": {"a": {"command": "~/bin/x", "args": ["~", "~user", "a~/b"], "cwd": "sub"}}}`)
	if s := cfg.Servers[0]; err != nil || fmt.Sprint(s.Command, s.Args) != home+"/bin/x["+home+" ~user a~/b]" || !filepath.IsAbs(s.Cwd) {
		t.Errorf("got %+v, %v", s, err)
	}
}
