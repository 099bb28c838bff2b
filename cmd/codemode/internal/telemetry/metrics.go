// Package telemetry turns finished runs into Prometheus metrics and OpenTelemetry spans.
package telemetry

import (
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"codemode/runtime/gate"
	"codemode/store"
)

// Metrics counts what all users do. It is safe for concurrent use.
type Metrics struct {
	registry             *prometheus.Registry
	runs, calls          *prometheus.CounterVec
	runTime, callTime    *prometheus.HistogramVec
	fetched, shown, kept prometheus.Counter
}

// NewMetrics returns metrics at zero.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	in := promauto.With(registry)
	counted := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: "codemode", Name: name, Help: help}
	}
	timed := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Namespace: "codemode", Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.001, 4, 10)}
	}
	m := &Metrics{
		registry: registry,
		runs:     in.NewCounterVec(counted("runs_total", "Runs, by kind and outcome."), []string{"kind", "outcome"}),
		calls:    in.NewCounterVec(counted("calls_total", "Tool calls, by the gate's decision and their outcome."), []string{"server", "decision", "outcome"}),
		runTime:  in.NewHistogramVec(timed("run_duration_seconds", "How long runs took."), []string{"kind"}),
		callTime: in.NewHistogramVec(timed("call_duration_seconds", "How long the calls that were sent took."), []string{"server", "tool"}),
		fetched:  in.NewCounter(counted("fetched_bytes_total", "Bytes that tools returned.")),
		shown:    in.NewCounter(counted("shown_bytes_total", "Bytes that the model was given.")),
		kept:     in.NewCounter(counted("kept_bytes_total", "Bytes that tools returned and the model was spared.")),
	}
	m.runs.WithLabelValues("typescript", store.RunOK)
	return m
}

// Count adds a finished run.
func (m *Metrics) Count(run *store.Run) {
	m.runs.WithLabelValues(run.Kind, run.Outcome).Inc()
	m.runTime.WithLabelValues(run.Kind).Observe(run.Took.Duration().Seconds())
	m.fetched.Add(float64(run.Fetched))
	m.shown.Add(float64(run.Shown))
	m.kept.Add(float64(max(0, run.Fetched-run.Shown)))
	for _, call := range run.Detail.Calls {
		m.calls.WithLabelValues(call.Server, call.Decision, string(call.Outcome)).Inc()
		if gate.Decision(call.Decision).Sends() {
			m.callTime.WithLabelValues(call.Server, call.Tool).Observe(call.Took.Duration().Seconds())
		}
	}
}

// Handler serves the metrics to a user, without those of servers that are not in their directory.
func (m *Metrics) Handler(directory *gate.Directory) http.Handler {
	now := prometheus.NewRegistry()
	open := promauto.With(now).NewGaugeVec(prometheus.GaugeOpts{Name: "codemode_breaker_open", Help: "1 while a server's breaker is open."}, []string{"server"})
	for _, server := range directory.Servers() {
		if server.Upstream != nil {
			if gauge := open.WithLabelValues(server.Name); server.Upstream.BreakerOpen() {
				gauge.Set(1)
			}
		}
	}
	foreign := func(label *dto.LabelPair) bool {
		return label.GetName() == "server" && !slices.Contains(directory.Names(), label.GetValue())
	}
	return promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		families, err := prometheus.Gatherers{m.registry, now}.Gather()
		return slices.DeleteFunc(families, func(family *dto.MetricFamily) bool {
			family.Metric = slices.DeleteFunc(family.Metric, func(metric *dto.Metric) bool { return slices.ContainsFunc(metric.Label, foreign) })
			return len(family.Metric) == 0
		}), err
	}), promhttp.HandlerOpts{})
}
