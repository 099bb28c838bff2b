package stdio

import "golang.org/x/sys/unix"

// brand marks a process in a way that descendants inherit even with an empty environment: as its limit
// on file locks, which the kernel shows in /proc but does not enforce.
func brand(pid int, mark uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: mark, Max: unix.RLIM_INFINITY}, nil)
}
