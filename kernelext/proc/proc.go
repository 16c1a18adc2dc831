// Package proc runs child processes so that none outlives its cell or its
// kernel, and owns the scratch folder that goes when the kernel goes.
package proc

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

// janitorVariable makes any program that links this package the janitor of a folder.
const janitorVariable = "EDMLAB_JANITOR"

func init() {
	if dir := os.Getenv(janitorVariable); dir != "" {
		// A logout or a batch system signals every process at once.
		signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		sweepWhenOrphaned(dir, os.Stdin)
		os.Exit(0)
	}
}

// Scratch is a private folder, and the processes that work in it. A janitor
// process removes both if this process is killed.
type Scratch struct {
	Dir string

	janitor *exec.Cmd
	groups  io.WriteCloser // tells the janitor of groups that start (n) and end (-n)
}

// NewScratch makes a folder that only the user can read.
func NewScratch() (*Scratch, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Go's own setting for systems whose temporary folder cannot run programs.
	dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "edmlab-kernel-")
	if err != nil {
		return nil, err
	}
	s := &Scratch{Dir: dir, janitor: exec.Command(self)}
	s.janitor.Env = append(os.Environ(), janitorVariable+"="+dir)
	ownGroup(s.janitor)
	if s.groups, err = s.janitor.StdinPipe(); err == nil {
		err = s.janitor.Start()
	}
	if err != nil {
		_ = os.Remove(dir)
		return nil, err
	}
	return s, nil
}

// Close removes the folder.
func (s *Scratch) Close() error {
	_ = s.groups.Close()
	_ = s.janitor.Wait()
	return os.RemoveAll(s.Dir)
}

func sweepWhenOrphaned(dir string, groups io.Reader) {
	running := map[int]bool{}
	for lines := bufio.NewScanner(groups); lines.Scan(); {
		if id, _ := strconv.Atoi(lines.Text()); id > 0 {
			running[id] = true
		} else {
			delete(running, -id)
		}
	}
	for id := range running {
		killOrphans(id)
	}
	// A process that is dying may still hold or write files.
	for try := 0; os.RemoveAll(dir) != nil && try < 20; try++ {
		time.Sleep(100 * time.Millisecond)
	}
}

// grace is how long an interrupted process has to end by itself.
const grace = 400 * time.Millisecond

// Run runs a command to its end, or until the context is done, and then ends
// whatever the command started.
func (s *Scratch) Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ownGroup(cmd)
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return err
	}
	g := adopt(cmd.Process)
	fmt.Fprintln(s.groups, cmd.Process.Pid)
	defer fmt.Fprintln(s.groups, -cmd.Process.Pid)
	defer g.release()

	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	g.interrupt()
	defer time.AfterFunc(grace, g.kill).Stop()
	return cmp.Or(ctx.Err(), <-ended)
}
