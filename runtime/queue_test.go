package runtime

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
)

func TestOneUserCannotStarveAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewQueue(4, true)
		ctx, cancel := context.WithCancel(t.Context())
		admitted, refused := make(chan func(), 100), make(chan error, 100)
		ask := func(user string) {
			go func() {
				if leave, err := q.For(user)(ctx); err != nil {
					refused <- err
				} else {
					admitted <- leave
				}
			}()
			synctest.Wait()
		}
		for range 20 {
			ask("greedy")
		}
		if len(admitted) != 3 || len(refused) != 1 || !strings.HasPrefix((<-refused).Error(), "limit: ") {
			t.Fatalf("%d admitted", len(admitted))
		}
		ask("second")
		ask("third")
		(<-admitted)()
		if synctest.Wait(); q.running["second"] != 1 || q.running["third"] != 1 || q.total != 4 {
			t.Errorf("running: %v", q.running)
		}
		cancel()
		if synctest.Wait(); len(refused) != 16 || len(q.waiting) != 0 {
			t.Errorf("%d gave up, and %d still wait", len(refused), len(q.waiting))
		}
	})
}
