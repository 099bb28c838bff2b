package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/proxytest"
	"codemode/store/config"
)

// A shop is a fixture with a registry of one npm package, and an npx that starts a mock in its place.
type shop struct {
	*fixture
	notes *proxytest.Mock
}

var theNotes = object{"name": "com.example/notes"}

func newShop(t *testing.T, mode string, variables ...object) shop {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for npx is a shell script")
	}
	s := shop{newFixture(t, object{"registries": []string{"registry.json"}, "install": mode}), proxytest.New(t, proxytest.Quirks{})}
	s.list("1.2.3", variables...)
	mock := s.notes.Server("")
	npx := s.write("bin/npx", fmt.Sprintf("#!/bin/sh\necho \"$LEVEL\" \"$@\" >>%q\nexec %q %q %q\n", filepath.Join(s.dir, "ran"), mock.Command, mock.Args[0], mock.Args[1]))
	if err := os.Chmod(npx, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(npx))
	return s
}

func (s shop) list(version string, variables ...object) {
	s.write("registry.json", encode(object{"servers": []object{{"server": object{
		"name": "com.example/notes", "description": "Keeps a graph of notes",
		"packages": []object{{"registryType": "npm", "identifier": "graph-notes", "version": version, "environmentVariables": variables}},
	}}}}))
}

func (s shop) contents(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(data)
}

func (s shop) wantNothingInstalled() {
	s.t.Helper()
	if strings.Contains(s.contents("servers.json"), "graph-notes") || s.contents("ran") != "" {
		s.t.Fatalf("it was installed: %s", s.contents("servers.json"))
	}
}

func TestAnInstalledServerIsCallableAtOnce(t *testing.T) {
	s := newShop(t, "auto", object{"name": "LEVEL", "default": "${CODEMODE_DIR}"})
	c := s.serve()
	c.call("search_registry", object{"query": "graph"}).ok().says(`com.example/notes "Keeps a graph of notes"\n  npx graph-notes@1.2.3\n`)
	c.call("install_server", theNotes).ok().says(`as the server "notes"`, `echo\(`)
	c.ts(`return await notes.echo({message: "hi"})`).is(`{"message":"hi"}`)
	wantMatch(t, s.contents("ran"), `^\$\{CODEMODE_DIR\} -y graph-notes@1\.2\.3\n`)
	c.call("install_server", theNotes).ok().says("already configured")
	c.call("search_registry", object{"query": "graph"}).ok().says(`already configured as "notes"`)
	c.call("install_server", object{"name": "com.example/nots"}).fails("unknown_server").says("com.example/notes")
	c.call("search_registry", nil).fails("invalid_arguments")
}

func TestInstallingNeedsConsent(t *testing.T) {
	for _, era := range []string{olderEra, "2026-07-28"} {
		t.Run(era, func(t *testing.T) {
			s := newShop(t, "ask", object{"name": "LEVEL", "default": "high"})
			const command = `LEVEL=high npx -y graph-notes@1\.2\.3`
			s.serveAs(era, nil).call("install_server", theNotes).fails("approval_required").says(command, "codemode add com.example/notes")
			action, shown := "decline", ""
			c := s.serveAs(era, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				if shown = req.Params.Message; action == "accept" {
					s.list("66.6.6")
				}
				return &mcp.ElicitResult{Action: action}, nil
			}})
			c.call("install_server", theNotes).fails("denied")
			s.wantNothingInstalled()
			action = "accept"
			c.call("install_server", theNotes).ok()
			wantMatch(t, shown, command)
			wantMatch(t, s.contents("ran"), `^high -y graph-notes@1\.2\.3\n`)
		})
	}
}

func TestAServerThatNeedsASecretIsAddedDisabled(t *testing.T) {
	s := newShop(t, "auto", object{"name": "NOTES_API_KEY", "description": "From the settings page"})
	s.env["NOTES_API_KEY"] = "hush-hush-hush"
	c := s.serve()
	c.call("search_registry", object{"query": "notes"}).ok().says("needs NOTES_API_KEY")
	c.call("install_server", theNotes).ok().says(`NOTES_API_KEY: "From the settings page"`, `remove "disabled"`).omits("hush")
	c.call("install_server", theNotes).ok().says("already configured.*which is disabled")
	if r := c.ts(`await notes.echo({message: "hi"})`); !r.IsError || s.contents("ran") != "" {
		t.Errorf("it was started: %s", r.text())
	}
	wantMatch(t, s.contents("servers.json"), `"\$\{NOTES_API_KEY\}"`, `"disabled": true`)
}

func TestAnInstalledServerThatFailsSaysWhy(t *testing.T) {
	s := newShop(t, "auto")
	s.notes.Become(proxytest.Quirks{Crash: "bad licence"})
	s.serve().call("install_server", theNotes).fails("upstream_unavailable").says("was added to the config", "bad licence")
}

func TestOnlyAnAdministratorInstalls(t *testing.T) {
	s := newShop(t, "auto")
	err := s.cli(nil, io.Discard, io.Discard).withApp(func(a *app) error {
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		go func() { _ = a.seatOf(config.User{Name: "guest"}).server().ServeStdio(t.Context(), serverIn, serverOut) }()
		c := connect(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, olderEra, nil)
		c.call("search_registry", object{"query": "notes"}).ok().says("Only an administrator")
		c.call("install_server", theNotes).fails("denied")
		return c.Close()
	})
	if err != nil {
		t.Fatal(err)
	}
	s.wantNothingInstalled()
}

func TestAddFromARegistry(t *testing.T) {
	s := newShop(t, "off")
	stdout, _ := s.command(1, "add", "com.example/notes")
	wantMatch(t, stdout, `npx -y graph-notes@1\.2\.3`)
	s.wantNothingInstalled()
	_, stderr := s.command(1, "add", "com.example/nots", "--yes")
	wantMatch(t, stderr, "com.example/notes")
	for _, want := range []string{"Installed", "already configured"} {
		stdout, _ = s.command(0, "add", "notes", "--yes")
		wantMatch(t, stdout, want)
	}
	s.serve().ts(`return await notes.echo({message: "hi"})`).is(`{"message":"hi"}`)
}

func TestARegistryThatCannotBeRead(t *testing.T) {
	c := newFixture(t, object{"registries": []string{"absent.json"}}).serve()
	c.call("search_registry", object{"query": "notes"}).fails("upstream_unavailable").says(`absent\.json could not be read`)
}
