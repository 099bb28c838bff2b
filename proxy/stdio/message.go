package stdio

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"codemode/proxy/answer"
)

// ErrMalformed marks a message that is not JSON-RPC.
var ErrMalformed = errors.New("the message is not valid JSON-RPC")

// decode reads a message in one pass. Its params or result is a slice of text, not a copy.
// The Extra of a response is its [*answer.Result].
func decode(text []byte) (jsonrpc.Message, error) {
	members, result, err := answer.Message(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	id, err := decodeID(members["id"])
	switch {
	case err != nil || string(members["jsonrpc"]) != `"2.0"`:
		return nil, ErrMalformed
	case members["method"] != nil:
		return &jsonrpc.Request{ID: id, Method: gjson.ParseBytes(members["method"]).Str, Params: members["params"]}, nil
	case !id.IsValid():
		return nil, ErrMalformed
	case members["error"] != nil && string(members["error"]) != "null":
		return &jsonrpc.Response{ID: id, Error: decodeError(gjson.ParseBytes(members["error"]))}, nil
	case result == nil:
		return nil, fmt.Errorf("%w: it has neither a result nor an error", ErrMalformed)
	}
	return &jsonrpc.Response{ID: id, Result: result.Whole, Extra: result}, nil
}

func decodeID(text []byte) (jsonrpc.ID, error) {
	id := gjson.ParseBytes(text)
	if id.Type == gjson.Number {
		return jsonrpc.MakeID(stdjson.Number(id.Raw))
	}
	return jsonrpc.MakeID(id.Value())
}

// decodeError keeps whatever the peer said, even in an error of the wrong shape.
func decodeError(failure gjson.Result) *jsonrpc.Error {
	message := failure.Get("message")
	if !message.Exists() {
		message = failure
	}
	return &jsonrpc.Error{Code: failure.Get("code").Int(), Message: message.String(), Data: []byte(failure.Get("data").Raw)}
}

// encode writes a message and its newline. The SDK has already made its params or result compact.
func encode(message jsonrpc.Message) ([]byte, error) {
	var (
		bare    jsonrpc.Message
		key     string
		payload []byte
	)
	switch m := message.(type) {
	case *jsonrpc.Request:
		bare, key, payload = &jsonrpc.Request{ID: m.ID, Method: m.Method}, `,"params":`, m.Params
	case *jsonrpc.Response:
		bare, key, payload = &jsonrpc.Response{ID: m.ID, Error: m.Error}, `,"result":`, m.Result
	}
	envelope, err := jsonrpc.EncodeMessage(bare)
	if err != nil || len(payload) == 0 {
		return append(envelope, '\n'), err
	}
	return bytes.Join([][]byte{envelope[:len(envelope)-len("}")], []byte(key), payload, []byte("}\n")}, nil), nil
}
