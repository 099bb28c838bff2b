package gate

import "sync"

// A crew starts each task at once, on a goroutine that has finished an earlier one if there is any:
// a new one spends much of a short task growing its stack.
type crew struct {
	tasks   chan func()
	members sync.WaitGroup
}

func newCrew() *crew { return &crew{tasks: make(chan func())} }

func (c *crew) start(task func()) {
	select {
	case c.tasks <- task:
	default:
		c.members.Go(func() {
			for ; task != nil; task = <-c.tasks {
				task()
			}
		})
	}
}

// disband returns when every task has ended. None may be started after it.
func (c *crew) disband() {
	close(c.tasks)
	c.members.Wait()
}
