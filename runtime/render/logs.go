package render

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Logs keeps the start and the end of what a run printed, in bounded memory. It is safe for concurrent use.
type Logs struct {
	limit int

	mu                   sync.Mutex
	head, tail           []string
	headBytes, tailBytes int
	dropped              int
}

// NewLogs returns logs that keep about limit bytes.
func NewLogs(limit int) *Logs { return &Logs{limit: limit} }

// Add appends an entry.
func (l *Logs) Add(entry string) {
	entry = Clip(entry, l.limit/2)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tail) == 0 && l.headBytes+len(entry) <= l.limit/2 {
		l.head = append(l.head, entry)
		l.headBytes += len(entry) + len("\n")
		return
	}
	l.tail = append(l.tail, entry)
	l.tailBytes += len(entry) + len("\n")
	for l.headBytes+l.tailBytes > l.limit && len(l.tail) > 1 {
		l.tailBytes -= len(l.tail[0]) + len("\n")
		l.tail = l.tail[1:]
		l.dropped++
	}
}

// String returns the entries, one to a line, and says how many are left out.
func (l *Logs) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := slices.Clip(l.head)
	if l.dropped > 0 {
		lines = append(lines, fmt.Sprintf("… %d lines left out (limits.outputBytes) …", l.dropped))
	}
	return strings.Join(append(lines, l.tail...), "\n")
}
