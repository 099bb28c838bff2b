package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"codemode/proxy/demo"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page of the console in this folder")

// A tab is headless Chromium, signed in to the console. An exception or a breach of the content policy fails its test.
type tab struct {
	t      *testing.T
	ctx    context.Context
	origin string
}

func newTab(t *testing.T) *tab {
	program, err := exec.LookPath("chromium")
	if testing.Short() || err != nil {
		t.Skip("this needs chromium on the PATH, and no -short")
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(program), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, name := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the browser says: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		cancel()
		<-heard
	})
	b := &tab{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b *tab) enter(f *fixture, args ...string) {
	link := <-f.ui(args...)
	b.origin = originOf(link)
	b.do(chromedp.Navigate(link))
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) open(path string) { b.do(chromedp.Navigate(b.origin + path)) }

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks what leads to another page, and waits for that.
func (b *tab) follow(selector string) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
		b.t.Fatal(err)
	}
}

// fill types over what a field holds.
func (b *tab) fill(name, text string) {
	b.t.Helper()
	script := fmt.Sprintf(`{ const field = document.querySelector("[name=%s]"); field.focus(); field.select() } document.execCommand("insertText", false, %s)`, name, encode(text))
	if typed, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)); !typed {
		b.t.Fatalf("could not type into %s: %v", name, err)
	}
}

func (b *tab) pressRun() {
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// sees waits until the text of what a selector picks matches a pattern.
func (b *tab) sees(selector, pattern string) {
	b.t.Helper()
	script := fmt.Sprintf(`Array.from(document.querySelectorAll(%s), e => e.textContent).join("\n")`, encode(selector))
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
		if err == nil && regexp.MustCompile(pattern).MatchString(text) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s does not match %q (%v):\n%s", selector, pattern, err, text)
		}
	}
}

func (b *tab) picture(name string) {
	if *screenshots == "" {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}})
		var image []byte
		if err == nil {
			image, err = chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, name+"-"+theme+".png"), image, 0o600)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
}

func TestBrowserApprovesAndResumes(t *testing.T) {
	b, f := newTab(t), newFixture(t, policy("mock.post", "ask"))
	c := f.serve()
	c.ts("await mock.counter();\nreturn await mock.post({key: 'a'});").fails("approval_required")
	b.enter(f)
	b.sees(".request pre", `^mock.post\({"key":"a"}\)$`)
	b.follow("[value=granted]")
	b.sees("#decided", "Approved")
	f.wantPosts()
	b.follow("#open")
	b.click("#resume")
	b.sees("#output", `"nth": 1`)
	f.wantPosts("a")

	b.fill("source", "await mock.post({key: 'b'}); await mock.post({key: 'c'}); return 'both'")
	b.pressRun()
	b.click("#output [value=granted-all]")
	b.sees("#decided", "Approved")
	b.pressRun()
	b.sees("#output pre", "^both")
	f.wantPosts("a", "b", "c")

	id := c.call("call_tool", object{"server": "mock", "tool": "post", "args": object{"key": "d"}}).fails("approval_required").meta("id")
	b.open("/runs/" + id)
	b.follow("[value=granted-all]")
	b.follow("#open")
	b.click("#resume")
	b.sees("#output .badge", "^ok$")
	f.wantPosts("a", "b", "c", "d")
}

func TestBrowserKeepsMarkupAsText(t *testing.T) {
	const markup = `</textarea></pre><img class=planted src=x><script class=planted>throw 1</script>`
	b, f := newTab(t), newFixture(t, nil)
	quoted := regexp.QuoteMeta(markup)
	b.enter(f)
	b.open("/editor")
	b.fill("source", fmt.Sprintf("const text = %q;\nconsole.log(text);\nreturn mock.echo({message: text})", markup))
	b.pressRun()
	b.sees("#output", `"message": "`+quoted)
	b.click("#saving summary")
	b.fill("name", "marked")
	b.fill("description", markup)
	b.click("#save")
	b.sees("#saved", quoted)
	b.sees(".planted", "^$")
	run := "/runs/" + f.runs()[0].ID
	for _, place := range [][2]string{{"/", "#runs"}, {run, "#reply"}, {run, "#logs"}, {run, ".code"}, {"/editor?tool=marked", ".code"}, {"/servers?name=saved", ".tool"}} {
		b.open(place[0])
		b.sees(place[1], quoted)
		b.sees("main:has(.planted)", "^$")
	}
}

