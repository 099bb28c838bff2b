package stdio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// transcript reads all of input, and describes each message and what was written back.
func transcript(t *testing.T, input string, maxBytes int) string {
	var seen []string
	var out bytes.Buffer
	conn := NewConn(strings.NewReader(input), &out, maxBytes, func() {})
	conn.Noise = func([]byte) { seen = append(seen, "noise") }
	for {
		message, err := conn.Read(t.Context())
		if errors.Is(err, io.EOF) {
			return strings.TrimSpace(strings.Join(append(seen, out.String()), "; "))
		}
		switch m := message.(type) {
		case *jsonrpc.Request:
			seen = append(seen, fmt.Sprintf("request %v %s %s", m.ID.Raw(), m.Method, string(m.Params)))
		case *jsonrpc.Response:
			seen = append(seen, fmt.Sprintf("response %v %s %v", m.ID.Raw(), string(m.Result), m.Error))
		default:
			t.Fatalf("got %v, %v", message, err)
		}
	}
}

func TestRead(t *testing.T) {
	huge := `"` + strings.Repeat("x", 300_000) + `"`
	for input, want := range map[string]string{
		`{"jsonrpc":"2.0","id":9007199254740993,"result":{"b":1,"a":2}}`:               `response 9007199254740993 {"b":1,"a":2} <nil>`,
		"\ufeff" + `{"jsonrpc":"2.0","method":"m","params":{}}` + "\r\n":               `request <nil> m {}`,
		"ready\n" + `{"id":1}` + "\n" + `{"jsonrpc":"2.0","id":"a","result":1}`:        `noise; noise; response a 1`,
		`[{"jsonrpc":"2.0","id":1,"method":"a"}, {"jsonrpc":"2.0","id":2,"result":3}]`: `request 1 a ; response 2 3`,
		"[info] up\n[1]\n" + `[ok] {"jsonrpc":"2.0","id":2,"result":3}`:                `noise; noise; response 2 3`,
		`{"jsonrpc":"2.0","id":1,"error":"just text"}`:                                 `response 1  just text`,
		`{"jsonrpc":"2.0","id":1,"result":2,"error":null}`:                             `response 1 2 <nil>`,
		`{"jsonrpc":"2.0","id":4,"result":` + huge + `}`:                               `response 4  the message is larger than the limit of 1000`,
		`{"result":{"id":8,"x":` + huge + `},"jsonrpc":"2.0","id":5}`:                  `response 5  the message is larger`,
		`{"jsonrpc":"2.0","id":6,"method":"m","params":` + huge + `}`:                  `{"jsonrpc":"2.0","id":6,"error":{"code":-32600`,
	} {
		if got := transcript(t, input, 1000); !strings.HasPrefix(got, want) {
			t.Errorf("%.80s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestALogOfOurMessageIsNoMessage(t *testing.T) {
	const ours, theirs = `{"jsonrpc":"2.0","id":1,"method":"tools/call"}`, `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	conn := NewConn(strings.NewReader("received: "+ours+"\nreceived: "+`{"jsonrpc":"2.0","id":"p","result":{}}`+"\nworking... "+theirs), io.Discard, 1000, func() {})
	conn.Noise = func([]byte) {}
	id, _ := jsonrpc.MakeID("p")
	if err := errors.Join(conn.Write(t.Context(), &jsonrpc.Request{Method: "tools/call"}), conn.Write(t.Context(), &jsonrpc.Response{ID: id, Result: []byte("{}")})); err != nil {
		t.Fatal(err)
	}
	if message, err := conn.Read(t.Context()); err != nil || message.(*jsonrpc.Request).Method != "ping" {
		t.Errorf("got %+v, %v", message, err)
	}
}

// Whatever comes before it, a well-formed message on a line of its own gets through.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", "{", `{"jsonrpc":"2.0","id":[],"result":1}`, `{"id":1,"jsonrpc":"2.0","method":`, "\xff\x00[[[", strings.Repeat("{", 3000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		if got := transcript(t, before+"\n"+`{"jsonrpc":"2.0","id":"last","result":true}`, 1000); !strings.Contains(got, "response last true") {
			t.Errorf("got %s", got)
		}
	})
}
