package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"codemode/proxy"
	"codemode/runtime/render"
	"codemode/runtime/spec"
	"codemode/runtime/worker"
	"codemode/store"
)

// A finding is one line of the doctor's report.
type finding struct {
	Subject string  `json:"subject"`
	Name    string  `json:"name"`
	Verdict verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	// Tools and StartMS are set for a server that started.
	Tools   *int  `json:"tools,omitzero"`
	StartMS int64 `json:"startMs,omitzero"`
}

type verdict string

const (
	healthy verdict = "ok"
	noted   verdict = "note"
	faulty  verdict = "fault"
)

func judge(subject, name, fine string, err error) finding {
	if err != nil {
		return finding{Subject: subject, Name: name, Verdict: faulty, Detail: err.Error()}
	}
	return finding{Subject: subject, Name: name, Verdict: healthy, Detail: fine}
}

func (c *cli) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Start every server, and check the sandbox, search, store and policy",
		Example: "  codemode doctor",
		Args:    cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			progress, paint := c.statusLine(), c.painter()
			return c.withApp(func(a *app) error {
				findings := append(a.examineServers(ctx, progress), a.examineSelf(ctx)...)
				progress("")
				err := c.show(asJSON, findings, func() { c.printFindings(findings, paint) })
				for _, f := range findings {
					if f.Verdict == faulty {
						return errReported
					}
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) examineServers(ctx context.Context, progress func(string)) []finding {
	upstreams := a.edition.upstreams
	findings := make([]finding, len(upstreams))
	var done atomic.Int64
	var group errgroup.Group
	// Few at once, so that each start time is nearly the server's own.
	group.SetLimit(min(4, a.site.config.Pool.MaxServers))
	for i, upstream := range upstreams {
		group.Go(func() error {
			progress(fmt.Sprintf("Starting %s (%d of %d done)", upstream.Config.Name, done.Load(), len(upstreams)))
			defer done.Add(1)
			began := time.Now()
			tools, err := upstream.Catalog(ctx, proxy.Live)
			if findings[i] = judge("server", upstream.Config.Name, "", err); err == nil {
				f := &findings[i]
				f.Tools, f.StartMS = new(len(tools.Tools)), max(1, time.Since(began).Milliseconds())
				f.Detail = fmt.Sprintf("%s, started in %d ms", render.Count(*f.Tools, "tool"), f.StartMS)
			}
			return nil
		})
	}
	_ = group.Wait()
	for _, server := range a.site.config.Servers {
		if server.Disabled {
			findings = append(findings, finding{Subject: "server", Name: server.Name, Verdict: noted, Detail: "disabled"})
		}
	}
	if len(findings) == 0 {
		findings = append(findings, finding{Subject: "server", Name: "servers", Verdict: noted, Detail: "none is configured; run: codemode init"})
	}
	return findings
}

func (a *app) examineSelf(ctx context.Context) []finding {
	rt := a.runtime
	_, err := a.db.Runs(ctx, store.RunFilter{Limit: 1})
	findings := []finding{a.examineSandbox(ctx), examineSearch(rt.Spec.Finder), judge("store", "store", a.db.String(), err)}
	if problem := a.site.config.HTTP.Problem; problem != nil {
		findings = append(findings, finding{Subject: "http", Name: "http", Verdict: noted, Detail: problem.Error()})
	}
	if ignored := a.site.config.Ignored; len(ignored) > 0 {
		findings = append(findings, finding{Subject: "config", Name: "config", Verdict: noted, Detail: "these keys have no effect: " + strings.Join(ignored, ", ")})
	}
	for _, warning := range rt.Directory.IdleRules(ctx, rt.Policy) {
		findings = append(findings, finding{Subject: "policy", Name: "policy", Verdict: noted, Detail: warning})
	}
	tools, problems := rt.Saved.List()
	for _, problem := range problems {
		findings = append(findings, judge("saved", "saved", "", problem))
	}
	faults := rt.Review(ctx, tools)
	for _, tool := range tools {
		if fault := faults[tool]; fault != nil {
			findings = append(findings, finding{Subject: "saved", Name: "saved." + tool.Name, Verdict: faulty, Detail: render.Headline(fault)})
		}
	}
	return findings
}

func (a *app) examineSandbox(ctx context.Context) finding {
	layers, err := worker.Layers(ctx, a.runtime.Executor)
	return judge("sandbox", "sandbox", strings.Join(layers, ", "), err)
}

func examineSearch(finder *spec.Finder) finding {
	model, err := finder.Model()
	if model == nil && err == nil {
		return finding{Subject: "search", Name: "search", Verdict: noted, Detail: "keywords only; for better results run: codemode model pull"}
	}
	return judge("search", "search", "hybrid, with the model in "+finder.ModelDir, err)
}

func (c *cli) printFindings(findings []finding, paint func(colour, string) string) {
	colours := map[verdict]colour{healthy: green, noted: yellow, faulty: red}
	width := 0
	for _, f := range findings {
		width = max(width, len(f.Name))
	}
	for _, f := range findings {
		detail := strings.ReplaceAll(inert(f.Detail), "\n", "\n"+strings.Repeat(" ", len("fault  ")+width+len("  ")))
		fmt.Fprintf(c.stdout, "%s  %-*s  %s\n", paint(colours[f.Verdict], fmt.Sprintf("%-5s", f.Verdict)), width, inert(f.Name), detail)
	}
}
