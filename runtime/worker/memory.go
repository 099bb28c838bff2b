package worker

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// outOfMemory is what the Go runtime prints when it is refused memory, and so what the watchdog prints.
	outOfMemory = "out of memory"
	// releaseAfter is how long a worker rests before it gives its free memory back.
	releaseAfter = time.Second
)

// A budget is the memory that a worker may use.
type budget struct {
	bytes   uint64
	release *time.Timer
}

// capMemory makes the process die rather than pass the cap, and collect garbage hard before it comes to that.
func capMemory(megabytes int) (*budget, error) {
	b := &budget{bytes: uint64(megabytes) << 20, release: time.AfterFunc(releaseAfter, Shrinker())}
	debug.SetMemoryLimit(int64(b.bytes / 4 * 3))
	debug.SetGCPercent(400)
	debug.SetMaxStack(int(min(b.bytes/4, 128<<20)))
	return b, enforce(b.bytes)
}

func (b *budget) busy() { b.release.Stop() }

func (b *budget) idle() { b.release.Reset(releaseAfter) }

// spent reports whether so much has been mapped that the next script might not get its full share:
// Go never unmaps its heap, and a large block needs room in one piece.
func (b *budget) spent() bool { return metric("/memory/classes/total:bytes") > b.bytes/2 }

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
