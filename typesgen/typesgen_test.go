package typesgen

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func readJSON[T any](t testing.TB, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func samples(t testing.TB) []Server { return readJSON[[]Server](t, "testdata/servers.json") }

func declareAll(servers []Server, d Detail) string {
	var out strings.Builder
	for _, s := range servers {
		out.WriteString(Declare(s, d))
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	servers := samples(t)
	var signatures strings.Builder
	for _, s := range servers {
		for _, tool := range s.Tools {
			fmt.Fprintln(&signatures, Signature(s, tool, 300))
		}
	}
	for _, size := range []int{200, 170, 140, 110, 90} {
		fmt.Fprintln(&signatures, Signature(servers[0], servers[0].Tools[0], size))
	}
	for name, got := range map[string]string{
		"full.d.ts": declareAll(servers, Full), "brief.d.ts": declareAll(servers, Brief), "bare.d.ts": declareAll(servers, Bare),
		"ambient.d.ts": Ambient(servers, "declare const params: any;"), "signatures.txt": signatures.String(),
	} {
		path := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestALongTypeIsWrittenOnce(t *testing.T) {
	person := `{"type":"object","properties":{"name":{"type":"string","description":"` + strings.Repeat("Whole. ", 30) + `"},"at":{"properties":{"x":{"type":"number"}}}}}`
	people := jsontext.Value(`{"properties":{"people":{"type":"array","items":` + person + `}}}`)
	got := Declare(Server{Name: "hr", Tools: []Tool{
		{Name: "add", Input: people}, {Name: "drop", Input: people}, {Name: "me", Input: jsontext.Value(person), Output: jsontext.Value(person)},
	}}, Full)
	for text, want := range map[string]int{"{people?: hr_PeopleItem[]}": 2, "Promise<hr_PeopleItem>": 1, "type hr_": 1, "name?: string": 2, "at?: {x?: number}": 2} {
		if strings.Count(got, text) != want {
			t.Errorf("want %q %d times in\n%s", text, want, got)
		}
	}
}

func TestCallee(t *testing.T) {
	for _, test := range []struct {
		server     Server
		tool, want string
	}{
		{Server{Name: "git-hub"}, "list_issues", "gitHub.listIssues"},
		{Server{Name: "git-hub", Peers: []string{"git_hub"}}, "x", `servers["git-hub"]["x"]`},
		{Server{Name: "s", Names: []string{"get-x", "get_x"}}, "get-x", `s["get-x"]`},
		{Server{Name: "s", Names: []string{"getX"}}, "get_x", "s.get_x"},
		{Server{Name: "3d print"}, "a.b", `servers["3d print"]["a.b"]`},
		{Server{Name: "search-tools"}, "x", `servers["search-tools"]["x"]`},
		{Server{Name: "s"}, "to_string", "s.to_string"},
		{Server{Name: "s"}, "2fa", `s["2fa"]`},
		{Server{Name: "class"}, "delete", `servers["class"]["delete"]`},
	} {
		if got := Callee(test.server, test.tool); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestOneLinersKeepToTheirSize(t *testing.T) {
	for _, s := range append(samples(t), hostile()) {
		for _, tool := range s.Tools {
			for _, size := range []int{0, 2, 3, 17, 60, 95, 400} {
				for _, got := range []string{Signature(s, tool, size), Type(tool.Input, size)} {
					if len(got) > size || !utf8.ValidString(got) || strings.ContainsAny(got, "\n\u2028") {
						t.Errorf("%s in %d bytes: %q", tool.Name, size, got)
					}
				}
			}
		}
	}
}

// hostile has schemas that are deep, or exponential when their references are followed or their unions multiplied.
func hostile() Server {
	chain := func(link string) jsontext.Value {
		var defs strings.Builder
		for i := range 200 {
			fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
		}
		return jsontext.Value(`{"properties":{"v":{"$ref":"#/$defs/d0"}},"$defs":{` + defs.String() + `"d200":{"type":"string"}}}`)
	}
	var factors []string
	for i := range 30 {
		factors = append(factors, fmt.Sprintf(`{"anyOf":[{"required":["a%d"]},{"required":["b%d"]}]}`, i, i))
	}
	return Server{Name: "hostile", Tools: []Tool{
		{Name: "deep", Input: jsontext.Value(strings.Repeat(`{"type":"object","properties":{"a":`, 10_000) + "{}" + strings.Repeat("}}", 10_000))},
		{Name: "fields", Input: chain(`{"type":"object","properties":{"a":NEXT,"b":NEXT}}`)},
		{Name: "unions", Input: chain(`{"anyOf":[NEXT,NEXT]}`)},
		{Name: "intersections", Input: chain(`{"allOf":[NEXT,NEXT]}`)},
		{Name: "product", Input: jsontext.Value(`{"allOf":[` + strings.Join(factors, ",") + `]}`)},
		{Name: "itself", Input: jsontext.Value(`{"$ref":"#"}`)},
		{Name: "torn", Input: jsontext.Value(`{"properties":{"a":{"enum":[1e999,0x,"` + "\xff" + `"]},"b":{"ty`)},
	}}
}

func TestHostileSchemasAreCutOff(t *testing.T) {
	got := Declare(hostile(), Full)
	if len(got) > 20_000 || !strings.Contains(got, "deep(args?: {a?: {a?: ") {
		t.Errorf("%d bytes:\n%.2000s", len(got), got)
	}
}
