package store

import (
	"io/fs"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SurelyUnchanged spares most looks at a path: it reports true only for the same file, in no way altered since before.
// Unlike [os.Stat] it does not wake Go's monitor thread, which costs a tenth of a small request.
func SurelyUnchanged(path string, before fs.FileInfo) bool {
	name, err := unix.BytePtrFromString(path)
	if err != nil || before == nil {
		return false
	}
	var now unix.Statx_t
	workingDirectory := unix.AT_FDCWD
	_, _, errno := unix.RawSyscall6(unix.SYS_STATX, uintptr(workingDirectory), uintptr(unsafe.Pointer(name)), 0, unix.STATX_BASIC_STATS, uintptr(unsafe.Pointer(&now)), 0)
	was := before.Sys().(*syscall.Stat_t)
	return errno == 0 && now.Ino == was.Ino && int64(now.Size) == was.Size && now.Ctime.Sec*1e9+int64(now.Ctime.Nsec) == was.Ctim.Nano()
}
