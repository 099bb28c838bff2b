// Package stdio carries MCP over pipes, and looks after the child process at their other end.
//
// The SDK's own transport gives up at the first line of noise or oversized message, ignores
// deadlines, and signals only the direct child. This one survives what real programs do.
package stdio

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stuckAfter is how long a write may outlast its context. Half a message cannot be taken back,
// so a peer that still has not read it loses the connection.
const stuckAfter = 250 * time.Millisecond

// errStuck means that the peer stopped reading.
var errStuck = errors.New("it stopped reading its input")

// A Conn is newline-delimited JSON-RPC. It is its own [mcp.Transport].
type Conn struct {
	// Noise, when set, is given each line that is not JSON-RPC. It must not keep the slice.
	Noise func(line []byte)

	in       *bufio.Reader
	out      io.Writer
	maxBytes int
	release  func()
	batch    []line // the rest of a batch, which only Read touches

	writing   chan struct{} // held during a write
	closed    chan struct{}
	closeOnce sync.Once
	abandoned sync.Map // IDs of requests that the peer cancelled
	sent      echoes
}

// NewConn reads messages of up to maxBytes from in, and writes to out.
// Close calls release, which must unblock both.
func NewConn(in io.Reader, out io.Writer, maxBytes int, release func()) *Conn {
	return &Conn{
		in: bufio.NewReaderSize(in, 64<<10), out: out, maxBytes: maxBytes, release: release,
		writing: make(chan struct{}, 1), closed: make(chan struct{}),
	}
}

// Connect implements [mcp.Transport].
func (c *Conn) Connect(context.Context) (mcp.Connection, error) { return c, nil }

// SessionID implements [mcp.Connection].
func (c *Conn) SessionID() string { return "" }

// Read returns the next message. A response that is too large or malformed becomes an error
// response, and such a request is refused, so that only that one exchange fails.
func (c *Conn) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		line, err := c.nextLine()
		if err != nil {
			return nil, err
		}
		message, fault := line.decode()
		if fault == nil && (len(line.preamble()) == 0 || !c.sent.has(message)) {
			return message, nil
		}
		switch id, isRequest := line.envelope(); {
		case fault == nil:
		case id.IsValid() && isRequest:
			refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fault.Error()}
			if err := c.Write(ctx, &jsonrpc.Response{ID: id, Error: refusal}); err != nil {
				return nil, err
			}
		case id.IsValid():
			return &jsonrpc.Response{ID: id, Error: fault}, nil
		case c.Noise != nil:
			c.Noise(line.text)
		}
	}
}

// nextLine takes the messages of a batch as lines of their own, so each is answered on its own.
func (c *Conn) nextLine() (line, error) {
	if len(c.batch) == 0 {
		l, err := readLine(c.in, c.maxBytes)
		if c.batch = l.messages(); len(c.batch) == 0 {
			return l, err
		}
	}
	next := c.batch[0]
	c.batch = c.batch[1:]
	return next, nil
}

// Write sends a message. When it fails, the peer has not been given a whole one.
func (c *Conn) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if _, abandoned := c.abandoned.LoadAndDelete(response.ID); abandoned {
			return nil
		}
	}
	if c.Noise != nil {
		c.sent.add(message)
	}
	line, err := encode(message)
	if err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
		defer func() { <-c.writing }()
	case <-ctx.Done():
	case <-c.closed:
		return io.ErrClosedPipe
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	written := make(chan struct{})
	defer close(written)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-written:
		case <-time.After(stuckAfter):
			_ = c.Close()
		}
	})()
	if _, err = c.out.Write(line); err != nil && ctx.Err() != nil {
		return errStuck
	}
	return err
}

// DropResponse withholds the response to a request that the peer has cancelled. The SDK calls it.
func (c *Conn) DropResponse(id jsonrpc.ID) { c.abandoned.Store(id, true) }

// Close implements [mcp.Connection].
func (c *Conn) Close() error {
	c.closeOnce.Do(func() {
		close(c.closed)
		c.release()
	})
	return nil
}

// Closed reports whether the connection has been closed, by either side's doing.
func (c *Conn) Closed() bool {
	select {
	case <-c.closed:
		return true
	default:
		return false
	}
}
