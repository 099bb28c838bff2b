package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"codemode/store"
)

const toolsShown = 30

type usagePage struct {
	Days                string
	Runs, Failed, Calls int64
	Fetched, Shown      int64
	Kept                int64
	FailedShare         string
	KeptShare           string
	RunChart, ByteChart chart
	Failures            []failureRow
	Tools               []toolUse
	MoreTools           int
}

type failureRow struct {
	Code, Width string
	Runs        int64
}

type toolUse struct {
	store.ToolTotal
	CallsWidth, MeanWidth string
}

func (c *console) usage(v visit) (view, error) {
	const day = 24 * time.Hour
	page := usagePage{Days: v.FormValue("days")}
	period, offered := map[string]axis{
		"1":  {steps: 24, step: time.Hour, labelEvery: 4, layout: "15:04"},
		"7":  {steps: 28, step: 6 * time.Hour, labelEvery: 4, layout: "Mon 2"},
		"30": {steps: 30, step: day, labelEvery: 5, layout: "Jan 2"},
	}[cmp.Or(page.Days, "7")]
	if page.Days = cmp.Or(page.Days, "7"); !offered {
		return view{redirect: "/usage"}, nil
	}
	period.start = time.Now().UTC().Truncate(day).Add(day - time.Duration(period.steps)*period.step)
	usage, err := v.rt.Account.Usage(v.Context(), period.start)
	page.addRuns(period, usage.Runs)
	page.addTools(usage.Tools)
	return view{template: "usage", Title: "Usage", Section: "Usage", Data: page}, err
}

func (p *usagePage) addRuns(period axis, totals []store.RunTotal) {
	runs, bytes, failures := make([]stack, period.steps), make([]stack, period.steps), map[string]int64{}
	for _, total := range totals {
		i := min(int(total.Hour.Sub(period.start)/period.step), period.steps-1)
		if p.Runs += total.Runs; total.Outcome == store.RunOK {
			runs[i].lower += total.Runs
		} else {
			runs[i].upper += total.Runs
			p.Failed += total.Runs
			failures[total.Outcome] += total.Runs
		}
		p.Fetched, p.Shown = p.Fetched+total.Fetched, p.Shown+total.Shown
		bytes[i].lower += total.Shown
		bytes[i].upper += total.Fetched - total.Shown
	}
	p.Kept = max(p.Fetched-p.Shown, 0)
	p.FailedShare, p.KeptShare = share(p.Failed, p.Runs), share(p.Kept, p.Fetched)
	p.RunChart = period.chart("runs", runs, "ok", "failed", func(n int64) string { return strconv.FormatInt(n, 10) })
	p.ByteChart = period.chart("bytes", bytes, "read by the model", "kept from it", size)
	codes := slices.SortedFunc(maps.Keys(failures), func(a, b string) int { return cmp.Or(cmp.Compare(failures[b], failures[a]), cmp.Compare(a, b)) })
	for _, code := range codes {
		p.Failures = append(p.Failures, failureRow{code, percent(failures[code], failures[codes[0]]), failures[code]})
	}
}

func (p *usagePage) addTools(totals []store.ToolTotal) {
	for _, total := range totals {
		p.Calls += total.Calls
	}
	shown := totals[:min(len(totals), toolsShown)]
	p.MoreTools = len(totals) - len(shown)
	var longest store.Micros
	for _, total := range shown {
		longest = max(longest, total.Mean())
	}
	for _, total := range shown {
		p.Tools = append(p.Tools, toolUse{total, percent(total.Calls, shown[0].Calls), percent(total.Mean(), longest)})
	}
}
