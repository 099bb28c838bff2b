package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"codemode/store"
)

// ui starts the console, and gives each link that it prints.
func (f *fixture) ui(args ...string) <-chan string {
	printed, stdout := io.Pipe()
	links, exited := make(chan string, 10), make(chan struct{})
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer close(exited)
		defer stdout.Close()
		f.cli(strings.NewReader(""), stdout, os.Stderr).main(ctx, append([]string{"ui"}, args...))
	}()
	go func() {
		defer close(links)
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			links <- regexp.MustCompile(`http://\S+`).FindString(lines.Text())
		}
	}()
	f.t.Cleanup(func() {
		stop()
		<-exited
	})
	return links
}

func originOf(link string) string { return strings.Split(link, "/enter")[0] }

// A visitor keeps cookies, and follows no redirect.
type visitor struct {
	t      testing.TB
	origin string
	client *http.Client
}

func newVisitor(t testing.TB, origin string) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t, origin, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

func (f *fixture) enter() *visitor {
	link := <-f.ui()
	v := newVisitor(f.t, originOf(link))
	wantMatch(f.t, v.get(strings.TrimPrefix(link, v.origin)), "^303")
	return v
}

func (r *replica) signIn(token string) *visitor {
	v := newVisitor(r.t, r.origin)
	wantMatch(r.t, v.post("/sign-in", "token", token), "^303")
	return v
}

