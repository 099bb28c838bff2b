package clients

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"

	"codemode/runtime/render"
	"codemode/store/config"
)

var secretPatterns = sync.OnceValues(func() (labelled, opaque *regexp.Regexp) {
	return regexp.MustCompile(`(?i)((?:token|key|secret|passw(?:or)?d)["']?[=: ]+)[^\s']+`), regexp.MustCompile(`[\w+]*\d[\w+]*`)
})

// Summary shows what an entry runs or reaches, without anything that may be a secret.
func Summary(entry config.Server) string {
	const hidden, shortestToken = render.Masked, 16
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
