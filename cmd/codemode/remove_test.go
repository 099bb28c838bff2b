package main

import "testing"

func TestRemove(t *testing.T) {
	f := newUser(t)
	f.write("servers.json", "{\"mcpServers\": {\n// keep me\n\"github\": {\"command\": \"a\"}, \"notes\": {\"command\": \"${UNSET}\"}}}")
	stdout, _ := f.command(0, "__complete", "remove", "")
	wantMatch(t, stdout, "^github\nnotes\n")
	_, stderr := f.command(1, "remove", "githbu")
	wantMatch(t, stderr, "Did you mean github")
	f.command(0, "remove", "github")
	wantMatch(t, f.configText(), `^\{"mcpServers": \{\s+// keep me\s+"notes"`)
}
