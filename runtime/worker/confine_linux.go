package worker

import (
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"github.com/landlock-lsm/go-landlock/landlock"
	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// forbidden are the system calls that reach files, sockets and other processes.
var forbidden = []string{
	"open", "openat", "openat2", "creat", "open_by_handle_at", "truncate", "unlink", "unlinkat", "rmdir", "mkdir", "mkdirat",
	"rename", "renameat", "renameat2", "link", "linkat", "symlink", "symlinkat", "mknod", "mknodat",
	"chmod", "fchmodat", "chown", "lchown", "fchownat", "mount", "unshare", "setns",
	"socket", "socketpair", "socketcall", "connect", "bind", "io_uring_setup", "bpf",
	"execve", "execveat", "fork", "vfork", "kill", "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_open", "pidfd_getfd",
}

// confine gives up all access beyond the open pipes, as far as the kernel allows. The engines offer
// a script no such access in the first place, so a layer that is missing does not stop the worker.
func confine() (inForce []string) {
	if version, err := llsyscall.LandlockGetABIVersion(); err == nil && version > 0 && landlock.V6.BestEffort().Restrict() == nil {
		inForce = append(inForce, "Landlock")
	}
	if filterSystemCalls() == nil {
		inForce = append(inForce, "seccomp")
	}
	return inForce
}

func filterSystemCalls() error {
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Clone(forbidden), func(name string) bool {
		_, exists := machine.SyscallNames[name]
		return !exists
	})
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy:     seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{{Action: seccomp.ActionErrno, Names: names}}},
	})
}
