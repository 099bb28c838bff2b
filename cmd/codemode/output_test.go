package main

import (
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestCheckComesBeforeAnyCall(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts("await mock.post({key: 'a'});\nawait mock.echo({message: 'x', limti: 1})").fails("invalid_arguments").says("did you mean limit", "at 2:", "message: string")
	c.star("mock.post(key='a')\nmock.echo(message=1)").fails("invalid_arguments").says("message must be string")
	if sent := f.mock.Calls("post"); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
	c.ts("mock.echo(params)", object{"params": object{"message": "a", "colour": "red"}}).ok().says("does not declare colour")
}

func TestFailureReport(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.ts("console.log('step', 1);\nawait mock.post({key: 'k1'});\nconst r = await mock.anything({items: [{title: 'a'}]});\nreturn r.itmes.length").
		fails("script_error").says(`at 4:\d+: return r.itmes`, `items\?`, "Logs:\nstep 1", `1\. mock.post\({"key":"k1"}\)`, `mock.anything: {items: {title: string}\[\]}`, `resume: "\w+"`)
	c.ts("const r = await mock.anything({title: 'a'}); return {t: r.titel}").ok().says("did you mean title")
}

func TestEverythingFitsTheLimit(t *testing.T) {
	const limit = 2000
	c := newFixture(t, object{"limits": object{"outputBytes": limit}}).serve()
	for _, source := range []string{
		`"é".repeat(1e5)`,
		`Array.from({length: 1e4}, (_, id) => ({id, note: "é".repeat(99)}))`,
		`Object.fromEntries(Array.from({length: 1e4}, (_, i) => ["é".repeat(99) + i, [[i]]]))`,
		`for (let i = 0; i < 1e4; i++) console.log("é".repeat(i % 900)); return 1`,
		`for (let i = 0; i < 200; i++) { console.log(i); await mock.post({key: "é".repeat(999)}) } throw new Error("é".repeat(1e5))`,
	} {
		if text := c.ts(source).text(); len(text) > limit+50 || strings.ContainsRune(text, utf8.RuneError) {
			t.Errorf("%s gave %d bytes:\n%s", source, len(text), text)
		}
	}
}

func TestStash(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	r := c.call("call_tool", object{"server": "mock", "tool": "big", "args": object{"bytes": 100_000}}).ok().says("100000 characters")
	c.star("len(stash.get(params.key))", object{"params": object{"key": r.meta("stash")}}).is("100000")

	c.ts(`stash.set("id", 9007199254740993); return stash.get("id")`).is("9007199254740993")
	c.ts(`stash.set("id", 0); stash.set("lost", 1); null.x`).fails("script_error")
	c.stop()
	c = f.serve()
	c.star(`stash.get("id")`).is("9007199254740993")
	c.ts(`stash.get("lost")`).fails("script_error").says(`nothing under "lost"`)
	if info, err := os.Stat(filepath.Join(f.dir, "codemode.db")); err != nil || goruntime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the database is %v, %v", info, err)
	}
}

func TestMediaIsLifted(t *testing.T) {
	c := newFixture(t, nil).serve()
	r := c.ts(`const shot = {type: "image", mimeType: "image/png", data: "AAAA"};
		return {shots: [shot, {...shot, page: 3}], file: {type: "resource", resource: {uri: "a://b", text: "body"}}, fake: {type: "image", mimeType: "x"}}`).
		is(`{"shots":["[image 1: image/png]",{"block":"[image 2: image/png]","page":3}],"file":"[resource 3: a://b]","fake":{"type":"image","mimeType":"x"}}`)
	if got := fmt.Sprintf("%T %s", r.Content[1], r.Content[3].(*mcp.EmbeddedResource).Resource.Text); got != "*mcp.ImageContent body" {
		t.Errorf("got %s", got)
	}
}

func TestCSVInBothLanguages(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.ts(`csv.stringify(csv.parse("a;b\r\n1;x,y\r\n"))`).is("a,b\n1,\"x,y\"\n")
	c.star(`csv.parse("a:b\n1:2", delimiter=":")[0].b`).is("2")
	c.ts(`csv.parse([1])`).fails("invalid_arguments").says("csv.parse: text must be a string")
}
