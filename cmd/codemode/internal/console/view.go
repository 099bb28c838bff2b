package console

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"

	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/store/config"
)

// A view is an answer: a template with its data, or a redirect.
type view struct {
	template, redirect string
	status             int

	Title string
	// Section is the tab that is current.
	Section string
	User    *config.User
	Data    any
}

func (c *console) show(w http.ResponseWriter, r *http.Request, v view) {
	if v.redirect != "" {
		http.Redirect(w, r, v.redirect, http.StatusSeeOther)
		return
	}
	var page bytes.Buffer
	if err := c.templates().ExecuteTemplate(&page, v.template, v); err != nil {
		slog.Error("a page of the console failed", "error", err)
		http.Error(w, "This page could not be made; the log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(v.status, http.StatusOK))
	_, _ = page.WriteTo(w)
}

// parseTemplates gives the templates mask, through which they pass every text from elsewhere: once escaped, a secret would not be found.
func (c *console) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"mask":   c.Mask.Text,
		"count":  render.Count,
		"number": humanize.Comma,
		"bytes":  func(n int) string { return size(int64(n)) },
		"size":   size,
		"ago":    humanize.Time,
		"stamp":  func(t time.Time) string { return t.Format("2006-01-02 15:04:05 MST") },
		"took":   took,
		"pretty": pretty,
		"indent": indent,
		"tone":   tone,
		"list":   func(items ...string) []string { return items },
	}).ParseFS(files, "templates/*.html"))
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func took(m store.Micros) string {
	switch d := m.Duration(); {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

// deepestIndent bounds indentation, which grows with the square of the depth.
const deepestIndent = 20

// pretty indents a JSON object or array, and leaves any other text as it is.
func pretty(text string) string {
	value := jsontext.Value(text)
	if kind := value.Kind(); kind != '{' && kind != '[' {
		return text
	}
	for tokens := jsontext.NewDecoder(strings.NewReader(text)); ; {
		if _, err := tokens.ReadToken(); err != nil {
			break
		} else if tokens.StackDepth() > deepestIndent {
			return text
		}
	}
	if value.Indent(jsontext.WithIndent("  ")) != nil {
		return text
	}
	return string(value)
}

// indent lays out declarations, which are written flush left to spare a model the spaces.
func indent(declarations string) string {
	var text strings.Builder
	depth := 0
	for line := range strings.Lines(strings.ReplaceAll(declarations, " */ ", " */\n")) {
		if strings.HasPrefix(line, "}") {
			depth = max(depth-1, 0)
		}
		text.WriteString(strings.Repeat("  ", min(depth, deepestIndent)) + line)
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return text.String()
}

// tone is the class that colours an outcome, a state or a decision.
func tone(word string) string {
	switch word {
	case store.RunOK, string(store.Completed):
		return "good"
	case store.RunRunning, "starting", "replayed", "previewed":
		return "busy"
	case string(script.ApprovalRequired), "awaiting approval", string(store.Unknown):
		return "wait"
	case "idle", "stopped", string(script.Cancelled):
		return "quiet"
	default:
		return "bad"
	}
}

// percent is part's share of whole, as an SVG length.
func percent[N ~int64](part, whole N) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}
