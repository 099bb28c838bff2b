//go:build linux && !race

package worker

import "golang.org/x/sys/unix"

const memoryLayer = "a kernel cap on memory"

// idleData is the writable address space that the Go runtime holds before any script runs. Little of it is resident.
const idleData = 80 << 20

// enforce has the kernel refuse memory past the cap.
func enforce(bytes uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	most := min(bytes+idleData, limit.Max)
	if err := unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most}); err != nil {
		return err
	}
	return unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})
}
