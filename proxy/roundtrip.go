package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

const (
	sessionHeader = "Mcp-Session-Id"
	eventStream   = "text/event-stream"
	// statusClosedByGateway is what nginx answers when it has stopped waiting.
	statusClosedByGateway = 499
)

// RoundTrip turns whatever spoils one request into an *Error. Shown the response itself, the SDK would end the session.
func (l *remoteLink) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		// The courier sends copies.
		defer request.Body.Close()
	}
	if request.Method == http.MethodGet && !l.legacy {
		if e := exchangeOf(request.Context()); e != nil {
			return l.resume(request, e), nil
		}
		return l.listen(request), nil
	}
	call := callIn(request)
	if call.method == "subscriptions/listen" && !l.legacy {
		return l.listen(request), nil
	}
	d := delivery{Request: request, safe: call.method != "tools/call"}
	if e := exchangeOf(request.Context()); e != nil && call.id != "" && e.claim(call) {
		_, d.sentBefore = e.outcome()
		d.exchange, call.exchange = e, e
	}
	response, failure := l.send(d)
	if failure == nil && response.StatusCode < http.StatusMultipleChoices {
		failure = l.receive(request, response, call)
	}
	if failure != nil {
		failure.Sent = failure.Sent || d.sentBefore
		if call.method == "server/discover" {
			l.undiscovered.Store(failure)
		}
		return nil, failure
	}
	return response, nil
}

// send returns a success, or else a redirect or a JSON-RPC error for the SDK to act on.
func (l *remoteLink) send(d delivery) (*http.Response, *Error) {
	ctx, cancel := context.WithCancel(d.Context())
	unlink := context.AfterFunc(l.life, cancel)
	release := func() {
		unlink()
		cancel()
	}
	if l.life.Err() != nil || l.underway.Acquire(ctx, 1) != nil {
		release()
		return nil, &Error{Err: errors.New("its session has ended")}
	}
	defer l.underway.Release(1)
	d.Request = d.WithContext(ctx)
	response, failure := l.courier.deliver(d)
	if failure != nil {
		release()
		return nil, failure
	}
	response.Body = releasingBody{response.Body, release}
	if response.StatusCode >= http.StatusMultipleChoices {
		return response, l.judge(d, response)
	}
	return response, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}

var aboutSession = regexp.MustCompile(`(?i)session[ _-]?id|(invalid|unknown|no|missing|valid) session|session (not found|(has )?expired)|not initiali[sz]ed`)

// disownsSession reports whether a refusal comes from the transport, which no longer knows the session, so that
// the request never reached a tool. The protocol asks for 404, but many servers answer 400.
func disownsSession(status int, body []byte) bool {
	code := rawjson.View(body).Get("error.code").Int()
	fromTransport := code == 0 || code == jsonrpc.CodeInvalidRequest || isTransportCode(code)
	if status == http.StatusNotFound {
		return aboutSession.Match(body) || code != jsonrpc.CodeMethodNotFound && (fromTransport || !answersCall(body))
	}
	return status == http.StatusBadRequest && (len(body) == 0 || fromTransport && aboutSession.Match(body))
}

// answersCall reports whether a failure names the request that it is for. It may then be the tool's own,
// whatever status it came with: a wrapper may pass on that of its API.
func answersCall(body []byte) bool {
	excuse := rawjson.View(body)
	return excuse.Get("id").Type == gjson.Number && excuse.Get("error.code").Type == gjson.Number
}

