package stdio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"codemode/proxy/pipe"
)

// grace is how long a child gets at each step of being stopped.
const grace = 700 * time.Millisecond

// A Child is a running server and all that it starts.
type Child struct {
	// Conn speaks to the child. Closing it stops the child.
	Conn *Conn

	stdin, stdout *os.File
	group         group
	output        tail
	exited        chan struct{}
	exit          *os.ProcessState // set before exited is closed
	stop          func()
}

// Start runs cmd in a process group of its own, and reads messages of up to maxBytes from it.
func Start(cmd *exec.Cmd, maxBytes int) (*Child, error) {
	// Pipes of our own, unlike those of exec, stay readable after Wait.
	childIn, stdin, inErr := os.Pipe()
	stdout, childOut, outErr := os.Pipe()
	defer closeAll(childIn, childOut)
	c := &Child{stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, &c.output
	// A descendant may hold stderr open after the child has gone.
	cmd.WaitDelay = 100 * time.Millisecond

	err := errors.Join(inErr, outErr)
	if err == nil {
		c.group, err = startGroup(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout)
		return nil, err
	}
	pipe.Widen(stdout)
	c.stop = sync.OnceFunc(c.escalate)
	c.Conn = NewConn(pipe.Quick(stdout), pipe.Quick(stdin), maxBytes, func() {
		closeAll(stdin)
		go c.Stop()
	})
	c.Conn.Noise = func(line []byte) { _, _ = c.output.Write(line) }
	go func() {
		_ = cmd.Wait()
		c.exit = cmd.ProcessState
		c.group.kill()
		close(c.exited)
		// What the child wrote last is still read, but nothing that holds the pipe open is waited for.
		time.AfterFunc(grace, func() { closeAll(stdout) })
	}()
	return c, nil
}

// Stop closes the child's stdin, then asks its group to end, then kills it. It returns when the child has gone.
func (c *Child) Stop() { c.stop() }

func (c *Child) escalate() {
	for _, step := range []func(){func() { closeAll(c.stdin) }, c.group.terminate} {
		step()
		if c.exitsWithin(grace) {
			return
		}
	}
	c.group.kill()
	<-c.exited
}

func (c *Child) exitsWithin(patience time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// Postmortem explains a lost connection: how the child ended, if it did, and the last that it printed.
func (c *Child) Postmortem(cause error) error {
	if !errors.Is(cause, errStuck) && c.exitsWithin(grace/2) {
		cause = fmt.Errorf("it exited (%s)", c.exit)
	}
	if output := c.output.String(); output != "" {
		return fmt.Errorf("%w; its last output:\n%s", cause, output)
	}
	return cause
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}
