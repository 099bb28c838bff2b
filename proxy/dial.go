package proxy

import (
	"context"
	"errors"
)

// dial connects to a remote server.
func (u *Upstream) dial(context.Context) (*session, *Error) {
	return nil, &Error{Err: errors.New("remote servers are not supported")}
}
