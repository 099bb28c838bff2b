package install

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"codemode/proxy/registry"
	"codemode/store/config"
)

// longestRecipe bounds what a person is asked to read, in bytes. It is never shown in part.
const longestRecipe = 6000

// A recipe is one way to run a server: the entry that goes into the config.
type recipe struct {
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	Type     config.Transport  `json:"type,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Disabled bool              `json:"disabled,omitzero"`

	filler `json:"-"`
	// summary is the runner and its package, or the URL.
	summary string
}

// String shows all that the recipe runs or sends.
func (r *recipe) String() string {
	if r.URL != "" {
		lines := []string{r.URL}
		for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
			lines = append(lines, name+": "+r.Headers[name])
		}
		return strings.Join(lines, "\n")
	}
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.Env)) {
		line.WriteString(name + "=" + shellescape.Quote(r.Env[name]) + " ")
	}
	return line.String() + shellescape.QuoteCommand(append([]string{r.Command}, r.Args...))
}

// seal checks that what is shown can be read for what it is.
func (r *recipe) seal() error {
	texts := slices.Concat(r.Args, []string{r.URL}, slices.Collect(maps.Values(r.Env)), slices.Collect(maps.Values(r.Headers)))
	if strings.ContainsFunc(strings.Join(texts, ""), func(c rune) bool { return !unicode.IsPrint(c) }) {
		return errors.New("it holds characters that cannot be shown")
	}
	// There npx is a batch file, and the shell that runs it reads its arguments again.
	if runtime.GOOS == "windows" && r.Command == "npx" && strings.ContainsAny(strings.Join(r.Args, ""), `"&|<>^%!`) {
		return errors.New("its arguments hold characters that cmd.exe would act on")
	}
	if len(r.String()) > longestRecipe {
		return errors.New("it is too long to be shown")
	}
	r.Disabled = len(r.needs) > 0
	return nil
}

// effort is what stands between the recipe and a running server.
func (r *recipe) effort() (effort int) {
	if r.Disabled {
		effort += 2
	}
	if r.Command != "" {
		if _, err := exec.LookPath(r.Command); err != nil {
			effort++
		}
	}
	return effort
}

// bestRecipe returns the way that takes the least effort. Of equals it takes a package, which keeps the user's data at home.
func bestRecipe(entry *registry.Entry, server string) (*recipe, error) {
	var recipes []*recipe
	var refusals []string
	try := func(r *recipe, err error) {
		if err == nil {
			err = r.seal()
		}
		if err == nil {
			recipes = append(recipes, r)
		} else if !slices.Contains(refusals, err.Error()) {
			refusals = append(refusals, err.Error())
		}
	}
	for _, p := range entry.Packages {
		try(packageRecipe(p, entry.Version, server))
	}
	for _, remote := range entry.Remotes {
		try(remoteRecipe(remote, server))
	}
	if len(recipes) == 0 {
		return nil, errors.New(oneLine(cmp.Or(strings.Join(refusals, "; "), "it lists no package and no URL"), 500))
	}
	return slices.MinFunc(recipes, func(a, b *recipe) int { return a.effort() - b.effort() }), nil
}

func remoteRecipe(remote registry.Remote, server string) (*recipe, error) {
	r := &recipe{server: server, Type: config.HTTP, Headers: map[string]string{}}
	switch remote.Type {
	case "sse":
		r.Type = config.SSE
	case "streamable-http", "streamable", "http":
	default:
		return nil, fmt.Errorf("the transport %q is not supported", remote.Type)
	}
	address := r.address(remote)
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	r.URL = address.String()
	r.summary = "remote " + r.URL
	for _, header := range remote.Headers {
		if !patterns().setting.MatchString(header.Name) {
			return nil, fmt.Errorf("%q is not a header's name", header.Name)
		}
		if value := r.fill(header, r.own(header.Name)); value != nil {
			r.Headers[header.Name] = value.String()
		} else {
			r.optional = append(r.optional, header.Name)
		}
	}
	return r, nil
}

func (f *filler) address(remote registry.Remote) phrase {
	return f.fillTemplate(registry.Input{Required: new(true), Variables: remote.Variables}, remote.URL)
}

func checkAddress(address phrase) error {
	var sample strings.Builder
	for _, piece := range address {
		if piece.variable {
			// A digit is at home in a host, a port and a path.
			piece.text = "1"
		}
		sample.WriteString(piece.text)
	}
	parsed, err := url.Parse(sample.String())
	if err != nil || parsed.Hostname() == "" || parsed.User != nil {
		return fmt.Errorf("%q is not a plain URL", address)
	}
	local := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !local) {
		return fmt.Errorf("%q does not begin with https://", address)
	}
	return nil
}
