//go:build unix

package stdio

import (
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// A group is a child and its descendants: a process group, and a guard who ends it if we cannot.
type group struct {
	id   int
	kill func()
}

// guardScript waits on a pipe from us, which closes even if we are killed. Then it ends the process group
// and, where there is a /proc, any descendant that has left the group but still has the mark, in its environment or its limits.
// It is a shell because it waits all day, and a shell needs a fiftieth of the memory of this program.
const guardScript = `trap '' HUP INT TERM
read -r group
read -r dismissed || { kill -s TERM -- "-$group" && sleep 1; }
kill -s KILL -- "-$group"
for file in $(grep -lsF "$1" /proc/[0-9]*/environ /proc/[0-9]*/limits); do file=${file#/proc/}; kill -s KILL "${file%/*}"; done`

func startGroup(cmd *exec.Cmd) (group, error) {
	mark := 1<<62 | rand.Uint64()>>2
	guard := exec.Command("/bin/sh", "-c", guardScript, "codemode-guard", fmt.Sprint(mark))
	guard.Env, guard.SysProcAttr = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}, &syscall.SysProcAttr{Setpgid: true}
	orders, err := guard.StdinPipe()
	if err != nil {
		return group{}, err
	}
	if err := guard.Start(); err != nil {
		slog.Warn("a server has no guard, and may outlive codemode if that is killed", "error", err)
	}
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, fmt.Sprint("MCP_PROCESS_TREE=", mark)), &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		_ = orders.Close()
		_ = guard.Wait()
		return group{}, err
	}
	id := cmd.Process.Pid
	brand(id, mark)
	fmt.Fprintln(orders, id)
	return group{id: id, kill: sync.OnceFunc(func() {
		_ = syscall.Kill(-id, syscall.SIGKILL)
		_, _ = io.WriteString(orders, "\n")
		_ = guard.Wait()
	})}, nil
}

func (g group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
