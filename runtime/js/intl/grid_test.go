package intl_test

import (
	"encoding/json/v2"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	_ "time/tzdata"

	"codemode/runtime/js"
	"codemode/runtime/script"
)

var update = flag.Bool("update", false, "rewrite the golden file from what Node gives")

const (
	gridFile   = "../testdata/locale_grid.js"
	goldenFile = "../testdata/locale_grid.golden"
	gridSize   = 1800
)

func evaluate(t *testing.T, source, params string) []byte {
	t.Helper()
	result, err := js.Executor{}.Execute(t.Context(), script.Request{Source: source, Params: []byte(params)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result.Value
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestGridMatchesNodeOrIsRefused(t *testing.T) {
	source := read(t, gridFile)
	if *update {
		node := exec.CommandContext(t.Context(), "node", "-p", fmt.Sprintf(`((params) => {%s})({size: %d}).join("\n")`, source, gridSize))
		node.Env = append(os.Environ(), "TZ=UTC")
		golden, err := node.Output()
		if err == nil {
			err = os.WriteFile(goldenFile, golden, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	var lines []string
	if err := json.Unmarshal(evaluate(t, source, fmt.Sprintf(`{"size":%d,"labelled":true}`, gridSize)), &lines); err != nil {
		t.Fatal(err)
	}
	golden, equal := strings.Split(read(t, goldenFile), "\n"), 0
	for i, line := range lines {
		label, got, _ := strings.Cut(line, "\t")
		if got == golden[i] {
			equal++
		} else if !strings.HasPrefix(got, "refused") {
			t.Errorf("%s\n got %s\nwant %s", label, got, golden[i])
		}
	}
	if equal < gridSize*8/10 {
		t.Errorf("only %d of %d cases are answered", equal, gridSize)
	}
}

func TestDocumentedExamples(t *testing.T) {
	examples := 0
	for line := range strings.Lines(read(t, "../../../docs/intl.md")) {
		if code, want, ok := strings.Cut(strings.TrimSpace(line), "; // "); ok {
			examples++
			if got := evaluate(t, "try { return "+code+" } catch (error) { return error.name }", "{}"); string(got) != want {
				t.Errorf("%s = %s, want %s", code, got, want)
			}
		}
	}
	if examples == 0 {
		t.Error("found no examples")
	}
}
