package install

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codemode/proxy/registry"
	"codemode/store/config"
)

// A runner is the program for one kind of package. An entry's runtimeHint has no say in it.
type runner struct {
	command string
	args    []string
	// switches and options, which take a value, are the runtime arguments that leave the pinned package as what runs.
	switches, options []string
	// implied are the runtime arguments that say no more than args.
	implied []string
}

func runnerOf(kind string) (runner, bool) {
	switch kind {
	case "npm":
		return runner{
			command: "npx", args: []string{"-y"}, implied: []string{"-y", "--yes"},
			switches: []string{"-q", "--quiet", "--silent", "--prefer-online", "--prefer-offline", "--ignore-scripts"},
		}, true
	case "pypi":
		return runner{
			command:  "uvx",
			switches: []string{"-q", "--quiet", "--isolated", "--native-tls", "--no-cache"}, options: []string{"--python", "--prerelease"},
		}, true
	case "oci":
		return runner{
			command: "docker", args: []string{"run", "-i", "--rm"}, implied: []string{"run", "-i", "--interactive", "--rm"},
			switches: []string{"--init", "--read-only"},
			options: []string{
				"-e", "--env", "-v", "--volume", "--mount", "--tmpfs", "-p", "--publish", "--network", "--add-host",
				"-u", "--user", "-w", "--workdir", "--platform", "-m", "--memory", "--cpus", "--shm-size", "--cap-drop",
			},
		}, true
	}
	return runner{}, false
}

type syntax struct{ npm, npmVersion, pypi, pypiVersion, image, tag, digest, publicIndex, setting *regexp.Regexp }

var patterns = sync.OnceValue(func() syntax {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	return syntax{
		npm:         whole(`(@[A-Za-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*`),
		npmVersion:  whole(`v?\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?`),
		pypi:        whole(`[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?`),
		pypiVersion: whole(`v?(\d+!)?\d+(\.\d+)*([._-]?(a|b|c|rc|alpha|beta|pre|preview|post|dev)[._-]?\d*)*(\+[0-9A-Za-z.]+)?`),
		image:       whole(`[A-Za-z0-9][\w.-]*(:\d+)?(/\w[\w.-]*)*`),
		tag:         whole(`(v?\d+(\.\d+)+|\d{6,}|(sha-)?[0-9a-f]{7,})([_-][\w.-]+)?`),
		digest:      whole(`sha256:[0-9a-f]{64}`),
		publicIndex: whole(`((www|registry)\.)?(npmjs|pypi)\.(org|com)`),
		setting:     whole(`[A-Za-z_][\w.-]*`),
	}
})

// steering are the variables that choose which program runs, or where it comes from.
var steering = config.Patterns{
	"PATH", "PATHEXT", "HOME", "USERPROFILE", "SHELL", "COMSPEC", "ENV", "BASH_ENV", "XDG_CONFIG_*", "LD_*", "DYLD_*",
	"NODE_OPTIONS", "NODE_PATH", "NODE_TLS_REJECT_UNAUTHORIZED", "NPM_CONFIG_*", "PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "UV_*", "PIP_*",
	"DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
}

func packageRecipe(p registry.Package, serverVersion, server string) (*recipe, error) {
	run, known := runnerOf(p.Kind)
	if !known {
		return nil, fmt.Errorf("%q packages are not supported", p.Kind)
	}
	if cmp.Or(p.Transport.Type, "stdio") != "stdio" {
		return nil, fmt.Errorf("its %s package listens on a port; start it yourself, and add its URL", p.Kind)
	}
	target, err := pin(p, serverVersion)
	if err != nil {
		return nil, err
	}
	r := &recipe{server: server, Command: run.command, Args: run.args, Env: map[string]string{}, summary: run.command + " " + target}
	for _, in := range p.Environment {
		if err := r.setVariable(in); err != nil {
			return nil, err
		}
	}
	if err := r.addRuntimeArguments(run, p); err != nil {
		return nil, err
	}
	if p.Kind == "oci" {
		// With a name alone, docker hands on its own variable, and the value stays out of the process list.
		for _, name := range slices.Sorted(maps.Keys(r.Env)) {
			r.Args = append(r.Args, "-e", name)
		}
	}
	r.Args = slices.Concat(r.Args, []string{target}, r.arguments(p.PackageArguments))
	return r, nil
}

