package console

import (
	"bytes"
	"cmp"
	"html/template"
	"log/slog"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"codemode/runtime/render"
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
