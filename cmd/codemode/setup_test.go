package main

import (
	"slices"
	"testing"

	"codemode/proxy/proxytest"
)

func TestConfigEditsApplyLive(t *testing.T) {
	f := newFixture(t, nil)
	c := f.serve()
	c.ts("mock.counter()").is(`{"nth":1}`)

	f.configure(object{
		"mcpServers": object{"extra": entryOf(proxytest.New(t, proxytest.Quirks{}), nil)},
		"policy":     []object{{"match": "*.post", "action": "deny"}},
		"tools":      []string{"run_script", "find_tool"},
		"limits":     object{"memoryMB": 64},
	})
	c.ts("[await mock.counter(), await extra.counter()]").is(`[{"nth":2},{"nth":1}]`)
	c.ts("const a = []; for (;;) a.push(new Uint8Array(1e7).fill(1))").fails("memory").says("64 MB")
	if names := c.toolNames(); !slices.Equal(names, []string{"find_tool", "run_script"}) {
		t.Errorf("listed %v", names)
	}

	for _, broken := range []string{"{\n\"mcpServers\" {", ""} {
		f.write("servers.json", broken)
		c.ts("extra.post({key: 'a'})").fails("denied").says("last good one")
		c.call("find_tool", nil).says("last good one", "extra: ")
	}
	f.configure(nil)
	c.ts("mock.counter()").is(`{"nth":3}`).omits("last good")
}

func TestUnknownBuiltinInTheConfig(t *testing.T) {
	_, stderr := newFixture(t, object{"tools": []string{"run_scrpit"}}).command(1, "serve")
	wantMatch(t, stderr, "Did you mean run_script")
}

func TestDoctor(t *testing.T) {
	stdout, _ := newFixture(t, policy("mock.psot", "deny")).command(0, "doctor")
	wantMatch(t, stdout, `ok +mock +\d+ tools, started in \d+ ms`, `sandbox +.*memory`, `keywords only`, `"mock.psot" matches no tool`)

	broken := proxytest.New(t, proxytest.Quirks{Crash: "bad licence"})
	stdout, _ = newFixture(t, object{"mcpServers": object{"broken": entryOf(broken, nil)}}).command(1, "doctor", "--json")
	wantMatch(t, stdout, `(?s)"broken",\s+"verdict": "fault".*bad licence`)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := new(cli).rootCommand().Commands(); len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if commands[0].Example == "" {
			t.Errorf("%s has none", commands[0].CommandPath())
		}
	}
}
