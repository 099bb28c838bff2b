//go:build unix

package pipe

import (
	"os"
	"syscall"
)

// PollStdin lets Go's scheduler wait on stdin, when that is a pipe or a socket, where it would otherwise tie up a thread.
// stdout is opened anew as well, since it may be the same socket. The result says whether that was done.
func PollStdin() bool {
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return false
	}
	inherited = append(inherited, os.Stdin, os.Stdout)
	os.Stdin, os.Stdout = os.NewFile(uintptr(syscall.Stdin), "stdin"), os.NewFile(uintptr(syscall.Stdout), "stdout")
	return true
}

// RestoreStdin undoes [PollStdin] for whoever reads on after this process.
func RestoreStdin() {
	if inherited != nil {
		_ = syscall.SetNonblock(syscall.Stdin, false)
	}
}

// inherited keeps the first files from being collected, which would close their descriptors.
var inherited []*os.File
