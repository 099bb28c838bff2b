package js

import (
	"slices"
	"testing"
)

type loggingHost struct {
	fakeHost
	entries []string
}

func (h *loggingHost) Log(text string) { h.entries = append(h.entries, text) }

func TestConsoleTable(t *testing.T) {
	host := new(loggingHost)
	_, err := Executor{}.Execute(t.Context(), request(`console.table([{a: "x|y"}, 3]); console.table({k: {a: 1, b: [2]}}, ["b"]); console.table("text")`), host)
	want := []string{"(index) | a | Values\n0 | x\\|y | \n1 |  | 3", "(index) | b\nk | [2]", "text"}
	if err != nil || !slices.Equal(host.entries, want) {
		t.Errorf("got %q (%v), want %q", host.entries, err, want)
	}
}
