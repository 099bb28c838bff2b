package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"codemode/proxy/answer"
	"codemode/typesgen/rawjson"
)

// An httpCall is the JSON-RPC request in a POST.
type httpCall struct {
	// id is raw JSON, and empty for a message that expects no answer.
	id, method string
	// exchange is nil for a request of the SDK's own.
	exchange *exchange
}

func callIn(request *http.Request) httpCall {
	if request.GetBody == nil {
		return httpCall{}
	}
	// The SDK writes both before the parameters.
	body, _ := request.GetBody()
	head, _ := io.ReadAll(io.LimitReader(body, 256))
	message := rawjson.View(head)
	if method := message.Get("method").Str; method != "" {
		return httpCall{id: message.Get("id").Raw, method: method}
	}
	return httpCall{}
}

// answer reports whether a message is the response to the call, and if so returns what the SDK should see of it.
func (c httpCall) answer(message []byte) ([]byte, bool) {
	members, result, err := answer.Message(message)
	if err != nil || members["method"] != nil {
		return nil, false
	}
	id, refusal := strings.Trim(string(members["id"]), `"`), members["error"]
	switch {
	case refusal.Kind() == '{' && (id == c.id || id == "null" || id == ""):
		response := c.response("error", rawjson.Compact(refusal))
		_, err := jsonrpc.DecodeMessage(response)
		return response, err == nil
	case id != c.id || result == nil:
		return nil, false
	}
	shown := []byte(result.Whole)
	if c.exchange != nil {
		shown = c.exchange.take(result)
	}
	if c.method == "tools/list" {
		shown = headerBindings(result.Whole)
	}
	return c.response("result", rawjson.Compact(shown)), true
}

func (c httpCall) response(key string, value []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%q:%s}`, c.id, key, value)
}

// fail ends the call from within its stream, and returns the response that makes the SDK stop waiting.
func (c httpCall) fail(failure *Error) []byte {
	if c.exchange != nil {
		c.exchange.fail(failure)
	}
	return c.response("error", fmt.Appendf(nil, `{"code":%d,"message":%s}`, jsonrpc.CodeInternalError, rawjson.Quote(failure.Error())))
}
