package pipe

import (
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Widen lets a large message pass in a few steps, not in hundreds. If the kernel refuses, it is only slower.
// All of a user's pipes share a quota, commonly 64 MB.
func Widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 256<<10) })
	}
}

// Quick reads and writes a pipe or a socket without waking Go's monitor thread, as each ordinary system call
// after a wait does. It asks the kernel not to block, and leaves to the file whatever then cannot be done.
func Quick(file *os.File) io.ReadWriter {
	conn, err := file.SyscallConn()
	if err != nil {
		return file
	}
	return quick{file, conn}
}

type quick struct {
	file *os.File
	conn syscall.RawConn
}

func (q quick) Read(p []byte) (n int, err error) {
	_ = q.conn.Read(func(fd uintptr) bool {
		n, err = atOnce(unix.SYS_PREADV2, fd, p)
		return err != unix.EAGAIN //nolint:errorlint // It is never wrapped.
	})
	if n > 0 {
		return n, nil
	}
	return q.file.Read(p)
}

func (q quick) Write(p []byte) (n int, err error) {
	_ = q.conn.Write(func(fd uintptr) bool {
		n, _ = atOnce(unix.SYS_PWRITEV2, fd, p)
		return true
	})
	if n == len(p) {
		return n, nil
	}
	rest, err := q.file.Write(p[n:])
	return n + rest, err
}

// monitorNap is the longest that the monitor is left asleep. Only it can preempt a goroutine that does not stop computing.
const monitorNap = 10 * time.Millisecond

// alarmSet means that the monitor knows of a timer, at which it will wake by itself.
var alarmSet atomic.Bool

// atOnce makes a transfer that cannot block.
func atOnce(trap, fd uintptr, p []byte) (int, error) {
	const currentOffset = ^uintptr(0)
	vector := unix.Iovec{Base: unsafe.SliceData(p)}
	vector.SetLen(len(p))
	var n uintptr
	var errno syscall.Errno
	if alarmSet.Swap(true) {
		n, _, errno = unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&vector)), 1, currentOffset, currentOffset, unix.RWF_NOWAIT)
	} else {
		time.AfterFunc(monitorNap, func() { alarmSet.Store(false) })
		n, _, errno = unix.Syscall6(trap, fd, uintptr(unsafe.Pointer(&vector)), 1, currentOffset, currentOffset, unix.RWF_NOWAIT)
	}
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
