package proxy

import (
	"context"
	"testing"
)

func TestQuestionOfALingeringCallReachesNoOtherUser(t *testing.T) {
	for next, reached := range map[string]bool{"first": true, "second": false} {
		var a audience
		ctx, cancel := context.WithCancel(t.Context())
		_, _, leave := a.join(ctx, &Listener{User: "first"})
		cancel()
		leave()
		a.join(t.Context(), &Listener{User: next})
		if listener, _ := a.addressee(t.Context()); (listener != nil) != reached {
			t.Errorf("the %s user is asked: %t", next, listener != nil)
		}
	}
}
