package schema

import (
	"encoding/json/jsontext"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

const issues = `{"type":"object","required":["repo"],"properties":{
	"repo":{"type":"string","pattern":"^(?!\\.)"}, "limit":{"type":"integer","maximum":100}, "state":{"enum":["open","closed"]},
	"since":{"type":"string","format":"date-time"}, "owner":{"type":"string","nullable":true}, "sort":{"enum":["a"],"default":null},
	"page":{"anyOf":[{"type":"integer"},{"type":"null"}]},
	"labels":{"type":"array","items":{"$ref":"#/$defs/label"}}},
	"$defs":{"label":{"type":"object","properties":{"name":{"type":"string"}}}}, "$schema":"http://json-schema.org/draft-07/schema#"}`

func (f Findings) String() string {
	return strings.Join(f.Faults, "; ") + strings.Join(append([]string{""}, f.Undeclared...), "?")
}

func TestCheck(t *testing.T) {
	for args, want := range map[string]string{
		`{"repo":"r","since":"yesterday","owner":null,"sort":null,"limit":1.0}`: "",
		`{}`:                                    "repo is required",
		`[1]`:                                   "a tool takes one object of named arguments, not [1]",
		`{"repo":1}`:                            "repo must be string, not number",
		`{"repo":".r"}`:                         `repo must match /^(?!\.)/, and ".r" does not`,
		`{"repo":"r","state":"opened"}`:         `state must be one of "open", "closed", not "opened"`,
		`{"repo":"r","limit":101}`:              "limit must be at most 100, not 101",
		`{"repo":"r","page":"2"}`:               "page must be integer or null, not string",
		`{"repo":"r","limti":1}`:                "limti is not an argument; did you mean limit?",
		`{"repo":"r","limit":1,"limits":2}`:     "?limits",
		`{"repo":"r","labels":[{"naame":"a"}]}`: "labels[0].naame is not an argument; did you mean name?",
	} {
		if got := For([]byte(issues)).Check([]byte(args)).String(); got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestCheckPartial(t *testing.T) {
	for _, c := range []struct {
		literal, computed string
		open              bool
		want              string
	}{
		{`{"limit":1}`, "repo", false, ""},
		{`{"limit":1}`, "", true, ""},
		{`{"limit":"1"}`, "repo", false, "limit must be integer, not string"},
		{`{"repo":"r"}`, "limti", false, "limti is not an argument; did you mean limit?"},
		{`{}`, "limit", false, "repo is required"},
	} {
		if got := For([]byte(issues)).CheckPartial([]byte(c.literal), strings.Fields(c.computed), c.open).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestHostileSchemaDisablesValidation(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(secret, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	doubling := `"d0":{}`
	for i := range 60 {
		doubling += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i+1, i)
	}
	for name, text := range map[string]string{
		"a file":       fmt.Sprintf(`{"$ref":%q}`, "file://"+filepath.ToSlash(secret)),
		"deep":         strings.Repeat(`{"not":`, 9001) + "{}" + strings.Repeat("}", 9001),
		"exponential":  `{"properties":{"a":{"$ref":"#/$defs/d60"}},"$defs":{` + doubling + "}}",
		"backtracking": `{"properties":{"a":{"not":{"pattern":"^(a|aa)+\\1$(?<=b)"}}}}`,
		"sloppy":       `{"type":"dict"}`,
	} {
		if faults := For([]byte(text)).Check(fmt.Appendf(nil, `{"a":"%s!"}`, strings.Repeat("a", 80))).Faults; len(faults) > 0 {
			t.Errorf("%s: %v", name, faults)
		}
	}
}

// outside reads the JSON files of a data set that is kept beside the project.
func outside(t *testing.T, pattern string) map[string]gjson.Result {
	paths, _ := filepath.Glob(filepath.Join("../../../shared/data", pattern))
	if len(paths) == 0 {
		t.Skip("the outside data is not here:", pattern)
	}
	files := map[string]gjson.Result{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = gjson.ParseBytes(text)
	}
	return files
}

func TestSuiteValuesAreNotRefused(t *testing.T) {
	var valid, invalid, caught int
	for path, file := range outside(t, "json-schema-suite/*/*.json") {
		for _, group := range file.Array() {
			text := group.Get("schema").Raw
			if strings.Contains(path, "draft7") && len(text) > len("false") && !strings.Contains(text, "$schema") {
				text = `{"$schema":"http://json-schema.org/draft-07/schema#",` + text[1:]
			}
			v := For(jsontext.Value(text))
			for _, test := range group.Get("tests").Array() {
				// Arguments are always an object, so the value goes in below that check.
				wrapped, err := decodeObject([]byte(`{"v":` + test.Get("data").Raw + "}"))
				if err != nil || v.root == nil {
					continue
				}
				var f Findings
				f.apply(v.root, wrapped["v"], nil)
				if !test.Get("valid").Bool() {
					invalid, caught = invalid+1, caught+min(1, len(f.Faults))
				} else if valid++; len(f.Faults) > 0 {
					t.Errorf("%s: %s: %s: %v", path, group.Get("description"), test.Get("description"), f.Faults)
				}
			}
		}
	}
	t.Logf("%d valid values accepted; %d of %d invalid ones refused", valid, caught, invalid)
	if valid < 1000 || caught < invalid*95/100 {
		t.Error("too few")
	}
}

// Each real tool's own defaults, examples and enum members must pass.
func TestRealToolsAcceptTheirOwnValues(t *testing.T) {
	var tools, compiled, values int
	for path, file := range outside(t, "catalogs/*.json") {
		for _, tool := range file.Get("tools").Array() {
			v := For(jsontext.Value(tool.Get("inputSchema").Raw))
			if tools++; v.Err() == nil {
				compiled++
			}
			var names []string
			for name := range tool.Get("inputSchema.properties").ForEach {
				names = append(names, name.Str)
			}
			for name, property := range tool.Get("inputSchema.properties").ForEach {
				samples := append(property.Get("enum").Array(), property.Get("examples").Array()...)
				if fallback := property.Get("default"); fallback.Exists() {
					samples = append(samples, fallback)
				}
				for _, sample := range samples {
					values++
					if f := v.CheckPartial(fmt.Appendf(nil, "{%s:%s}", rawjson.Quote(name.Str), sample.Raw), names, false); len(f.Faults) > 0 {
						t.Errorf("%s: %s: %v", filepath.Base(path), tool.Get("name"), f.Faults)
					}
				}
			}
		}
	}
	t.Logf("%d of %d schemas compile; %d values accepted", compiled, tools, values)
	if compiled < tools*99/100 {
		t.Error("too few compile")
	}
}

func TestAKeyWithADefaultMayBeLeftOut(t *testing.T) {
	v := For([]byte(`{"required":["scale","url"],"properties":{"scale":{"default":"css"},"url":{}},
		"if":{"required":["mode"],"properties":{"mode":{"default":1}}},"then":{"required":["to"]}}`))
	if got := v.Check([]byte(`{}`)).String(); got != "url is required" {
		t.Errorf("got %s", got)
	}
}

func TestAValueTooCostlyToValidateIsSent(t *testing.T) {
	const kind = `{"properties":{"type":{"const":%d},"children":{"items":{"$ref":"#"}}}}`
	v := For(fmt.Appendf(nil, `{"oneOf":[`+strings.Repeat(kind+",", 3)+kind+`]}`, 1, 2, 3, 4))
	for depth, refused := range map[int]bool{2: true, 40: false} {
		tree := strings.Repeat(`{"type":1,"children":[`, depth) + `{"type":0}` + strings.Repeat("]}", depth)
		if got := v.Check([]byte(tree)); len(got.Faults) > 0 != refused {
			t.Errorf("at depth %d: got %s", depth, got)
		}
	}
}
