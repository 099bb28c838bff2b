package proxytest

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

type tool struct {
	name   string
	writes bool
	// input holds the members of the input schema besides its type.
	input string
	// run returns the MCP result, given the request's params.
	run func(s *server, params gjson.Result) string
}

func (t tool) definition() jsontext.Value {
	return fmt.Appendf(nil, `{"name":%q,"description":"The %[1]s tool.","inputSchema":{"type":"object"%s},"annotations":{"readOnlyHint":%t}}`,
		t.name, t.input, !t.writes)
}

func text(content string) string {
	return fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, rawjson.Quote(content))
}

func echo(_ *server, params gjson.Result) string { return text(params.Get("arguments").Raw) }

func usualTools() []tool {
	const key = `,"properties":{"key":{"type":"string"}},"required":["key"]`
	return []tool{
		{name: "echo", input: `,"properties":{"message":{"type":"string"},"limit":{"type":"integer"}},"required":["message"]`, run: echo},
		{name: "anything", run: echo},
		{name: "verbatim", run: func(_ *server, p gjson.Result) string { return p.Get("arguments.result").Str }},
		{name: "fail", run: func(*server, gjson.Result) string {
			return `{"content":[{"type":"text","text":"no such ticket"}],"isError":true}`
		}},
		{name: "slow", run: wait},
		{name: "big", run: func(_ *server, p gjson.Result) string {
			return text(strings.Repeat("x", int(p.Get("arguments.bytes").Int())))
		}},
		{name: "rows", run: rows},
		{name: "env", run: func(*server, gjson.Result) string { return text(string(value(json.Marshal(os.Environ())))) }},
		{name: "counter", run: count},
		{name: "go_deaf"},
		{name: "read_dies_once", run: dieOnce},
		{name: "ask", run: ask},
		{name: "post", writes: true, input: key, run: count},
		{name: "post_slowly", writes: true, run: wait},
		{name: "post_then_die", writes: true, run: die},
		{name: "grow", writes: true, run: grow},
	}
}

func (s *server) call(name string, params gjson.Result) string {
	run := echo
	s.mu.Lock()
	for _, t := range s.tools {
		if t.name == name && s.Tools == nil {
			run = t.run
		}
	}
	s.mu.Unlock()
	return run(s, params)
}

func wait(s *server, params gjson.Result) string {
	if token := params.Get("_meta.progressToken"); token.Exists() {
		s.send(`"method":"notifications/progress","params":{"progressToken":%s,"progress":1,"total":2,"message":"halfway"}`, token.Raw)
	}
	time.Sleep(time.Duration(params.Get("arguments.ms").Int()) * time.Millisecond)
	return text("done")
}

// rows returns about a hundred bytes of JSON for each of n.
func rows(_ *server, params gjson.Result) string {
	items := make([]jsontext.Value, params.Get("arguments.n").Int())
	for i := range items {
		items[i] = fmt.Appendf(nil, `{"id":%d,"region":"r%d","amount":%d,"customer":"customer-%d","note":"lorem ipsum dolor sit amet"}`, i, i%4, i%1000, i%5000)
	}
	return text(string(rawjson.Array(items)))
}

func count(s *server, _ gjson.Result) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	return text(fmt.Sprintf(`{"nth":%d}`, s.count))
}

func die(*server, gjson.Result) string {
	fmt.Fprintln(os.Stderr, "fatal: the floor gave way")
	os.Exit(1)
	return ""
}

func dieOnce(s *server, params gjson.Result) string {
	if len(readEvents(s.dir, "start")) == 1 {
		die(s, params)
	}
	return text("recovered")
}

func ask(s *server, _ gjson.Result) string {
	id, answer := fmt.Sprintf(`"ask-%d"`, time.Now().UnixNano()), make(chan string)
	s.answers.Store(id, answer)
	s.send(`"id":%s,"method":"elicitation/create","params":{"message":"Which colour?","requestedSchema":{"type":"object","properties":{"colour":{"type":"string"}}}}`, id)
	return text(<-answer)
}

func grow(s *server, _ gjson.Result) string {
	s.mu.Lock()
	s.tools = append(s.tools, tool{name: "grown", run: echo})
	s.mu.Unlock()
	s.send(`"method":"notifications/tools/list_changed"`)
	return text("ok")
}
