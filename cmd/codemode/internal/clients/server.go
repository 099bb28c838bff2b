package clients

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codemode/store/config"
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
