package demo

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type args = map[string]any

type client struct {
	*testing.T
	session *mcp.ClientSession
}

func connect(t *testing.T, name string) client {
	t.Helper()
	server, err := NewServer(name)
	if err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

func (c client) call(tool string, arguments args) (text string, failed bool) {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (c client) ok(tool string, arguments args) gjson.Result {
	c.Helper()
	text, failed := c.call(tool, arguments)
	if failed {
		c.Fatalf("%s: %s", tool, text)
	}
	return gjson.Parse(text)
}

func (c client) gives(tool string, arguments args, path, want string) {
	c.Helper()
	if got := c.ok(tool, arguments).Get(path).String(); got != want {
		c.Errorf("%s: %s is %q, want %q", tool, path, got, want)
	}
}

func (c client) refuses(tool string, arguments args, want string) {
	c.Helper()
	if text, failed := c.call(tool, arguments); !failed || !strings.Contains(text, want) {
		c.Errorf("%s: got %q, want an error with %q", tool, text, want)
	}
}

func TestPagesHoldEveryMatchOnce(t *testing.T) {
	tracker := connect(t, "tracker")
	seen, total := map[int64]bool{}, 0
	for page := int64(1); page != 0; {
		found := tracker.ok("list_issues", args{"state": "open", "label": "bug", "page": page})
		for _, it := range found.Get("issues").Array() {
			if number := it.Get("number").Int(); seen[number] || it.Get("state").Str != "open" || it.Get("labels.0").Str != "bug" {
				t.Errorf("repeated, or no open bug: %s", it)
			}
			seen[it.Get("number").Int()] = true
		}
		page, total = found.Get("nextPage").Int(), int(found.Get("total").Int())
	}
	if len(seen) != total || total <= 2*defaultPerPage {
		t.Errorf("saw %d of %d, want all of more than two pages", len(seen), total)
	}
	tracker.gives("list_issues", args{"page": 99}, "issues", "[]")
	tracker.refuses("list_issues", args{"page": -1}, "minimum")
	tracker.refuses("list_issues", args{"perPage": 101}, "at most 100")
}

func TestLifeOfAnIssue(t *testing.T) {
	tracker := connect(t, "tracker")
	tracker.gives("create_issue", args{"title": "Typo"}, "number", "201")
	tracker.ok("add_comment", args{"number": 201, "body": "Fixed."})
	tracker.ok("close_issue", args{"number": 201})
	tracker.gives("get_issue", args{"number": 201}, "[state,comments.0.body]", `["closed","Fixed."]`)
	tracker.refuses("close_issue", args{"number": 201}, "already closed")
	connect(t, "tracker").refuses("get_issue", args{"number": 201}, "no issue 201")
}

func TestEveryTrackerStartsAlike(t *testing.T) {
	connect(t, "tracker").gives("get_issue", args{"number": 7}, "@this", connect(t, "tracker").ok("get_issue", args{"number": 7}).Raw)
}

func TestChat(t *testing.T) {
	chat := connect(t, "chat")
	chat.gives("list_channels", args{}, "#.name", `["general","triage","releases"]`)
	chat.gives("post_message", args{"channel": "#triage", "text": "Hello"}, "id", "3")
	chat.gives("read_messages", args{"channel": "triage", "limit": 1}, "#.text", `["Hello"]`)
	chat.refuses("post_message", args{"channel": "random", "text": "Hello"}, "general, triage, releases")
}

func TestUnknownServer(t *testing.T) {
	if _, err := NewServer("mail"); err == nil || !strings.Contains(err.Error(), "tracker and chat") {
		t.Errorf("got %v, want an error that lists the servers", err)
	}
}
