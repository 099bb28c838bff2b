package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/typesgen/rawjson"
)

// An example is a fenced script. If its last line is a comment of JSON, that is its value.
var (
	examplePattern = regexp.MustCompile("(?ms)^```(ts|python)\n(.*?)^```")
	valuePattern   = regexp.MustCompile(`\n(?://|#) ([\[{"\d].*)\n$`)
)

func TestExamplesInTheDocsRun(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	c := newFixture(t, nil).serve("--demo")
	examples := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range examplePattern.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
			examples++
			run := map[string]func(string, ...object) reply{"ts": c.ts, "python": c.star}[example[1]]
			r := run(example[2])
			got := r.Content[0].(*mcp.TextContent).Text
			if want := valuePattern.FindStringSubmatch(example[2]); r.IsError || want != nil && string(rawjson.Compact([]byte(want[1]))) != got && want[1] != encode(got) {
				t.Errorf("%s:\n%s\ngave %s", page, example[2], r.text())
			}
		}
	}
	if examples == 0 {
		t.Error("no examples were found")
	}
}
