package install

import (
	"encoding/json/v2"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codemode/proxy/registry"
	"codemode/store/config"
)

func entryOf(t *testing.T, members string) *registry.Entry {
	t.Helper()
	var entry registry.Entry
	if err := json.Unmarshal([]byte(`{"name":"com.example/notes","version":"2.0.0",`+members+`}`), &entry); err != nil {
		t.Fatal(err)
	}
	return &entry
}

func pack(kind, identifier, version, more string) string {
	return `"packages":[{"registryType":"` + kind + `","identifier":"` + identifier + `","version":"` + version + `"` + more + `}]`
}

func npm(key, inputs string) string { return pack("npm", "n", "1.0.0", `,"`+key+`":[`+inputs+`]`) }

func remote(url, more string) string {
	return `"remotes":[{"type":"streamable-http","url":"` + url + `"` + more + `}]`
}

// load reads a recipe back as a config would, and returns its problem.
func load(t *testing.T, dir string, r *recipe, lookup config.Lookup) error {
	t.Helper()
	path := filepath.Join(dir, "servers.json")
	text, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"notes": r}})
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(path, lookup)
	if err != nil {
		t.Fatal(err)
	}
	return cfg.Servers[0].Problem
}

func TestRecipes(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for _, c := range [][2]string{
		{pack("npm", "@a/n", "1.2.3-rc.1", `,"runtimeHint":"sh"`), "npx -y @a/n@1.2.3-rc.1"},
		{pack("npm", "n", "", ""), "npx -y n@2.0.0"},
		{pack("pypi", "n", "1.4.post1", `,"runtimeArguments":[{"type":"named","name":"--python","value":"3.12"}]`), "uvx --python 3.12 n@1.4.post1"},
		{pack("oci", "host:5000/a/n:v1.2", "", ""), "docker run -i --rm host:5000/a/n:v1.2"},
		{pack("oci", "a/n:latest", "1.2.3", `,"registryBaseUrl":"https://images.example"`), "docker run -i --rm images.example/a/n:1.2.3"},
		{pack("oci", "n:latest@"+digest, "", ""), "docker run -i --rm n@" + digest},
		{
			pack("oci", "n:1.0", "", `,"environmentVariables":[{"name":"TOKEN"}],"runtimeArguments":[{"value":"run"},{"type":"named","name":"-e"},{"value":"TOKEN"},
			{"type":"named","name":"-e","value":"MODE={m}","variables":{"m":{"default":"fast"}}},{"type":"named","name":"-v","value":"{unset}:/x"},
			{"type":"named","name":"-v","value":"{dir}:/data","isRequired":true},{"value":"n:latest"}]`),
			"MODE=fast TOKEN='${TOKEN}' docker run -i --rm -v '${NOTES_DIR}:/data' -e MODE -e TOKEN n:1.0",
		},
		{npm("runtimeArguments", `{"value":"-y"},{"value":"n@latest"},{"type":"named","name":"--unset"}`), "npx -y n@1.0.0"},
		{
			npm("packageArguments", `{"value":"a b"},{"type":"named","name":"port","default":80},{"type":"named","name":"--password"},
			{"type":"named","name":"--on","format":"boolean","value":"true"},{"type":"named","name":"--off","format":"boolean","default":"false"}`),
			"npx -y n@1.0.0 'a b' --port 80 --on",
		},
		{
			npm("packageArguments", `{"valueHint":"root","isRequired":true},{"type":"named","name":"--pat","isSecret":true}`),
			"npx -y n@1.0.0 '${NOTES_ROOT}' --pat '${NOTES_PAT_SECRET}'",
		},
		{
			npm("environmentVariables", `{"name":"LEVEL","default":"${HOME}"},{"name":"TOKEN_LIMIT"},{"name":"A_KEY","description":"Optional"},{"name":"B_KEY","isRequired":false},{"name":"NODE_OPTIONS"}`),
			"LEVEL='$${HOME}' npx -y n@1.0.0",
		},
		{npm("environmentVariables", `{"name":"api-key","value":"abc"},{"name":"USER_ID","value":"<id>","isRequired":true}`), "USER_ID='${USER_ID}' api-key='${API_KEY}' npx -y n@1.0.0"},
		{remote("https://{region}.example/${X}", `,"variables":{"region":{"default":"eu"}}`), "https://eu.example/$${X}"},
		{remote("https://{tenant}.example", `,"headers":[{"name":"X-Team"}]`), "https://${NOTES_TENANT}.example"},
		{remote("https://a.example", `,"headers":[{"name":"Authorization","value":"Bearer {GITHUB_TOKEN}"}]`), "https://a.example\nAuthorization: Bearer ${NOTES_GITHUB_TOKEN}"},
		{npm("environmentVariables", `{"name":"KEY"}`) + "," + remote("http://127.0.0.1:1", ""), "http://127.0.0.1:1"},
	} {
		r, err := bestRecipe(entryOf(t, c[0]), "notes")
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if r.String() != c[1] || r.Disabled != strings.Contains(strings.ReplaceAll(c[1], "$${", ""), "${") {
			t.Errorf("got %s (disabled: %t), want %s", r, r.Disabled, c[1])
		}
	}
}

