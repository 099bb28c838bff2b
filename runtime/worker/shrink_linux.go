package worker

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/sys/unix"
)

// Shrinker returns a function that gives back what a resting process does not need: its free heap, and its hold on
// the program's code, most of which only start-up touched. The kernel keeps that code cached for as long as it has room.
// Call Shrinker itself before the process is confined.
func Shrinker() func() {
	var start, end uintptr
	maps, _ := os.ReadFile("/proc/self/maps")
	program, _ := os.Executable()
	for line := range strings.Lines(string(maps)) {
		// Code is never written to, so dropping it loses nothing.
		if strings.Contains(line, " r-xp ") && strings.HasSuffix(line, " "+program+"\n") {
			_, _ = fmt.Sscanf(line, "%x-%x", &start, &end)
		}
	}
	return func() {
		debug.FreeOSMemory()
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
	}
}
