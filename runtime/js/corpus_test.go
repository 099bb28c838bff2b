package js

import (
	"bytes"
	"encoding/json/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"codemode/runtime/script"
)

func TestCorpus(t *testing.T) {
	corpus, err := os.ReadFile("../../../shared/data/scripts/typescript.jsonl")
	if err != nil {
		t.Skip("the corpus of scripts is absent:", err)
	}
	for line := range bytes.Lines(corpus) {
		var c struct {
			Name string `json:"name"`
			Code string `json:"code"`
			Want any    `json:"want"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				result, err := Executor{}.Execute(t.Context(), script.Request{Source: c.Code}, &fakeHost{})
				var got any
				if err != nil || json.Unmarshal(result.Value, &got) != nil || !reflect.DeepEqual(got, c.Want) {
					t.Errorf("got %s, %v; want %v", result.Value, err, c.Want)
				}
			})
		})
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"", "return await mock.echo({a: 9007199254740993})", "```ts\nexport default () => 2 ** 3\n```", "#!x\n1; undefined",
		`import {a as b} from "mock"; b()`, "export {a as default}", "}); (function () {", "'😀';\r\n\u2028(", "```", "})\nexport",
		"for (const [a] of [...b?.c]) try {} catch (e) { throw e }", "/a/d", "import", "\xff export default",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if len(source) > 200 {
			t.Skip("esbuild takes exponential time on some longer sources")
		}
		var positions []script.Position
		if p, err := compile(request(source)); err != nil {
			positions = append(positions, script.Diagnose(err, script.Syntax).Position)
		} else {
			for _, site := range p.sites {
				positions = append(positions, site.Position)
			}
		}
		lines := strings.Split(source, "\n")
		for _, at := range positions {
			if at != (script.Position{}) && (at.Line < 1 || at.Line > len(lines) || at.Column < 1 || at.Column > utf8.RuneCountInString(lines[at.Line-1])+1) {
				t.Errorf("%s is outside %q", at, source)
			}
		}
	})
}
