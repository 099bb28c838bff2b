package stdio

import (
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"codemode/typesgen/rawjson"
)

// echoes remembers enough of the messages sent to know one again in the output of a server that logs its input.
type echoes struct {
	mu     sync.Mutex
	recent []string
}

// gist is a request's method, since a server has other methods than a client, or else all of a response.
func gist(message jsonrpc.Message) string {
	if response, ok := message.(*jsonrpc.Response); ok {
		return fmt.Sprintf("%v %s %t", response.ID.Raw(), rawjson.Compact(response.Result), response.Error != nil)
	}
	return message.(*jsonrpc.Request).Method
}

func (e *echoes) add(message jsonrpc.Message) {
	const remembered = 64
	sent := gist(message)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.Contains(e.recent, sent) {
		e.recent = append(e.recent[max(0, len(e.recent)-remembered):], sent)
	}
}

func (e *echoes) has(message jsonrpc.Message) bool {
	heard := gist(message)
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(e.recent, heard)
}
