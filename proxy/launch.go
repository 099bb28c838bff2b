package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"codemode/proxy/stdio"
)

// launch starts a local server. It speaks the older protocol first: a newer server refuses that
// cleanly, whereas an older one may hang or exit when it is sent server/discover.
func (u *Upstream) launch(ctx context.Context) (s *session, failure *Error) {
	if info, err := os.Stat(cmp.Or(u.Config.Cwd, "/")); err != nil || !info.IsDir() {
		return nil, &Error{Err: fmt.Errorf(`its "cwd", %s, is not a folder`, u.Config.Cwd)}
	}
	for _, era := range []string{handshakeEra, latestEra} {
		child, err := stdio.Start(u.command(), u.pool.options.MessageBytes)
		if err != nil {
			return nil, &Error{Err: u.explainStart(err)}
		}
		if s, failure = u.handshake(ctx, &childLink{tap{transport: child.Conn}, child}, era); failure == nil || failure.Fault != Refused {
			break
		}
	}
	return s, failure
}

func (u *Upstream) explainStart(err error) error {
	notOnPath := errors.Is(err, exec.ErrNotFound)
	switch command := u.Config.Command; {
	case (notOnPath || errors.Is(err, fs.ErrNotExist)) && strings.Contains(command, " ") && len(u.Config.Args) == 0:
		return fmt.Errorf(`there is no program named %q; "command" is the program alone, and its arguments go in "args"`, command)
	case notOnPath:
		return fmt.Errorf("the program %q is not on PATH (%s)", command, u.Config.Path(os.Getenv("PATH")))
	}
	return err
}

func (u *Upstream) command() *exec.Cmd {
	args := make([]string, len(u.Config.Args))
	for i, arg := range u.Config.Args {
		args[i] = string(arg)
	}
	cmd := exec.Command(u.program(), args...)
	cmd.Dir, cmd.Env = u.Config.Cwd, append(u.Config.Environ(os.Environ()), u.pool.options.Environ...)
	return cmd
}

// program looks for a bare command on the entry's own PATH, where it sets one. exec would look only on ours.
func (u *Upstream) program() string {
	if command := u.Config.Command; filepath.Base(command) == command {
		for _, dir := range filepath.SplitList(u.Config.Path("")) {
			if path, err := exec.LookPath(filepath.Join(dir, command)); err == nil && filepath.IsAbs(path) {
				return path
			}
		}
	}
	return u.Config.Command
}

// A childLink leads to a child process.
type childLink struct {
	tap
	child *stdio.Child
}

func (l *childLink) diagnose(err error, sent bool) *Error {
	tooLarge, _ := errors.AsType[*stdio.TooLargeError](err)
	switch refusal := refusalIn(err); {
	case tooLarge != nil:
		return &Error{Fault: TooLarge, Sent: sent, Err: tooLarge}
	case errors.Is(err, stdio.ErrMalformed):
		return &Error{Fault: Garbled, Sent: sent, Err: err}
	case refusal != nil && sent:
		return refusal
	}
	return &Error{Fault: Unavailable, Sent: sent, Err: l.child.Postmortem(err)}
}

func (l *childLink) broken() bool { return l.child.Conn.Closed() }

func (l *childLink) close() { l.child.Stop() }
