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
		c.members.Add(1)
		go c.work(task)
	}
}

// work takes its first task as an argument, since a closure would keep it alive, and with it a call's whole result.
func (c *crew) work(first func()) {
	defer c.members.Done()
	first()
	for task := range c.tasks {
		task()
	}
}

// disband returns when every task has ended. None may be started after it.
func (c *crew) disband() {
	close(c.tasks)
	c.members.Wait()
}
