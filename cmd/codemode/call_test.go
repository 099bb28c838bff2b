package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestOptionsAmongAToolsArguments(t *testing.T) {
	f := newFixture(t, object{"mock": object{"expose": true}})
	c := f.serve()
	c.save("job", "typescript", `await mock.post({key: "a"}); if (params.bad) throw new Error("x"); return Object.keys(params)`).ok()
	c.call("job", object{"dry_run": true}).is("[]").says("Dry run: 1 write")
	c.call("mock__post", object{"key": "b", "dry_run": true}).ok().says("Dry run")
	c.call("call_tool", object{"server": "mock", "tool": "post", "args": object{"key": "c"}, "dry_run": true}).ok().says("Dry run")
	c.ts(`await mock.post({key: "d", dryRun: true})`).fails("invalid_arguments").says("really")
	failed := c.call("job", object{"bad": true}).fails("script_error")
	c.call("job", object{"resume": failed.meta("id")[1:]}).fails("invalid_arguments").says("cannot resume")
	c.call("job", object{"dryRun": "true"}).ok().says("Dry run")
	c.call("job", resume(failed)).is("[]").says("replayed")
	f.wantPosts("a")

	c.call("mock__anything", object{"resume": "Ten years of Go"}).is(`{"resume":"Ten years of Go"}`)
	c.save("own", "typescript", `await mock.post({key: "e"}); params.dry_run`).ok()
	c.call("own", object{"dry_run": true}).is("true")
	f.wantPosts("a")
}

func TestAnObjectSentAsAString(t *testing.T) {
	f := newFixture(t, nil)
	f.write("tools/both.json", `{"language": "starlark", "code": "params", "input_schema": {"properties": {"o": {"type": "object"}, "s": {"type": "string"}}}}`)
	f.serve().call("both", object{"o": `{"a": 1}`, "s": `{"a": 1}`}).is(`{"o":{"a":1},"s":"{\"a\": 1}"}`)
}

func TestCallLosesNoPartOfAResult(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	verbatim := func(result object) object { return object{"result": encode(result)} }
	call := func(result object) reply {
		return c.call("call_tool", object{"server": "mock", "tool": "verbatim", "args": verbatim(result)}).ok()
	}
	long := object{"content": []object{{"type": "text", "text": strings.Repeat("line\n", 9000)}}, "structuredContent": object{"count": 9000}}
	c.ts(fmt.Sprintf("const r = stash.get(%q); [r.content[0].length, r.structured.count]", call(long).meta("stash"))).is("[45000,9000]")
	_, stderr := f.command(0, "call", "mock", "verbatim", encode(verbatim(long)))
	wantMatch(t, stderr, "a longer text")

	c.ts("await mock.verbatim(params)", object{"params": verbatim(object{"isError": true, "structuredContent": object{"why": "quota"}})}).fails("tool_error").says("quota")

	annotated := call(object{"content": []object{{"type": "text", "text": "hi", "annotations": object{"audience": []string{"user"}}}}})
	wantMatch(t, encode(annotated.is("hi").Content), `"audience":\["user"\]`)
}
