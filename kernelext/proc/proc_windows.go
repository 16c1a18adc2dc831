package proc

import (
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func ownGroup(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// group is a job object, which ends its processes when its last handle closes.
type group struct {
	job     windows.Handle
	process *os.Process
}

func adopt(process *os.Process) group {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{process: process}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return group{job, process}
}

func (g group) interrupt() { g.kill() }

func (g group) kill() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.process.Kill()
}

func (g group) release() { _ = windows.CloseHandle(g.job) }

// killOrphans has nothing to do, because jobs end with the process that made them.
func killOrphans(int) {}

// Shell returns the command that runs a line of the user's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("COMSPEC"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}

// namedPipe waits for its client at the first read or write.
type namedPipe struct {
	*os.File
	connect func()
}

func (p namedPipe) Read(b []byte) (int, error) {
	p.connect()
	return p.File.Read(b)
}

func (p namedPipe) Write(b []byte) (int, error) {
	p.connect()
	return p.File.Write(b)
}

// Pipe returns a one-way channel to or from a command that has yet to start,
// and the path by which the command opens its end. Call ended when the command
// has ended, so that reading stops.
func Pipe(_ *exec.Cmd, childWrites bool) (ours io.ReadWriteCloser, path string, ended func(), err error) {
	path = `\\.\pipe\edmlab-` + rand.Text()
	access, childAccess := uint32(windows.PIPE_ACCESS_OUTBOUND), os.O_RDONLY
	if childWrites {
		access, childAccess = windows.PIPE_ACCESS_INBOUND, os.O_WRONLY
	}
	handle, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(path), access|windows.FILE_FLAG_FIRST_PIPE_INSTANCE,
		windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS, 1, 1<<16, 1<<16, 0, nil)
	if err != nil {
		return nil, "", nil, err
	}
	ended = func() {
		// If the command never connected, connecting in its place ends the wait.
		if client, err := os.OpenFile(path, childAccess, 0); err == nil {
			_ = client.Close()
		}
	}
	connect := sync.OnceFunc(func() { _ = windows.ConnectNamedPipe(handle, nil) })
	return namedPipe{os.NewFile(uintptr(handle), path), connect}, path, ended, nil
}

// WatchParent calls gone when the process that started this one has ended.
// On Windows, Jupyter's JPY_PARENT_PID is an inherited handle to that process.
func WatchParent(handle string, gone func()) {
	number, err := strconv.ParseUint(handle, 10, 64)
	if err != nil {
		return
	}
	if _, err := windows.WaitForSingleObject(windows.Handle(number), windows.INFINITE); err == nil {
		gone()
	}
}
