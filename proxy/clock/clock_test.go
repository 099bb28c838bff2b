package clock

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestPausesDoNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, late := time.Now(), errors.New("late")
		outer, stopOuter := WithLimit(t.Context(), 10*time.Second, late)
		defer stopOuter()
		inner, stopInner := WithLimit(outer, 3*time.Hour, errors.New("later"))
		defer stopInner()

		time.Sleep(4 * time.Second)
		first, second := Pause(inner), Pause(outer)
		time.Sleep(time.Hour)
		first()
		time.Sleep(time.Hour)
		second()

		<-inner.Done()
		if took := time.Since(start); took != 2*time.Hour+10*time.Second || !errors.Is(context.Cause(inner), late) {
			t.Errorf("ended after %s with %v", took, context.Cause(inner))
		}
	})
}
