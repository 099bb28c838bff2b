package stdio

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestDetachedDescendantWithNoEnvironmentIsEnded(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}
	held, holder, _ := os.Pipe()
	defer held.Close()
	cmd := exec.Command("/bin/sh", "-c", `read -r go; setsid env -i /bin/sh -c 'echo; exec sleep 60' & wait`)
	cmd.Env, cmd.Stdout = os.Environ(), holder
	stdin, _ := cmd.StdinPipe()
	tree, err := startGroup(cmd)
	if _ = holder.Close(); err != nil {
		t.Fatal(err)
	}
	_ = stdin.Close()
	_ = held.SetReadDeadline(time.Now().Add(30 * time.Second))
	if _, err := bufio.NewReader(held).ReadByte(); err != nil {
		t.Fatal(err)
	}
	tree.kill()
	_ = cmd.Wait()
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the descendant still holds its pipe: %v", err)
	}
}
