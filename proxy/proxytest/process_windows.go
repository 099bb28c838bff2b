package proxytest

import (
	"os/exec"
	"syscall"
)

// Alive reports whether a process is running.
func Alive(pid int) bool {
	process, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	event, _ := syscall.WaitForSingleObject(process, 0)
	_ = syscall.CloseHandle(process)
	return event == syscall.WAIT_TIMEOUT
}

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
