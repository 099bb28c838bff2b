package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"codemode/typesgen/rawjson"
)

// An event is one server-sent event.
type event struct {
	name, id, retry string
	data            []byte
}

func (e event) isMessage() bool { return len(e.data) > 0 && (e.name == "" || e.name == "message") }

func (e event) encode() (text []byte) {
	for _, field := range [][2]string{{"event", e.name}, {"id", e.id}, {"retry", e.retry}} {
		if field[1] != "" {
			text = fmt.Appendf(text, "%s: %s\n", field[0], field[1])
		}
	}
	// A line break in JSON is only space.
	return fmt.Appendf(text, "data: %s\n\n", bytes.ReplaceAll(e.data, []byte("\n"), []byte(" ")))
}

var errLongEvent = errors.New("the event is too long")

// readEvent returns the next event that holds anything, including one that the end of the stream cuts short of its blank line.
func readEvent(stream *bufio.Reader, limit int) (e event, err error) {
	const framing = len("data: ")
	for filled := false; ; {
		var line, part []byte
		for more := true; more && err == nil; {
			part, more, err = stream.ReadLine()
			if line = append(line, part...); len(e.data)+len(line) > limit+framing {
				return e, errLongEvent
			}
		}
		switch {
		case len(line) == 0 && filled && (err == nil || errors.Is(err, io.EOF)):
			return e, nil
		case err != nil:
			return e, err
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); string(field) {
		case "event":
			e.name = string(value)
		case "id":
			e.id = string(value)
		case "retry":
			e.retry = string(value)
		case "data":
			if e.data != nil {
				value = append(append(e.data, '\n'), value...)
			}
			e.data = value
		default:
			continue
		}
		filled = true
	}
}

// A relay is a body made of the events that next returns.
type relay struct {
	io.Closer
	next    func() (event, error)
	pending []byte
}

func (r *relay) Read(p []byte) (int, error) {
	if len(r.pending) == 0 {
		e, err := r.next()
		if err != nil {
			return 0, err
		}
		r.pending = e.encode()
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// isRequest tells a server's requests and notifications from its responses, and from noise that would end the session.
func isRequest(data []byte) bool {
	if !rawjson.View(data).Get("method").Exists() {
		return false
	}
	_, err := jsonrpc.DecodeMessage(data)
	return err == nil
}

// answerStream relays the stream that answers a call. It ends with a response, unless the SDK can resume it.
func (l *remoteLink) answerStream(body io.ReadCloser, call httpCall) io.ReadCloser {
	stream := bufio.NewReader(body)
	var ended, resumable, noisy bool
	return &relay{Closer: body, next: func() (event, error) {
		if ended {
			// Reading to the end lets the connection be used again.
			defer time.AfterFunc(farewell, func() { _ = body.Close() }).Stop()
			_, _ = io.Copy(io.Discard, stream)
			return event{}, io.EOF
		}
		e, err := readEvent(stream, l.limit)
		switch {
		case errors.Is(err, errLongEvent):
			_ = body.Close()
			e, ended = event{data: call.fail(l.tooLarge())}, true
		case err != nil && noisy && !resumable:
			e, ended = event{data: call.fail(garbled())}, true
		case err != nil && (!resumable || call.exchange == nil):
			e, ended = event{data: call.fail(cutOff(err))}, true
		case err != nil:
			return e, io.EOF
		case e.isMessage() && !isRequest(e.data):
			e.data, ended = call.answer(e.data)
			if noisy = !ended; noisy {
				e.data = nil
			}
		}
		resumable = resumable || e.id != ""
		return e, nil
	}}
}

// resume takes up the stream of a call where it broke off.
func (l *remoteLink) resume(request *http.Request, e *exchange) *http.Response {
	response, failure := l.send(delivery{Request: request, safe: true})
	switch {
	case failure != nil:
	case response.StatusCode < http.StatusMultipleChoices:
		response.Body = l.answerStream(response.Body, e.claimed())
		return response
	case response.StatusCode < http.StatusBadRequest:
		return response
	default:
		failure = &Error{Err: l.courier.statusError(response, readExcuse(response))}
	}
	last := event{data: e.claimed().fail(cutOff(failure.Err))}
	return streamResponse(request, io.NopCloser(bytes.NewReader(last.encode())))
}

func streamResponse(request *http.Request, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {eventStream}}, Body: body, Request: request}
}

// legacyStream relays the one stream of the SSE transport. The session ends with it.
func (l *remoteLink) legacyStream(body io.ReadCloser) io.ReadCloser {
	stream := bufio.NewReader(body)
	return &relay{Closer: body, next: func() (event, error) {
		for {
			e, err := readEvent(stream, l.limit)
			switch {
			case errors.Is(err, errLongEvent):
				return e, l.lose(l.tooLarge())
			case err != nil:
				return e, l.lose(cutOff(err))
			case e.name == "endpoint", e.isMessage() && rawjson.View(e.data).Get("jsonrpc").Exists():
				return e, nil
			}
		}
	}}
}
