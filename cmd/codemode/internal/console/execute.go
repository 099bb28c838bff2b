package console

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"codemode/runtime"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
)

// An output is what the editor shows below the script.
type output struct {
	Outcome, Summary string
	// Texts are what a model would have read.
	Texts    []string
	Position script.Position
	// Run is the id in the history, and Resume the id to go on from.
	Run, Resume string
	Requests    []request
	Saved       *savedPanel
}

func (c *console) execute(v visit) (view, error) {
	action := v.PostFormValue("action")
	s := runtime.Script{Language: script.Language(v.PostFormValue("language")), Source: v.PostFormValue("source"), CheckOnly: action == "check"}
	options := runtime.Options{DryRun: action == "dry-run"}
	if action == "resume" {
		options.Resume = v.PostFormValue("resume")
	}
	out := output{Outcome: store.RunOK, Resume: v.PostFormValue("resume")}
	var err, unknown error
	s.Language, unknown = script.ParseLanguage(string(s.Language))
	switch s.Params, err = v.object("params"); {
	case !slices.Contains([]string{"check", "dry-run", "run", "resume"}, action):
		err = script.Errorf(script.InvalidArguments, "the action must be check, dry-run, run or resume")
	case action == "resume" && options.Resume == "":
		err = script.Errorf(script.InvalidArguments, "there is no run to resume")
	case unknown != nil:
		err = unknown
	case err == nil && !s.CheckOnly:
		err = v.checkUnmasked("source", "params")
	}
	if err != nil {
		return out.failed(v, err, ""), nil
	}
	report := v.rt.Run(v.Context(), s, options)
	if s.CheckOnly {
		return out.checked(v, report), nil
	}
	out.describe(report)
	// A run that was never admitted is not in the history, and leaves the earlier one to be resumed.
	if run, err := v.rt.Account.Run(v.Context(), report.ID); err == nil {
		out.Run, out.Summary = run.ID, took(run.Took)+" · "+render.Count(run.Calls, "call")+" · "+render.Count(run.Writes, "write")
		switch {
		case run.DryRun:
			out.Summary += " · dry run"
		case resumable(run):
			out.Resume = run.ID
		default:
			out.Resume = ""
		}
	}
	waiting, err := v.awaiting(report.ID)
	out.Requests = c.requests(waiting)
	return out.view(), err
}

func (o output) checked(v visit, report *render.Report) view {
	if report.Err != nil {
		return o.failed(v, report.Err, report.Source)
	}
	o.Summary, o.Texts = "It compiles, and its calls fit their tools. Nothing was sent.", report.Warnings
	return o.view()
}

func (o *output) describe(report *render.Report) {
	if report.Err != nil {
		o.Outcome, o.Position = string(report.Err.Code), report.Err.Position
	}
	for _, block := range report.Content {
		if block.Native == nil {
			o.Texts = append(o.Texts, block.Text)
		}
	}
}

func (c *console) save(v visit) (view, error) {
	out := output{Outcome: store.RunOK, Resume: v.PostFormValue("resume")}
	schema, err := v.object("schema")
	if schema == nil {
		schema = jsontext.Value(anyObject)
	}
	tool := &store.Tool{
		Name: strings.TrimSpace(v.PostFormValue("name")), Description: v.PostFormValue("description"), InputSchema: schema,
		Language: v.PostFormValue("language"), Code: v.PostFormValue("source"),
	}
	if err = cmp.Or(err, v.checkUnmasked("source", "description", "schema")); err == nil {
		err = c.Save(v.Context(), v.user, tool)
	}
	if err != nil {
		return out.failed(v, err, tool.Code), nil
	}
	panel, err := v.savedPanel(tool.Name)
	out.Summary, out.Saved = "Saved as "+tool.Name+". It can be called at once.", &panel
	return out.view(), err
}

func (o output) view() view { return view{template: "output", Data: o} }

func (o output) failed(v visit, err error, source string) view {
	report := &render.Report{Err: script.Diagnose(err, script.InvalidArguments), Source: source}
	report.Hide(v.rt.Mask)
	o.Outcome, o.Position = string(report.Err.Code), report.Err.Position
	o.Texts = []string{render.Diagnostic(report.Err, report.Source, v.rt.Limits.OutputBytes)}
	return o.view()
}

// object reads a field that holds a JSON object, or nothing.
func (v visit) object(field string) (jsontext.Value, error) {
	text := jsontext.Value(strings.TrimSpace(v.PostFormValue(field)))
	if len(text) == 0 {
		return nil, nil
	}
	if text.Kind() != '{' {
		return nil, script.Errorf(script.InvalidArguments, "%s must be a JSON object", field)
	}
	if err := json.Unmarshal(text, new(jsontext.Value)); err != nil {
		return nil, script.Errorf(script.InvalidArguments, "%s is not valid JSON: %v", field, err)
	}
	return text, nil
}

// checkUnmasked keeps a mark from being sent or saved in place of the text that it stands for.
func (v visit) checkUnmasked(fields ...string) error {
	for _, field := range fields {
		if mark := markIn(v.PostFormValue(field)); mark != "" && v.PostForm.Has("masked") {
			return script.Errorf(script.InvalidArguments, "%s has %q in place of its real text", field, mark).WithHint("Put the value back, or remove the mark.")
		}
	}
	return nil
}
