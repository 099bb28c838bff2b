package proxy

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// listen serves the SDK a stream of the server's own messages that lasts as long as the link,
// whether the real one is slow to open, comes and goes, or is not offered.
func (l *remoteLink) listen(request *http.Request) *http.Response {
	reader, writer := io.Pipe()
	tried := make(chan struct{}, 1)
	context.AfterFunc(l.life, func() { _ = writer.Close() })
	own := request.Clone(l.life)
	if l.listening.TryRLock() {
		go func() {
			defer l.listening.RUnlock()
			l.follow(own, writer, tried)
		}()
	}
	select {
	case <-tried:
	case <-time.After(farewell):
	}
	return streamResponse(request, reader)
}

// follow copies the server's messages, and opens their stream again for as long as it is offered.
func (l *remoteLink) follow(request *http.Request, to io.Writer, tried chan<- struct{}) {
	const shortestPause, longestPause = time.Second, 30 * time.Second
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		response, failure := l.send(delivery{Request: request, safe: true})
		if failure == nil && response.Header.Get("Location") != "" && response.StatusCode >= http.StatusMultipleChoices {
			request.URL, _ = response.Location()
			response, failure = l.send(delivery{Request: request, safe: true})
		}
		select {
		case tried <- struct{}{}:
		default:
		}
		switch {
		case failure == nil && mediaType(response) == eventStream:
			l.copyRequests(to, response.Body, request.Header)
			pause = shortestPause
		case failure == nil:
			_ = response.Body.Close()
			return
		case failure.Fault == Refused && failure.Sent:
			return
		}
		if sleep(l.life, pause) != nil {
			return
		}
	}
}

// copyRequests notes in header where the stream should resume.
func (l *remoteLink) copyRequests(to io.Writer, body io.ReadCloser, header http.Header) {
	defer body.Close()
	for stream := bufio.NewReader(body); ; {
		e, err := readEvent(stream, l.limit)
		if e.id != "" && (err == nil || errors.Is(err, errLongEvent)) {
			header.Set("Last-Event-ID", e.id)
		}
		if err != nil {
			return
		}
		if e.isMessage() && isRequest(e.data) {
			_, _ = to.Write(e.encode())
		}
	}
}
