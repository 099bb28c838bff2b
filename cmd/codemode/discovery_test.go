package main

import (
	"fmt"
	"strings"
	"testing"

	"codemode/proxy/proxytest"
)

func TestCachedCatalogueStartsNothing(t *testing.T) {
	f := newFixture(t, nil)
	f.command(0, "list")
	c := f.serve()
	c.call("get_spec", nil).ok().says("Mind the gap", `\[write\] The post tool`)
	c.call("find_tool", object{"tool_description": "say it again", "tool_keywords": []string{"echo"}}).ok().says(`^mock.echo\({message: string`)
	c.call("find_tool", nil).ok().says(`mock: \d+ tools, idle`)
	c.star(`search_tools("post_then_die", limit=1)[0].tool`).is("post_then_die")
	if starts := len(f.mock.Events("start")); starts != 1 {
		t.Errorf("the server started %d times", starts)
	}
}

func TestStaleCatalogueRefusesNothing(t *testing.T) {
	f := newFixture(t, nil)
	f.serve().ts("await mock.grow(); await mock.grown()").fails("unknown_tool")
	f.mock.Become(proxytest.Quirks{Tools: []byte(`[{"name":"echo","inputSchema":{"properties":{"message":{"type":"number"}}}},{"name":"fresh"}]`)})
	f.serve().ts("[await mock.echo({message: 1}), await mock.fresh()]").is(`[{"message":1},{}]`)
}

func TestCorruptStoreAndModelOnlyDegrade(t *testing.T) {
	f := newFixture(t, nil)
	f.write("codemode.db", strings.Repeat("not a database ", 100))
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		f.write("model/"+name, "rubbish")
	}
	f.serve().call("find_tool", object{"query": "echo"}).ok().says(`mock.echo\(`, "keywords alone")
}

func TestReturnTypesAreLearned(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.save("totals", "starlark", `{"sum": 1}`).ok()
	c.ts(`await mock.anything({id: 1, by: {"ada@example.com": 2}}); await mock.anything({id: 2, note: "private", by: {}}); await saved.totals()`).ok()
	c.stop()

	c = f.serve()
	c.call("get_spec", object{"tools": []string{"anything", "saved.totals"}}).ok().
		says("observed", `{id: number, by: Record<string, number>, note\?: string}`, "{sum: number}").omits("private|example.com")
	c.save("totals", "starlark", `[1]`).ok()
	c.call("find_tool", object{"query": "totals"}).ok().omits("sum")
}

func TestSpecKeepsToItsBudget(t *testing.T) {
	const limit = 4000
	var tools []object
	for i := range 300 {
		tools = append(tools, object{"name": fmt.Sprintf("tool_%d", i), "description": "Opens a door. " + strings.Repeat("More. ", 40) + "The end.",
			"inputSchema": object{"type": "object", "properties": object{"door": object{"type": "string"}}}})
	}
	big := proxytest.New(t, proxytest.Quirks{Tools: []byte(encode(tools))})
	c := newFixture(t, object{"limits": object{"outputBytes": limit}, "mcpServers": object{"big": entryOf(big, nil)}}).serve()
	for _, r := range []reply{
		c.call("get_spec", nil).says(`big \(300 tools\)`, "find_tool"),
		c.call("get_spec", object{"server": "big"}).says(`\n};\n// \d+ more, for get_spec`),
		c.call("get_spec", object{"server": "big", "tools": []string{"tool299"}}).says("The end"),
		c.call("find_tool", object{"query": "open a door", "limit": 100}),
	} {
		if size := len(r.ok().text()); size > limit {
			t.Errorf("%d bytes:\n%s", size, r.text())
		}
	}
}