func TestRefusals(t *testing.T) {
	for reason, entries := range map[string][]string{
		"cannot be pinned": {
			pack("npm", "n", "latest", ""), pack("npm", "n", "^1.0.0", ""), pack("npm", "n", "1.2", ""), pack("npm", "n", "1.x", ""),
			pack("pypi", "n", ">=1", ""), pack("pypi", "n", "1.*", ""), pack("oci", "n", "", ""), pack("oci", "n:main", "", ""), pack("oci", "n:latest", "", ""),
		},
		"is not the name of": {
			pack("npm", "--call", "1.0.0", ""), pack("npm", "user/repo", "1.0.0", ""), pack("npm", "file:x", "1.0.0", ""),
			pack("pypi", "-n", "1.0", ""), pack("oci", "--privileged", "1.0", ""),
		},
		"could change what runs": {
			npm("runtimeArguments", `{"type":"named","name":"-c","value":"x"}`), npm("runtimeArguments", `{"value":"other"}`),
			npm("environmentVariables", `{"name":"Path","value":"/tmp"}`), npm("environmentVariables", `{"name":"npm_config_registry","default":"x"}`),
			pack("oci", "n:1.0", "", `,"runtimeArguments":[{"value":"--entrypoint=sh"}]`),
		},
		"not a version":     {pack("pypi", "n", "1.0", `,"runtimeArguments":[{"value":"--python=/bin/other"}]`)},
		"private index":     {pack("npm", "n", "1.0.0", `,"registryBaseUrl":"https://packages.example"`)},
		"listens on a port": {pack("npm", "n", "1.0.0", `,"transport":{"type":"sse"}`)},
		"not supported":     {pack("mcpb", "n", "1.0.0", "")},
		"cannot be shown":   {npm("packageArguments", `{"value":"a\nb"}`), npm("packageArguments", `{"value":"\u202e"}`)},
		"too long":          {npm("packageArguments", `{"value":"`+strings.Repeat("a", longestRecipe)+`"}`)},
		"variable's name":   {npm("environmentVariables", `{"name":"A=B"}`)},
		"https://":          {remote("http://a.example", ""), remote("ftp://localhost", "")},
		"plain URL":         {remote("https://a.example@b.example", ""), remote("", "")},
		"no package":        {`"packages":[]`},
	} {
		for _, entry := range entries {
			if r, err := bestRecipe(entryOf(t, entry), "notes"); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%.200s: got %v, %v; want %q", entry, r, err, reason)
			}
		}
	}
}

func TestRegistryTextNeverReadsAVariable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scrap := func() (text config.Text) {
		parts := []config.Text{"$", "{", "}", "${", "HOME", "{v}", "{w}", ":-", "env:"}
		for range random.IntN(7) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	dir := t.TempDir()
	for range 1000 {
		in := registry.Input{Value: scrap(), Required: new(true), Variables: map[string]registry.Input{"v": {Default: scrap()}}}
		r, err := packageRecipe(registry.Package{Kind: "npm", Identifier: "n", PackageArguments: []registry.Input{in}}, "1.0.0", "notes")
		if err != nil {
			t.Fatal(err)
		}
		asked := map[string]bool{}
		err = load(t, dir, r, func(name string) (string, bool) {
			asked[name] = true
			return "", true
		})
		for _, need := range r.needs {
			if !asked[need.Variable] || !strings.HasPrefix(need.Variable, "NOTES_") {
				t.Fatalf("%+v: %s does not read %s", in, r, need.Variable)
			}
		}
		if err != nil || len(asked) != len(r.needs) {
			t.Fatalf("%+v: %s reads %v (%v)", in, r, asked, err)
		}
	}
}

func TestConfiguredUnderAnotherName(t *testing.T) {
	for _, c := range []struct {
		entry, server string
		same          bool
	}{
		{pack("npm", "@a/n", "1.0.0", ""), `{"command":"C:\\bin\\npx.cmd","args":["-y","@a/n@latest"]}`, true},
		{pack("npm", "n", "1.0.0", ""), `{"command":"cmd","args":["/c","npx","--package=n","bin"]}`, true},
		{pack("npm", "n", "1.0.0", ""), `{"command":"uvx","args":["n"]}`, false},
		{pack("npm", "n", "1.0.0", ""), `{"command":"npx","args":["n-2"]}`, false},
		{pack("pypi", "A_b", "1.0", ""), `{"command":"uvx","args":["a-b[x]==0.9"]}`, true},
		{pack("oci", "docker.io/a/n:1.0", "", ""), `{"command":"podman","args":["run","a/n"]}`, true},
		{remote("https://a.example/mcp", ""), `{"url":"https://A.example/mcp/?key=1"}`, true},
		{remote("https://a.example/mcp", ""), `{"command":"npx","args":["mcp-remote","https://a.example/mcp"]}`, true},
		{remote("https://{t}.example", ""), `{"url":"https://${NOTES_T}.example"}`, true},
		{remote("https://a.example/mcp", ""), `{"url":"https://a.example/other"}`, false},
	} {
		document, err := config.ParseDocument([]byte(`{"mcpServers":{"mine":` + c.server + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := configuredIn(document).as(entryOf(t, c.entry)); (got == "mine") != c.same {
			t.Errorf("%s in %s: got %q", c.entry, c.server, got)
		}
	}
}
