package worker

import (
	"bufio"
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"io"
	"sync"

	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

// A kind says what a frame is for.
type kind byte

const (
	// To the worker.
	startFrame     kind = iota // a script.Request
	replyFrame                 // a verdict on a call or a check; the payload is the call's value
	interruptFrame             // the script.Diagnostic to end with

	// From the worker.
	checkFrame // a []script.CallSite
	callFrame  // a script.Call; the payload is its arguments
	logFrame   // the payload is the text
	endFrame   // a verdict on the run; the payload is its value
)

// A verdict ends a call, a check or a run.
type verdict struct {
	Err      *script.Diagnostic `json:",omitzero"`
	Warnings []string           `json:",omitzero"`
	Clock    []script.Reading   `json:",omitzero"`
	// Spent asks that the worker not be used again.
	Spent bool `json:",omitzero"`
}

// A frame is one message. The payload travels beside the JSON header, so that neither side scans it.
type frame struct {
	kind            kind
	id              uint64 // pairs a reply with its call
	header, payload []byte
}

// prefix comes before each frame on the wire.
type prefix struct {
	Kind                          kind
	ID, HeaderBytes, PayloadBytes uint64
}

func (f frame) decode(header any) error { return json.Unmarshal(f.header, header, rawjson.Lenient) }

// A link is the pair of pipes between codemode and a worker. Any goroutine may send; one receives.
type link struct {
	in *bufio.Reader
	// maxBytes bounds a received frame, since a worker is not trusted.
	maxBytes uint64

	sending sync.Mutex
	out     *bufio.Writer
}

func newLink(in io.Reader, out io.Writer, maxBytes uint64) *link {
	const pipeBytes = 64 << 10
	return &link{in: bufio.NewReaderSize(in, pipeBytes), out: bufio.NewWriterSize(out, pipeBytes), maxBytes: maxBytes}
}

func (l *link) send(k kind, id uint64, header any, payload []byte) error {
	encoded, err := json.Marshal(header, rawjson.Lenient)
	if err != nil {
		return err
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	// A bufio.Writer keeps its first error for Flush.
	_ = binary.Write(l.out, binary.LittleEndian, prefix{k, id, uint64(len(encoded)), uint64(len(payload))})
	_, _ = l.out.Write(encoded)
	_, _ = l.out.Write(payload)
	return l.out.Flush()
}

func (l *link) receive() (frame, error) {
	var p prefix
	if err := binary.Read(l.in, binary.LittleEndian, &p); err != nil {
		return frame{}, err
	}
	if p.HeaderBytes > l.maxBytes || p.PayloadBytes > l.maxBytes {
		return frame{}, script.Errorf(script.Limit, "the script produced %d bytes at once, over the limit of %d (limits.messageBytes)",
			max(p.HeaderBytes, p.PayloadBytes), l.maxBytes)
	}
	body := make([]byte, p.HeaderBytes+p.PayloadBytes)
	if _, err := io.ReadFull(l.in, body); err != nil {
		return frame{}, fmt.Errorf("a frame was cut short: %w", err)
	}
	f := frame{kind: p.Kind, id: p.ID, header: body[:p.HeaderBytes]}
	if p.PayloadBytes > 0 {
		f.payload = body[p.HeaderBytes:]
	}
	return f, nil
}
