//go:build unix

package proxytest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// Alive reports whether a process is running. One that waits only to be reaped is not.
func Alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
