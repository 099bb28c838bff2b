//go:build !linux || race

package worker

import (
	"fmt"
	"os"
	"time"
)

const memoryLayer = "a watchdog on memory"

// enforce watches the process and ends it past the cap. It stands in where the kernel has no usable
// limit, and under the race detector, whose shadow memory such a limit would count.
func enforce(bytes uint64) error {
	go func() {
		for range time.Tick(5 * time.Millisecond) {
			if metric("/memory/classes/total:bytes")-metric("/memory/classes/heap/released:bytes") > bytes {
				fmt.Fprintln(os.Stderr, outOfMemory)
				os.Exit(2)
			}
		}
	}()
	return nil
}
