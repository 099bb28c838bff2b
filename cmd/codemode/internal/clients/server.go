package clients

import (
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"codemode/runtime/render"
	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// A Server is another program's entry, in codemode's terms.
type Server struct {
	Name string
	// Entry is as a config has it, with its variables not expanded.
	Entry config.Server
	// Notes say what was not carried over as it was. If that could make the server do wrong, Entry is disabled.
	Notes []string
	// Skipped says why there is nothing to import.
	Skipped string

	isCodemode bool
}

// Encode writes an entry as a person would, with only the keys that are set.
func Encode(entry config.Server) (jsontext.Value, error) {
	if len(entry.Env) == 0 {
		entry.Env = nil
	}
	if len(entry.Headers) == 0 {
		entry.Headers = nil
	}
	inheritance := json.MarshalFunc(func(names config.Inheritance) ([]byte, error) {
		if slices.Contains(names, "*") {
			return []byte("true"), nil
		}
		return json.Marshal(config.Patterns(names))
	})
	return json.Marshal(entry, json.OmitZeroStructFields(true), json.Deterministic(true), json.WithMarshalers(inheritance))
}

func words(entry *config.Server) []string {
	words := []string{entry.Command}
	for _, arg := range entry.Args {
		words = append(words, string(arg))
	}
	return words
}

// HasRelativePath reports whether an entry's command, arguments or variables name something by its path from dir.
func HasRelativePath(entry *config.Server, dir string) bool {
	if strings.ContainsAny(entry.Command, `/\`) && !strings.ContainsAny(entry.Command[:1], "$~") && !filepath.IsAbs(entry.Command) && exists(filepath.Join(dir, entry.Command)) {
		return true
	}
	values := slices.AppendSeq(slices.Clone(entry.Args), maps.Values(entry.Env))
	return slices.ContainsFunc(values, func(value config.Text) bool {
		// The path may follow a flag and =.
		word := string(value[strings.LastIndex(string(value), "=")+1:])
		return word != "" && !filepath.IsAbs(word) && (strings.HasPrefix(filepath.ToSlash(word), "./") || exists(filepath.Join(dir, word)))
	})
}

// IsWebAddress reports whether an entry's URL is an http or https one, as far as its variables let that be seen.
func IsWebAddress(text string) bool {
	if known, _, found := strings.Cut(strings.ToLower(text), "${"); found {
		return !strings.Contains(known, ":") || strings.HasPrefix(known, "http:") || strings.HasPrefix(known, "https:")
	}
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// program returns the bare name of a command, as written for any system.
func program(command string) string {
	return strings.TrimSuffix(path.Base(strings.ToLower(strings.ReplaceAll(strings.Trim(command, `"'`), `\`, "/"))), ".exe")
}

// isCodemode knows codemode by its name, its file, or its place behind a wrapper. A folder of that name is only an argument.
func (m Machine) isCodemode(name string, entry *config.Server) bool {
	if name == "codemode" && entry.URL != "" || program(entry.Command) == "codemode" {
		return true
	}
	line := strings.Fields(strings.Join(words(entry)[1:], " "))
	if entry.Command != "" && entry.Command == m.Executable && (len(line) == 0 || slices.Contains(line, "serve")) {
		return true
	}
	previous := program(entry.Command)
	for i, word := range line {
		launched := slices.Contains([]string{"-c", "-lc", "/c", "exec", "env", "wsl", "run"}, previous) || strings.Contains(previous, "=")
		if program(word) == "codemode" && (launched || slices.Contains(line[i:], "serve")) {
			return true
		}
		previous = strings.ToLower(word)
	}
	return false
}

var secretPatterns = sync.OnceValues(func() (labelled, opaque *regexp.Regexp) {
	return regexp.MustCompile(`(?i)((?:token|key|secret|passw(?:or)?d)["']?[=: ]+)[^\s']+`), regexp.MustCompile(`[\w+]*\d[\w+]*`)
})

// Summary shows what an entry runs or reaches, without anything that may be a secret.
func Summary(entry config.Server) string {
	const hidden, shortestToken = "[secret]", 16
	if entry.Command == "" {
		// Some servers have their key in the path.
		if address, err := url.Parse(entry.URL); err == nil && address.Host != "" {
			return address.Scheme + "://" + address.Host
		}
		return "a remote server"
	}
	var mask render.Mask
	mask.Add((&config.Config{Servers: []config.Server{entry}}).Secrets(nil)...)
	line := words(&entry)
	for i, word := range line {
		line[i] = shellescape.Quote(word)
		if masked := mask.Text(word); masked != word {
			line[i] = masked
		}
	}
	labelled, opaque := secretPatterns()
	return opaque.ReplaceAllStringFunc(labelled.ReplaceAllString(strings.Join(line, " "), "${1}"+hidden), func(run string) string {
		if len(run) >= shortestToken {
			return hidden
		}
		return run
	})
}

// A Registration is what makes a client start codemode.
type Registration struct {
	// Where says what to do with Line.
	Where, Line string
}

// Registrations returns one for each client among the sources that does not have codemode yet.
func (m Machine) Registrations(sources []Source, args []string) (registrations []Registration) {
	settled := map[*Client]bool{}
	for _, source := range sources {
		settled[source.Client] = settled[source.Client] || slices.ContainsFunc(source.Servers, func(s Server) bool { return s.isCodemode })
	}
	for _, source := range sources {
		client := source.Client
		switch {
		case settled[client]:
		case client.addCommand != "":
			command := shellescape.QuoteCommand(append([]string{m.Executable}, args...))
			registrations = append(registrations, Registration{client.Name + ": run", client.addCommand + " codemode -- " + command})
		case client.listKey != "":
			where := client.Name + `: add under "` + client.listKey + `" in ` + m.userFile(client, sources)
			registrations = append(registrations, Registration{where, m.line(args)})
		}
		settled[client] = true
	}
	if !slices.ContainsFunc(sources, func(s Source) bool { return s.Client.addCommand != "" || s.Client.listKey != "" }) {
		registrations = append(registrations, Registration{`Any client: add under "mcpServers"`, m.line(args)})
	}
	return registrations
}

func (m Machine) line(args []string) string {
	list, _ := json.Marshal(args, jsontext.SpaceAfterComma(true), rawjson.Lenient)
	return `"codemode": {"command": ` + string(rawjson.Quote(m.Executable)) + `, "args": ` + string(list) + `}`
}

// userFile returns the client's file for all projects: the one that was found, or else its usual place.
func (m Machine) userFile(client *Client, sources []Source) string {
	candidates := slices.Concat(sources, m.places())
	return candidates[slices.IndexFunc(candidates, func(s Source) bool {
		return s.Client == client && s.project == "" && s.Path != "" && !strings.HasSuffix(s.Path, "settings.json")
	})].Path
}
