package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"codemode/store"
)

// Traces sends a span for each run and call. They are made from the history's entry, so they cost a run nothing
// while it goes on, and hold no arguments or results.
type Traces struct{ provider *sdktrace.TracerProvider }

// NewTraces follows the standard OTLP variables. Where they name no endpoint, both results are nil.
func NewTraces(ctx context.Context, version string) (*Traces, error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	if setting("ENDPOINT") == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return nil, nil
	}
	if protocol := setting("PROTOCOL"); protocol == "grpc" {
		return nil, fmt.Errorf("the OTLP protocol %s is not supported; use http/protobuf", protocol)
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "codemode"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	return &Traces{sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))}, nil
}

// Add queues the spans of a finished run, under the span in ctx if there is one.
func (t *Traces) Add(ctx context.Context, run *store.Run) {
	tracer := t.provider.Tracer("codemode")
	ctx, span := tracer.Start(ctx, "run "+run.Kind, trace.WithTimestamp(run.Started), trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(
		attribute.String("codemode.run.id", run.ID), attribute.String("codemode.run.outcome", run.Outcome), attribute.String("user.name", run.Owner)))
	for _, call := range run.Detail.Calls {
		began := run.Started.Add(call.Began.Duration())
		_, child := tracer.Start(ctx, "tools/call "+call.Server+"."+call.Tool, trace.WithTimestamp(began), trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(
			attribute.String("codemode.server", call.Server), attribute.String("gen_ai.tool.name", call.Tool),
			attribute.String("codemode.call.decision", call.Decision), attribute.Bool("codemode.call.write", call.Write), attribute.Int("codemode.call.bytes", call.Bytes)))
		if call.Outcome == store.Failed || call.Outcome == store.Unknown {
			child.SetStatus(codes.Error, string(call.Outcome))
		}
		child.End(trace.WithTimestamp(began.Add(call.Took.Duration())))
	}
	if run.Outcome != store.RunOK {
		span.SetStatus(codes.Error, run.Outcome)
	}
	span.End(trace.WithTimestamp(run.Started.Add(run.Took.Duration())))
}

// Close sends what is queued, if that can be done promptly.
func (t *Traces) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return t.provider.Shutdown(ctx)
}
