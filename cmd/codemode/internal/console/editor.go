package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

// anyObject is the schema of a tool whose author gives none.
const anyObject = `{"type": "object", "properties": {}}`

// A draft is what the editor opens with.
type draft struct {
	Language, Source, Params, Resume string
	Name, Description, Schema        string
	// Masked means that a mark stands for some of its text.
	Masked bool
}

type editorPage struct {
	draft
	Saved savedPanel
}

type savedPanel struct {
	Tools    []*store.Tool
	Problems []error
	// Name is the tool being edited, and Versions its history, the newest first.
	Name     string
	Versions []store.Version
}

func (c *console) editor(v visit) (view, error) {
	saved, err := v.savedPanel(v.FormValue("tool"))
	if err != nil {
		return view{}, err
	}
	d := draft{Language: string(script.TypeScript), Schema: anyObject}
	switch {
	case v.Form.Has("run"):
		err = d.loadRun(v)
	case v.Form.Has("tool"):
		err = d.loadTool(saved, v.FormValue("version"))
	}
	for _, text := range []*string{&d.Source, &d.Params, &d.Description, &d.Schema} {
		*text = c.Mask.Text(*text)
		d.Masked = d.Masked || markIn(*text) != ""
	}
	return view{template: "editor", Title: "Editor", Section: "Editor", Data: editorPage{d, saved}}, err
}

// markIn returns the mark that masking or clipping has left in text, if any.
func markIn(text string) string {
	for _, mark := range []string{render.Masked, "bytes left out …"} {
		if strings.Contains(text, mark) {
			return mark
		}
	}
	return ""
}

func (v visit) savedPanel(name string) (panel savedPanel, err error) {
	panel.Tools, panel.Problems = v.rt.Saved.List()
	if panel.Name = name; name == "" {
		return panel, nil
	}
	if err := store.CheckName(name); err != nil {
		return panel, refusal{http.StatusBadRequest, err}
	}
	panel.Versions, err = v.rt.Saved.Versions(v.Context(), name)
	slices.Reverse(panel.Versions)
	return panel, err
}

func (d *draft) loadRun(v visit) error {
	run, err := v.rt.Account.Run(v.Context(), v.FormValue("run"))
	if err != nil {
		return err
	}
	if d.Params = run.Detail.Params; resumable(run) {
		d.Resume = run.ID
	}
	if run.Kind != "call" {
		d.Language, d.Source = run.Kind, run.Detail.Source
		return nil
	}
	server, tool, _ := strings.Cut(run.Title, ".")
	if calls := run.Detail.Calls; len(calls) > 0 && server != script.SavedServer {
		server, tool = calls[0].Server, calls[0].Tool
	}
	d.Source = fmt.Sprintf("return await servers[%s][%s](params);", rawjson.Quote(server), rawjson.Quote(tool))
	return nil
}

// loadTool opens the version with this number or, given none, the newest.
func (d *draft) loadTool(saved savedPanel, number string) error {
	for _, version := range saved.Versions {
		if tool := version.Tool(saved.Name); tool != nil && (number == "" || number == strconv.Itoa(version.Number)) {
			d.Name, d.Description, d.Schema = tool.Name, tool.Description, pretty(string(tool.InputSchema))
			d.Language, d.Source = cmp.Or(tool.Language, string(script.Metatool)), tool.Code
			return nil
		}
	}
	return refusal{http.StatusNotFound, fmt.Errorf("there is no such version of a saved tool named %q", saved.Name)}
}

func (c *console) rollback(v visit) (view, error) {
	name := v.PostFormValue("name")
	number, err := strconv.Atoi(v.PostFormValue("version"))
	if err == nil {
		_, err = v.rt.Saved.Rollback(v.Context(), name, number, v.rt.User)
	}
	switch {
	case errors.Is(err, store.ErrNotAuthor):
		return view{}, refusal{http.StatusForbidden, err}
	case err != nil:
		return view{}, refusal{http.StatusBadRequest, err}
	}
	return view{redirect: "/editor?tool=" + url.QueryEscape(name)}, nil
}
