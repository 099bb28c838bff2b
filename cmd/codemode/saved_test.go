package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"codemode/proxy/proxytest"
)

func TestSavedToolsCallEachOther(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	schema := object{"type": "object", "properties": object{"n": object{"type": "integer"}}, "required": []string{"n"}}
	c.call("save_tool", object{"name": "double_it", "description": "Doubles", "inputSchema": schema, "code": "params.n * 2"}).ok()
	c.save("quadruple", "typescript", "saved.doubleIt({n: await saved.doubleIt(params)})").ok()
	c.call("quadruple", object{"n": 2}).is("8")
	c.call("double_it", object{"n": "two"}).fails("invalid_arguments").says("n must be integer, not string")
	c.ts("(await Promise.all(Array.from({length: 20}, (_, n) => saved.quadruple({n})))).at(-1)").is("76")

	other := f.serve()
	other.star("saved.quadruple(n=3)").is("12")
	other.call("delete_saved_tool", object{"name": "quadruple"}).ok()
	if slices.Contains(c.toolNames(), "quadruple") {
		t.Error("a tool deleted by another process is still listed")
	}
	c.call("show_saved_tool", object{"name": "doubleit"}).fails("unknown_tool").says("double_it")
}

func TestSavingChecksTheTool(t *testing.T) {
	c := newFixture(t, nil).serve()
	for _, name := range []string{"../escape", "run_script", "a__b", ""} {
		c.save(name, "starlark", "1").fails("invalid_arguments")
	}
	c.save("a", "starlark", "const x = await mock.counter(); return x").fails("syntax").says(`"language": "typescript"`)
	c.save("a", "typescript", "await mock.countre()").fails("unknown_tool").says("counter")
	c.save("a", "cobol", "1").fails("invalid_arguments")
	c.call("save_tool", object{"name": "a", "description": "", "code": "1", "inputSchema": object{"required": 3}}).fails("invalid_arguments")
	c.call("list_saved_tools", nil).is(`{"tools":[]}`)
}

func TestNestedFailureShowsBothPlaces(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.save("inner", "starlark", "x = 1\nmock.fail()").ok()
	c.ts("\n\nawait saved.inner()").fails("tool_error").says(`at 2:\d+: mock.fail\(\) \(in saved.inner\)`, `at 3:\d+: await saved.inner`)
	c.save("forever", "typescript", "saved.forever()").ok()
	c.call("forever", nil).fails("limit").says("8 deep")
}

func TestToolFilesByHand(t *testing.T) {
	f := newFixture(t, nil)
	f.write("tools/bad.json", "{not json")
	f.write("tools/odd.json", "\ufeff"+`{"code": "7", "language": "starlark", // mine
		"inputSchema": {"oneOf": [{"properties": {"a": {"type": "array", "x-mcp-header": 1}}}]},}`)
	c := f.serve()
	c.call("odd", nil).is("7")
	c.call("list_saved_tools", nil).ok().says(`"odd"`, `bad\.json`)
	for tool, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if want := `{"properties":{"a":{"items":{},"type":"array"}},"type":"object"}`; tool.Name == "odd" && encode(tool.InputSchema) != want {
			t.Errorf("listed as %s", encode(tool.InputSchema))
		}
	}
}

func TestSavedToolGetsItsDefaults(t *testing.T) {
	c := newFixture(t, nil).serve()
	c.call("save_tool", object{"name": "paged", "description": "", "code": "params", "inputSchema": `{"properties": {
		"n": {"default": 2}, "given": {"default": 1}, "page": {"default": {}, "properties": {"size": {"default": 10}}}}}`}).ok()
	c.ts("saved.paged({given: 0})").is(`{"given":0,"n":2,"page":{"size":10}}`)
}

func TestASchemaThatCannotBeListedHarmsNothing(t *testing.T) {
	f := newFixture(t, nil)
	f.write("tools/odd.json", `{"language": "starlark", "code": "params.n", "inputSchema": {"type": "object", "properties": {"n": {"type": "number", "maximum": 1e999}}}}`)
	c := f.serve()
	wantMatch(t, fmt.Sprint(c.toolNames()), "odd")
	c.call("odd", object{"n": 1}).is("1")
	c.call("odd", object{"n": "one"}).fails("invalid_arguments")
}

func TestSlipsInSavingAreNamed(t *testing.T) {
	f := newFixture(t, object{"mock": object{"env": object{"API_KEY": "hunter2hunter2"}}})
	c := f.serve()
	withSchema := func(schema object) reply {
		return c.call("save_tool", object{"name": "a", "description": "d", "code": "1", "inputSchema": schema}).fails("invalid_arguments")
	}
	withSchema(object{"path": object{"type": "string"}}).says(`"path" belongs under "properties"`)
	withSchema(object{"properties": object{"path": object{"type": "str"}}}).says(`properties.path.type`).omits("mem:")
	c.save("key_of", "starlark", `len("hunter2hunter2")`).ok()
	c.save("key_of", "starlark", `len("[secret]")`).fails("invalid_arguments")
	c.save("keyOf", "starlark", `1`).ok().says("key_of is still there")
	f.write("tools/b.json", `{"lamguage": "starlark", "code": "1"}`)
	proxytest.Eventually(t, "the file is read", func() bool { return strings.Contains(c.call("list_saved_tools", nil).text(), "lamguage") })
}
