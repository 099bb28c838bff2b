package stdio

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a server write a large result in a few steps, not in hundreds. If the kernel refuses, it is only slower.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