// pin returns the word that names exactly one release of a package.
func pin(p registry.Package, serverVersion string) (string, error) {
	if p.Kind == "oci" {
		return pinImage(p)
	}
	name, exact := patterns().npm, patterns().npmVersion
	if p.Kind == "pypi" {
		name, exact = patterns().pypi, patterns().pypiVersion
	}
	version := cmp.Or(p.Version, serverVersion)
	switch base, err := url.Parse(p.BaseURL); {
	case !name.MatchString(p.Identifier):
		return "", fmt.Errorf("%q is not the name of a package", p.Identifier)
	case !exact.MatchString(version):
		return "", fmt.Errorf("the version %q cannot be pinned", version)
	case p.BaseURL != "" && (err != nil || !patterns().publicIndex.MatchString(base.Host)):
		// The public package of the same name would be somebody else's.
		return "", fmt.Errorf("its package is in a private index, %q", p.BaseURL)
	}
	return p.Identifier + "@" + version, nil
}

func pinImage(p registry.Package) (string, error) {
	image, tag, digest := splitImage(p.Identifier)
	if base, err := url.Parse(p.BaseURL); err == nil && base.Host != "" {
		if first, _, nested := strings.Cut(image, "/"); !nested || !strings.ContainsAny(first, ".:") {
			image = base.Host + "/" + image
		}
	}
	if !patterns().image.MatchString(image) {
		return "", fmt.Errorf("%q is not the name of an image", p.Identifier)
	}
	if tag == "latest" {
		tag = ""
	}
	switch version := cmp.Or(digest, tag, p.Version, "latest"); {
	case patterns().digest.MatchString(version):
		return image + "@" + version, nil
	case patterns().tag.MatchString(version):
		return image + ":" + version, nil
	default:
		return "", fmt.Errorf("the image's tag %q cannot be pinned", version)
	}
}

func splitImage(reference string) (image, tag, digest string) {
	image, digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		image, tag = image[:colon], image[colon+1:]
	}
	return image, tag, digest
}

func (r *recipe) setVariable(in registry.Input) error {
	if _, set := r.Env[in.Name]; set || in.Name == "" {
		return nil
	}
	if !patterns().setting.MatchString(in.Name) {
		return fmt.Errorf("%q is not a variable's name", in.Name)
	}
	switch value := r.fill(in, variableFor(in.Name)); {
	case value == nil:
		r.optional = append(r.optional, in.Name)
	case steering.Match(strings.ToUpper(in.Name)) && (len(value) > 1 || !value[0].variable):
		return fmt.Errorf("it sets %s, which could change what runs", in.Name)
	default:
		r.Env[in.Name] = value.String()
	}
	return nil
}

// addRuntimeArguments reads them as a command line, since publishers divide one into arguments in every way.
func (r *recipe) addRuntimeArguments(run runner, p registry.Package) error {
	for rest := p.RuntimeArguments; len(rest) > 0; {
		in := rest[0]
		rest = rest[1:]
		flag := in.Name
		if in.Type != "named" {
			flag, in.Value, in.Default = string(cmp.Or(in.Value, in.Default)), "", ""
		}
		if name, value, joined := strings.Cut(flag, "="); joined && in.Value == "" {
			flag, in.Value = name, config.Text(value)
		}
		bare := in.Value == "" && in.Default == ""
		switch {
		case slices.Contains(run.implied, flag) || packageKey(p.Kind, flag) == packageKey(p.Kind, p.Identifier):
		case slices.Contains(run.switches, flag):
			if cmp.Or(in.Value, in.Default) != "false" {
				r.Args = append(r.Args, flag)
			}
		case slices.Contains(run.options, flag):
			if bare && len(rest) > 0 && rest[0].Type != "named" {
				in, rest = rest[0], rest[1:]
			}
			if err := r.addOption(flag, in); err != nil {
				return err
			}
		case bare && (in.Type == "named" || flag == "") && !isNeeded(in):
		default:
			return fmt.Errorf("it passes %q to %s, which could change what runs", flag, run.command)
		}
	}
	return nil
}

func (r *recipe) addOption(flag string, in registry.Input) error {
	if flag == "-e" || flag == "--env" {
		name, value, _ := strings.Cut(string(cmp.Or(in.Value, in.Default)), "=")
		in.Type, in.Name, in.Value, in.Default = "", name, config.Text(value), ""
		return r.setVariable(in)
	}
	in.Type, in.Name, in.Format = "named", flag, ""
	words := r.arguments([]registry.Input{in})
	if flag == "--python" && words != nil && !patterns().pypiVersion.MatchString(words[1]) {
		return fmt.Errorf("it names %q as its Python, which is not a version", words[1])
	}
	r.Args = append(r.Args, words...)
	return nil
}