// send gives the status, the headers and the body as one text.
func (v *visitor) send(method, path string, form url.Values, header http.Header) string {
	v.t.Helper()
	req, err := http.NewRequest(method, v.origin+path, strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	req.Header = header
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(req)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %v\n%s", response.StatusCode, response.Header, text)
}

func (v *visitor) get(path string) string { return v.send("GET", path, nil, http.Header{}) }

func (v *visitor) post(path string, fields ...string) string {
	form := url.Values{"language": {"typescript"}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return v.send("POST", path, form, http.Header{})
}

func wantNone(t testing.TB, text, pattern string) {
	t.Helper()
	if found := regexp.MustCompile(pattern).FindString(text); found != "" {
		t.Fatalf("%q should not be in:\n%s", found, text)
	}
}

func TestConsoleLinkWorksOnce(t *testing.T) {
	f := newFixture(t, nil)
	links := f.ui()
	link := <-links
	first, second := newVisitor(t, originOf(link)), newVisitor(t, originOf(link))
	path := strings.TrimPrefix(link, first.origin)
	for _, wrong := range []string{"/", "/enter", "/enter?key=wrong", "/usage", "/declaration"} {
		wantMatch(t, first.get(wrong), "^401")
	}
	wantMatch(t, first.get(path), "^303.*HttpOnly; SameSite=Lax")
	wantMatch(t, first.get("/"), "^200", "no-store", "default-src 'none'", "frame-ancestors 'none'", "No runs yet")
	wantMatch(t, second.get(path), "^401", "has been used")
	wantMatch(t, second.get("/enter?key="), "^401")
	wantNone(t, second.post("/link"), "key=")
	wantMatch(t, second.get(strings.TrimPrefix(<-links, first.origin)), "^303")
	first.post("/sign-out")
	wantMatch(t, first.get("/"), "^401")
	f.command(2, "ui", "--addr", "192.0.2.1:0")
	wantMatch(t, f.host("--no-auth").request("/", ""), "^401")
}

func TestConsoleRefusesOtherOrigins(t *testing.T) {
	f := newFixture(t, nil)
	v, form := f.enter(), url.Values{"action": {"run"}, "language": {"starlark"}, "source": {"mock.post(key='a')"}}
	for _, header := range []http.Header{{"Origin": {"http://elsewhere.example"}}, {"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}} {
		wantMatch(t, v.send("POST", "/editor/run", form, header), "^403")
	}
	wantMatch(t, v.get("/editor/run?"+form.Encode()), "^405")
	wantMatch(t, v.send("POST", "/editor/run", form, http.Header{"Origin": {v.origin}}), "^200")
	f.wantPosts("a")
}

func TestConsoleSessions(t *testing.T) {
	f := newFixture(t, team(nil))
	r := f.host()
	stranger := newVisitor(t, r.origin)
	wantMatch(t, stranger.get("/usage"), "^401", `name="next" value="/usage"`)
	wantMatch(t, stranger.post("/sign-in", "token", "wrong"), "^401", "not valid")
	wantMatch(t, stranger.post("/link"), "^404")
	wantMatch(t, stranger.post("/sign-in", "token", opsToken, "next", "//elsewhere.example"), `Location:\[/\]`)
	wantMatch(t, stranger.post("/sign-in", "token", opsToken, "next", "/usage"), `Location:\[/usage\]`)
	wantMatch(t, r.request("/", "", "Authorization: Bearer "+devToken), "^200")

	oldest, ops := r.signIn(devToken), r.signIn(opsToken)
	for range 16 {
		r.signIn(devToken)
	}
	wantMatch(t, oldest.get("/"), "^401")
	wantMatch(t, ops.get("/"), "^200")

	f.configure(object{"http": object{"publicUrl": "https://codemode.example", "tokens": []object{{"name": "dev", "token": devToken}}}})
	wantMatch(t, ops.get("/"), "^401")
	wantMatch(t, stranger.post("/sign-in", "token", devToken), "^303.*; Secure")
}

func TestConsoleKeepsUsersApart(t *testing.T) {
	f := newFixture(t, team(policy("mock.post", "ask")))
	r := f.host()
	ops, dev := r.signIn(opsToken), r.signIn(devToken)
	id := r.as(opsToken, olderEra).ts(`await mock.counter(); await mock.post({key: "private"})`).fails("approval_required").meta("id")
	wantMatch(t, ops.get("/"), "waiting for your approval", "private")
	for _, path := range []string{"/", "/usage", "/servers", "/search?q=post", "/declaration"} {
		page := dev.get(path)
		wantMatch(t, page, "^200")
		wantNone(t, page, `\bmock\b|private|`+id)
	}
	for _, path := range []string{"/runs/" + id, "/editor?run=" + id, "/servers?name=mock", "/declaration?server=mock&tool=post"} {
		wantMatch(t, dev.get(path), "^404")
	}
	wantMatch(t, dev.post("/runs/"+id+"/decision", "decision", "granted"), "^409")
	wantMatch(t, ops.post("/runs/"+id+"/decision", "decision", "used"), "^400")
	wantMatch(t, ops.post("/runs/"+id+"/decision", "decision", "refused"), "^303")
	wantMatch(t, ops.post("/editor/run", "action", "resume", "resume", id, "source", `await mock.post({key: "private"})`), ">denied<")
	f.wantPosts()

	wantMatch(t, ops.post("/editor/save", "name", "mine", "source", "1"), "Saved as mine")
	wantMatch(t, ops.post("/editor/save", "name", "run_script", "source", "1"), "own tools")
	wantMatch(t, dev.post("/editor/save", "name", "mine", "source", "2"), ">denied<")
	wantMatch(t, dev.post("/editor/rollback", "name", "mine", "version", "1"), "^403")
}

func TestConsoleResumesUnderAGrantForLaterCalls(t *testing.T) {
	const source = "mock.post(key='a')\nmock.post(key='b')"
	f := newFixture(t, policy("mock.post", "ask"))
	id, v := f.serve().star(source).fails("approval_required").meta("id"), f.enter()
	wantMatch(t, v.post("/runs/"+id+"/decision", "decision", "granted-all"), "^303")
	wantMatch(t, v.post("/editor/run", "action", "resume", "resume", id, "language", "starlark", "source", source), ">ok<")
	f.wantPosts("a", "b")
	wantNone(t, v.get("/"), "waiting for your approval")
}

func TestConsoleHidesSecrets(t *testing.T) {
	const secret = "hunter2<hunter2"
	settings := policy("mock.post", "ask")
	settings["mock"] = object{"env": object{"API_TOKEN": secret}}
	f := newFixture(t, settings)
	c, v := f.serve(), f.enter()
	source := fmt.Sprintf("console.log(%q); await mock.post({key: %[1]q})", secret)
	id := c.ts(source).fails("approval_required").meta("id")
	c.save("leaky", "typescript", source).ok()
	for _, page := range []string{
		v.get("/"), v.get("/runs/" + id), v.get("/editor?run=" + id), v.get("/editor?tool=leaky"),
		v.post("/editor/run", "action", "dry-run", "source", source), v.post("/editor/run", "action", "check", "source", source+" +"),
	} {
		wantMatch(t, page, `\[secret\]`)
		wantNone(t, page, "hunter2")
	}
	wantMatch(t, v.get("/editor?tool=leaky"), `name="masked"`)
	wantMatch(t, v.post("/editor/save", "name", "leaky", "masked", "", "source", `"[secret]"`), "in place of its real text")

	long := c.ts("1", object{"params": object{"text": strings.Repeat("x", 100_000)}}).ok().meta("id")
	c.stop()
	wantMatch(t, v.get("/editor?run="+long), `name="masked"`)
}

func TestConsoleExplainsBadInput(t *testing.T) {
	v := newFixture(t, nil).enter()
	for want, got := range map[string]string{
		"params is not valid JSON":     v.post("/editor/run", "action", "run", "params", "{a"),
		"params must be a JSON object": v.post("/editor/run", "action", "run", "params", "1"),
		"the language must be":         v.post("/editor/run", "action", "run", "language", "cobol"),
		"the action must be":           v.post("/editor/run", "action", "dry"),
		"no run to resume":             v.post("/editor/run", "action", "resume"),
		"cannot resume":                v.post("/editor/run", "action", "resume", "resume", "nothing"),
		"schema is not valid JSON":     v.post("/editor/save", "name", "a", "schema", "{"),
		"(?s)^404.*no such version":    v.get("/editor?tool=nothing"),
		"^400":                         v.get("/editor?tool=../servers"),
	} {
		wantMatch(t, got, want)
	}
}

// fillHistory makes up a week of runs.
func (f *fixture) fillHistory(runs int, tools []string) (anID string) {
	db, random := store.Home(f.dir).Database(), rand.New(rand.NewPCG(1, 2))
	defer db.Close()
	failures := []string{"script_error", "tool_error", "invalid_arguments", "timeout", "denied"}
	for i := range runs {
		anID = fmt.Sprint("run", i)
		age := time.Duration(float64(6*24*time.Hour) * (random.Float64() + random.Float64()*random.Float64()) / 2)
		run := &store.Run{ID: anID, Chain: anID, Started: time.Now().Add(-age), Kind: "typescript", Outcome: store.RunOK, Shown: 200 + random.IntN(3000), Detail: &store.RunDetail{}}
		if random.IntN(12) == 0 {
			run.Outcome = failures[random.IntN(1+random.IntN(len(failures)))]
		}
		for range 1 + random.IntN(4) {
			n := random.IntN(1 + random.IntN(len(tools)))
			server, tool, _ := strings.Cut(tools[n], ".")
			call := store.RunCall{Server: server, Tool: tool, Decision: "allowed", Outcome: store.Completed, Began: run.Took, Took: store.Micros(random.IntN(90_000 * (1 + n%3))), Bytes: random.IntN(20_000)}
			run.Title = fmt.Sprintf("const found = await %s({page: %d}); return found.length", tools[n], 1+n)
			run.Calls, run.Took, run.Fetched, run.Detail.Calls = run.Calls+1, run.Took+call.Took, run.Fetched+call.Bytes, append(run.Detail.Calls, call)
		}
		run.Detail.Source = run.Title
		if db.Record(run); i%1000 == 0 {
			// Reading waits for what has been recorded.
			if _, err := db.Run(f.t.Context(), anID); err != nil {
				f.t.Fatal(err)
			}
		}
	}
	return anID
}

// BenchmarkConsole has 100,000 runs of one user behind it, over 200 tools.
func BenchmarkConsole(b *testing.B) {
	f, tools := newFixture(b, nil), make([]string, 200)
	for i := range tools {
		tools[i] = fmt.Sprint("server.tool", i)
	}
	id := f.fillHistory(100_000, tools)
	v := f.enter()
	v.post("/servers/connect", "name", "mock")
	wantMatch(b, v.get("/usage"), "100,000")
	for _, page := range [][2]string{
		{"runs", "/"}, {"runs, none matching", "/?q=nothing"}, {"run", "/runs/" + id}, {"editor", "/editor?run=" + id}, {"servers", "/servers"}, {"usage", "/usage?days=30"},
	} {
		b.Run(page[0], func(b *testing.B) {
			for b.Loop() {
				wantMatch(b, v.get(page[1])[:3], "200")
			}
		})
	}
}
