package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
)

const (
	runsShown     = 50
	requestsShown = 10
	callsShown    = 500
)

type runsPage struct {
	Requests     []request
	MoreRequests int
	Filter       store.RunFilter
	Filtered     bool
	Outcomes     []string
	Runs         []store.Run
	// Older is the address of the next page, if there is one.
	Older string
}

// A request is the calls for which one run waits.
type request struct {
	Run   string
	Calls []string
}

func (c *console) runs(v visit) (view, error) {
	filter := store.RunFilter{Outcome: v.FormValue("outcome"), Kind: v.FormValue("kind"), Text: v.FormValue("q"), WithWrites: v.Form.Has("writes")}
	if micros, err := strconv.ParseInt(v.FormValue("before"), 10, 64); err == nil {
		filter.Before = time.UnixMicro(micros)
	}
	page := runsPage{Filter: filter, Filtered: filter != store.RunFilter{}, Outcomes: []string{store.RunOK, store.RunFailed, "approval_required", store.RunRunning}}
	if filter.Outcome != "" && !slices.Contains(page.Outcomes, filter.Outcome) {
		page.Outcomes = append(page.Outcomes, filter.Outcome)
	}
	waiting, err := v.rt.Account.Awaiting(v.Context())
	if err != nil {
		return view{}, err
	}
	if page.Requests = c.requests(waiting); len(page.Requests) > requestsShown {
		page.Requests, page.MoreRequests = page.Requests[:requestsShown], len(page.Requests)-requestsShown
	}
	filter.Limit = runsShown + 1
	if page.Runs, err = v.rt.Account.Runs(v.Context(), filter); len(page.Runs) > runsShown {
		page.Runs = page.Runs[:runsShown]
		v.Form.Set("before", strconv.FormatInt(page.Runs[runsShown-1].Started.UnixMicro(), 10))
		page.Older = "/?" + v.Form.Encode()
	}
	return view{template: "runs", Title: "Runs", Section: "Runs", Data: page}, err
}

// requests groups waiting calls by their run, the latest run first.
func (c *console) requests(waiting []store.Approval) (requests []request) {
	place := map[string]int{}
	for _, call := range waiting {
		if _, seen := place[call.Run]; !seen {
			place[call.Run] = len(requests)
			requests = append(requests, request{Run: call.Run})
		}
		r := &requests[place[call.Run]]
		r.Calls = append(r.Calls, render.Calls([]store.Approval{call}, c.Mask))
	}
	slices.Reverse(requests)
	return requests
}

// awaiting returns the calls for which one of the user's runs waits.
func (v visit) awaiting(run string) ([]store.Approval, error) {
	waiting, err := v.rt.Account.Awaiting(v.Context())
	return slices.DeleteFunc(waiting, func(call store.Approval) bool { return call.Run != run }), err
}

func (c *console) decide(v visit) (view, error) {
	decision := store.ApprovalState(v.PostFormValue("decision"))
	if !slices.Contains([]store.ApprovalState{store.Granted, store.GrantedAll, store.Refused}, decision) {
		return view{}, refusal{http.StatusBadRequest, errors.New("the decision must be granted, granted-all or refused")}
	}
	id := v.PathValue("id")
	calls, err := v.awaiting(id)
	if err != nil {
		return view{}, err
	}
	if len(calls) == 0 {
		return view{}, refusal{http.StatusConflict, errors.New("no run of yours with this id is waiting; it may have been decided or resumed meanwhile")}
	}
	return view{redirect: "/runs/" + id + "?" + url.Values{"decided": {string(decision)}}.Encode()}, c.Decide(v.Context(), calls, decision)
}

type runPage struct {
	*store.Run
	Requests  []request
	Decided   string
	Resumable bool
	Lines     []line
	Bars      []bar
	MoreCalls int
}

type line struct {
	Text   string
	Failed bool
}

// A bar is a call in the waterfall.
type bar struct {
	store.RunCall
	Status, X, Width string
}

func (c *console) run(v visit) (view, error) {
	run, err := v.rt.Account.Run(v.Context(), v.PathValue("id"))
	if err != nil {
		return view{}, err
	}
	waiting, err := v.awaiting(run.ID)
	page := runPage{Run: run, Requests: c.requests(waiting), Decided: v.FormValue("decided"), Resumable: resumable(run)}
	for text := range strings.Lines(c.Mask.Text(run.Detail.Source)) {
		page.Lines = append(page.Lines, line{strings.TrimRight(text, "\r\n"), len(page.Lines)+1 == run.Detail.Line})
	}
	for _, call := range run.Detail.Calls {
		status := cmp.Or(string(call.Outcome), call.Decision)
		if call.Decision == string(gate.Replayed) {
			status = call.Decision
		}
		// Past the first few hundred, only the writes and the failures are of interest.
		if len(page.Bars) >= callsShown && (tone(status) != "bad" && !call.Write || len(page.Bars) >= 2*callsShown) {
			page.MoreCalls++
			continue
		}
		least := run.Took / 200
		page.Bars = append(page.Bars, bar{call, status, percent(min(max(call.Began, 0), run.Took-least), run.Took), percent(max(call.Took, least), run.Took)})
	}
	return view{template: "run", Title: "Run " + run.ID, Section: "Runs", Data: page}, err
}

// resumable reports whether a run failed with something that running it afresh would repeat or lose: a write, or an approval.
func resumable(run *store.Run) bool {
	failed := run.Outcome != store.RunOK && run.Outcome != store.RunRunning && !run.DryRun
	return failed && (run.Writes > 0 || run.Chain != run.ID || run.Outcome == string(script.ApprovalRequired))
}