// judge classes a response that is no success.
func (l *remoteLink) judge(d delivery, response *http.Response) *Error {
	status, body := response.StatusCode, readExcuse(response)
	excuse := rawjson.View(body)
	refusal := excuse.Get("error.code").Type == gjson.Number && excuse.Get("jsonrpc").Exists()
	inSession := d.Method == http.MethodPost && (l.legacy || d.Header.Get(sessionHeader) != "")
	switch {
	case status == http.StatusTemporaryRedirect, status == http.StatusPermanentRedirect, status < http.StatusBadRequest && d.Method == http.MethodGet:
		d.setSent(false)
		return l.checkRedirect(response)
	case inSession && disownsSession(status, body):
		d.setSent(false)
		return l.lose(&Error{Err: fmt.Errorf("it no longer knows the session: %w", l.courier.statusError(response, body))})
	case status < http.StatusBadRequest:
		// The server has had the request, and may have acted on it before it pointed elsewhere.
		failure := cmp.Or(l.checkRedirect(response), &Error{Err: l.courier.statusError(response, body)})
		return &Error{Sent: true, Err: failure.Err, isolated: true}
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, status == statusClosedByGateway:
		return &Error{Sent: true, Err: l.courier.statusError(response, body), isolated: true}
	case refusal && !l.legacy && excuse.Get("id").Type == gjson.Number:
		response.Body = io.NopCloser(strings.NewReader(excuse.Raw))
		return nil
	}
	return &Error{Fault: Refused, Sent: true, Err: l.courier.statusError(response, body)}
}

func (l *remoteLink) checkRedirect(response *http.Response) *Error {
	target, err := response.Location()
	if err != nil {
		return &Error{Fault: Refused, Err: errors.New("it redirects to no valid address")}
	}
	return l.courier.checkOrigin(target)
}

// readExcuse consumes the body of a failure.
func readExcuse(response *http.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	_ = response.Body.Close()
	response.Body = http.NoBody
	return body
}

// statusError quotes only a message in JSON, or one short line: an error page is long, and may repeat the URL.
func (c *courier) statusError(response *http.Response, body []byte) error {
	const longestExcuse = 300
	excuse := rawjson.View(body)
	status := strings.TrimSpace(fmt.Sprintf("it answered HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	message := cmp.Or(excuse.Get("error.message").Str, excuse.Get("error_description").Str, excuse.Get("message").Str, excuse.Get("error").Str)
	if text := strings.TrimSpace(string(body)); !excuse.IsObject() {
		if message = ""; len(text) <= longestExcuse && !strings.ContainsAny(text, "<\n") && text != http.StatusText(response.StatusCode) {
			message = text
		}
	}
	if message == "" {
		return errors.New(status)
	}
	for _, private := range []string{c.endpoint.RequestURI(), c.endpoint.Path} {
		if len(private) > len("/") {
			message = strings.ReplaceAll(message, private, "/…")
		}
	}
	return fmt.Errorf("%s (%s)", status, message)
}

// receive puts the body of a success within bounds, and takes from it the result of the call.
func (l *remoteLink) receive(request *http.Request, response *http.Response, call httpCall) *Error {
	kind := mediaType(response)
	switch {
	case l.legacy && request.Method == http.MethodGet && kind == eventStream:
		response.Body = l.legacyStream(response.Body)
		return nil
	case request.Method != http.MethodGet && (l.legacy || call.id == ""):
		return nil
	case kind == eventStream:
		response.Body = l.answerStream(response.Body, call)
		return nil
	}
	defer response.Body.Close()
	if kind != "application/json" || l.legacy {
		return &Error{Fault: Garbled, Sent: true, Err: fmt.Errorf("it answered HTTP %d with the content type %q, which is not MCP", response.StatusCode, kind)}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(l.limit)+1))
	switch {
	case err != nil:
		return cutOff(err)
	case len(body) > l.limit:
		return l.tooLarge()
	}
	answer, ok := call.answer(body)
	if !ok {
		return garbled()
	}
	response.Body = io.NopCloser(bytes.NewReader(answer))
	return nil
}

func mediaType(response *http.Response) string {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind
}

func (l *remoteLink) tooLarge() *Error {
	return &Error{Fault: TooLarge, Sent: true, Err: fmt.Errorf("its answer passed %d bytes (limits.messageBytes)", l.limit)}
}

func garbled() *Error {
	return &Error{Fault: Garbled, Sent: true, Err: errors.New("its answer was not a JSON-RPC response to the request")}
}