func TestBrowserEditor(t *testing.T) {
	b, f := newTab(t), newFixture(t, nil)
	b.enter(f)
	b.open("/editor")
	b.fill("source", "const a = 1;\nawait mock.ecko({});")
	b.click("[value=check]")
	b.sees("#output", "unknown_tool")
	b.sees(".code li:nth-child(2).failed", "ecko")

	b.fill("source", "await mock.post({key: params.key});\nnull.x")
	b.fill("params", `{"key": "a"}`)
	b.click("[value=dry-run]")
	b.sees("#output", "dry run")
	f.wantPosts()
	b.click("#run")
	b.sees("#output", "Writes already made")
	b.click("#locate")
	b.picture("resuming")
	b.fill("source", "await mock.post({key: params.key});\nreturn 'mended'")
	b.pressRun()
	b.sees("#output pre", "^mended")
	f.wantPosts("a")

	b.fill("source", "await mock.slow({ms: 60000})")
	b.pressRun()
	b.click("#stop")
	b.sees("#output", "Stopped")

	b.click("#saving summary")
	b.fill("name", "greet")
	for i, source := range []string{"// first\nreturn 'hello'", "return 'goodbye'"} {
		b.fill("source", source)
		b.click("#save")
		b.sees("#versions", fmt.Sprint("Version ", i+1))
	}
	b.picture("saving")
	b.follow("#versions [value='1']")
	b.sees("#versions", "Version 3")
	f.serve().call("show_saved_tool", object{"name": "greet"}).says(`"// first\\nreturn 'hello'"`)

	b.do(chromedp.SetValue(chromedp.CSS("[name=language]"), "starlark"))
	b.fill("source", "len([x for x in range(7)])")
	b.pressRun()
	b.sees("#output pre", "^7$")
}

func TestBrowserSignsIn(t *testing.T) {
	b := newTab(t)
	b.origin = newFixture(t, team(object{"mcpServers": object{"broken": object{"command": "no-such-program", "groups": []string{"ops"}}}})).host().origin
	b.open("/servers?name=broken")
	b.picture("sign-in")
	b.fill("token", opsToken)
	b.follow(".door button")
	b.follow("#server button")
	b.sees("#server .notice", "no-such-program")
	b.picture("failing")
	b.follow("nav [href='/usage']")
	b.sees(".empty", "No runs")
	b.picture("empty")
	b.follow(".masthead button")
	b.sees("h1", "Sign in")
}

func TestBrowserTour(t *testing.T) {
	b, f := newTab(t), newFixture(t, policy("chat.post_message", "ask"))
	f.fillHistory(900, []string{"tracker.list_issues", "tracker.get_issue", "chat.read_messages", "chat.post_message", "tracker.add_comment", "chat.list_channels"})
	c := f.serve("--demo")
	c.save("triage", "starlark", demo.Starlark).ok()
	c.save("triage", "typescript", demo.TypeScript).ok()
	failed := c.ts("const {issues} = await tracker.listIssues({state: \"open\"});\nconsole.log(issues.length, \"open issues\");\n" +
		"const full = await Promise.all(issues.slice(0, 3).map(({number}) => tracker.getIssue({number})));\n" +
		"await tracker.createIssue({title: \"Weekly digest\"});\nreturn full.map(issue => issue.owner.name);").fails("script_error").meta("id")
	waiting := c.ts(demo.TypeScript).fails("approval_required").meta("id")
	c.stop()

	b.enter(f, "--demo")
	b.sees(".request", "chat.post_message")
	b.picture("runs")
	b.follow("[rel=next]")
	b.sees("#runs [href='/runs/"+failed+"']", "^$")
	b.fill("q", "{ISSUES}")
	b.follow(".filters button")
	b.sees("#runs a", `^const \{issues\}[^\n]*$`)
	b.follow("#runs a")
	b.sees(".code .failed", "^return full")
	b.sees("#waterfall tr:has(rect.write)", "create_issue")
	b.picture("run")
	b.open("/runs/" + waiting)
	b.picture("waiting")

	b.open("/editor?tool=triage")
	b.fill("q", "post a message")
	b.sees("#hits .tool:first-child", "post_message")
	b.click("#hits summary")
	b.sees("#hits pre", `postMessage\(`)
	b.click("[value=dry-run]")
	b.sees("#output", "openBugs")
	b.picture("editor")

	b.open("/servers?name=tracker")
	b.sees("[data-load$=get_issue]", "observed type")
	b.sees("[data-load$=list_issues]", "declared type")
	b.click("[data-load$=get_issue] summary")
	b.sees(".tool pre", `getIssue\(`)
	b.picture("servers")

	b.follow("nav [href='/usage']")
	b.sees("#total", "^903$")
	b.sees("#tools", "tracker.create_issue")
	b.picture("usage")
	b.follow("#failures [href$=approval_required]")
	b.sees("#runs .badge", "^approval_required$")
}
