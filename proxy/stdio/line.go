package stdio

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"codemode/typesgen/rawjson"
)

// A TooLargeError stands for a message that passed the size limit.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the message is larger than the limit of %d bytes (limits.messageBytes)", e.Limit)
}

// edgeBytes is how much of each end of a line is searched for its envelope.
const edgeBytes = 256

// A line is one line of input. Of one over the limit, only the two ends are kept.
type line struct {
	text     []byte
	tooLarge *TooLargeError
}

// readLine reads up to the next newline, in memory bounded by maxBytes. The caller owns the text.
func readLine(in *bufio.Reader, maxBytes int) (line, error) {
	var (
		l      line
		chunks [][]byte
		size   int
	)
	for {
		chunk, err := in.ReadSlice('\n')
		size += len(chunk)
		chunks = append(chunks, bytes.Clone(chunk))
		if size > maxBytes+len("\n") {
			l.tooLarge = &TooLargeError{maxBytes}
			if len(chunks) > 3 {
				chunks = slices.Delete(chunks, 1, len(chunks)-2)
			}
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case size == 0:
			return l, err
		case len(chunks) == 1:
			l.text = chunks[0]
		default:
			l.text = bytes.Join(chunks, nil)
		}
		return l, nil
	}
}

// messages splits a batch, and is empty for any other line.
func (l line) messages() (batch []line) {
	if l.tooLarge != nil || jsontext.Value(l.text).Kind() != '[' {
		return nil
	}
	items, err := rawjson.Items(l.text)
	if err != nil || len(items) == 0 || !rawjson.View(items[0]).Get("jsonrpc").Exists() {
		return nil
	}
	for _, item := range items {
		batch = append(batch, line{text: item})
	}
	return batch
}

func (l line) decode() (jsonrpc.Message, error) {
	if l.tooLarge != nil {
		return nil, l.tooLarge
	}
	return decode(l.text[len(l.preamble()):])
}

// preamble is what comes before the message. A banner printed without its newline runs into the message that follows it.
func (l line) preamble() []byte { return l.text[:max(0, bytes.IndexByte(l.text, '{'))] }

// SDKs write the id either first or last, with at most the version and method beside it.
var envelopePatterns = sync.OnceValues(func() (first, last *regexp.Regexp) {
	const id, beside = `"id"\s*:\s*(\d+|"[^"\\]*")`, `"(?:jsonrpc|method)"\s*:\s*"[^"]*"`
	return regexp.MustCompile(`^\s*\{\s*(?:` + beside + `\s*,\s*)*` + id), regexp.MustCompile(id + `(?:\s*,\s*` + beside + `)*\s*\}\s*$`)
})

// envelope finds the id of a message that cannot be decoded. The id is invalid if there is none.
func (l line) envelope() (id jsonrpc.ID, isRequest bool) {
	head, tail := l.text[:min(len(l.text), edgeBytes)], l.text[max(0, len(l.text)-edgeBytes):]
	ends := slices.Concat(head, tail)
	first, last := envelopePatterns()
	match := first.FindSubmatch(head)
	if match == nil {
		match = last.FindSubmatch(tail)
	}
	if match == nil || !bytes.Contains(ends, []byte(`"jsonrpc"`)) {
		return id, false
	}
	id, _ = decodeID(match[1])
	return id, bytes.Contains(ends, []byte(`"method"`)) && !bytes.Contains(head, []byte(`"result"`))
}
