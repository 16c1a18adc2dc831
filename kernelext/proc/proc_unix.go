//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// group is a process and its descendants.
type group int

func adopt(process *os.Process) group {
	if runtime.GOOS == "linux" {
		// When memory runs out, the system should end the cell rather than the kernel.
		_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", process.Pid), []byte("1000"), 0)
	}
	return group(process.Pid)
}

func (g group) interrupt() { _ = syscall.Kill(-int(g), syscall.SIGINT) }
func (g group) kill()      { _ = syscall.Kill(-int(g), syscall.SIGKILL) }
func (g group) release()   { g.kill() }

func killOrphans(id int) { group(id).kill() }

// Shell returns the command that runs a line of the user's shell.
func Shell(line string) *exec.Cmd {
	if bash, err := exec.LookPath("bash"); err == nil {
		return exec.Command(bash, "-c", line)
	}
	return exec.Command("sh", "-c", line)
}

// Pipe returns a one-way channel to or from a command that has yet to start,
// and the path by which the command opens its end. Call ended when the command
// has ended, so that reading stops.
func Pipe(cmd *exec.Cmd, childWrites bool) (ours io.ReadWriteCloser, path string, ended func(), err error) {
	near, far, err := os.Pipe()
	if err != nil {
		return nil, "", nil, err
	}
	if !childWrites {
		near, far = far, near
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, far)
	return near, fmt.Sprintf("/dev/fd/%d", 2+len(cmd.ExtraFiles)), func() { _ = far.Close() }, nil
}

// WatchParent calls gone when the process that started this one has ended.
// Jupyter describes itself in JPY_PARENT_PID, which only Windows needs.
func WatchParent(_ string, gone func()) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(500 * time.Millisecond)
	}
	gone()
}
