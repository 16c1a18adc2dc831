package jupyter_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"edmlab/internal/testenv"
)

func TestAWrongSignatureIsDropped(t *testing.T) {
	c := startKernel(t)
	forged := c.sendSigned("another key", "shell", "execute_request", object{"code": "%env A forged"})
	stop := c.sendSigned("", "control", "shutdown_request", object{})
	_ = c.sockets["shell"].Send(zmq4.NewMsgString("no message at all"))
	c.await(c.send("control", "kernel_info_request", object{}), "kernel_info_reply")
	if text := c.printed(c.execute("!echo A=$A")); text != "A=\n" || c.all(forged, "status") != nil || c.all(stop, "shutdown_reply") != nil {
		t.Errorf("a forged message had an effect: %q", text)
	}
	_ = c.sockets["hb"].Send(zmq4.NewMsgString("ping"))
	if echo, err := c.sockets["hb"].Recv(); err != nil || string(echo.Bytes()) != "ping" {
		t.Errorf("the heartbeat gave %q, %v", echo.Bytes(), err)
	}
}

func TestOutputArrivesWholeAndInItsOwnCell(t *testing.T) {
	c := startKernel(t)
	flood, next := c.execute("for i := range 50000 { fmt.Println(i + 1) }"), c.execute(`fmt.Println("next")`)
	bar := c.execute("report := nb.Progress(\"folds\")\nreport(0, 2)\nreport(2, 2)")
	var want strings.Builder
	for i := range 50000 {
		fmt.Fprintln(&want, i+1)
	}
	if got := c.printed(flood); got != want.String() || len(got) != 288_894 || c.printed(next) != "next\n" {
		t.Errorf("the cells printed %d bytes and %q", len(got), c.printed(next))
	}
	c.printed(bar)
	if updates := fmt.Sprint(c.all(bar, "update_display_data")); !strings.Contains(updates, "folds: 2 of 2") {
		t.Errorf("the bar's updates were %s", updates)
	}

	asks := c.execute("line, _ := bufio.NewReader(os.Stdin).ReadString('\\n')\nfmt.Print(\"hello, \", line)")
	c.await(asks, "input_request")
	c.send("stdin", "input_reply", object{"value": "Ana"})
	if got := c.printed(asks); got != "hello, Ana\n" {
		t.Errorf("after input the cell printed %q", got)
	}
}

// startLoop runs a cell that ignores interrupts, and a child of it, with another
// cell queued. Both processes hold one connection, so its end shows that neither is left.
func startLoop(c *client) (loop, queued string, ended func()) {
	c.t.Helper()
	listener, err := net.Listen("unix", filepath.Join(filepath.Dir(c.kernel.Args[2]), "loop"))
	if err != nil {
		c.t.Fatal(err)
	}
	defer listener.Close()
	_ = listener.(*net.UnixListener).SetDeadline(time.Now().Add(patience))
	loop = c.execute(fmt.Sprintf(`signal.Ignore(os.Interrupt)
socket, _ := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
syscall.Connect(socket, &syscall.SockaddrUnix{Name: %q})
child := exec.Command("sh", "-c", "echo; exec sleep 600")
child.Stdout = os.NewFile(uintptr(socket), "")
child.Start()
for {}`, listener.Addr()))
	queued = c.execute(`fmt.Println("ran")`)
	held, err := listener.Accept()
	if err != nil {
		c.t.Fatal(err, c.all(loop, "error"))
	}
	_ = held.SetDeadline(time.Now().Add(patience))
	_, _ = bufio.NewReader(held).ReadByte()
	return loop, queued, func() {
		c.t.Helper()
		defer held.Close()
		if _, err := io.ReadAll(held); err != nil {
			c.t.Error("the cell or its child is still running:", err)
		}
	}
}

func TestInterruptEndsTheCellAndAbortsTheQueue(t *testing.T) {
	c := startKernel(t)
	c.execute("func answer() int { return 42 }")
	loop, queued, ended := startLoop(c)
	c.await(c.send("control", "interrupt_request", object{}), "interrupt_reply")
	ended()
	if reply := c.await(loop, "execute_reply"); reply["status"] != "error" || reply["ename"] != "Interrupted" {
		t.Errorf("the loop's reply was %v", reply)
	}
	if reply := c.await(queued, "execute_reply"); reply["status"] != "aborted" || c.printed(queued) != "" {
		t.Errorf("the queued cell's reply was %v", reply)
	}
	if got := c.printed(c.execute("fmt.Println(answer())")); got != "42\n" {
		t.Errorf("a new cell printed %q", got)
	}
}

func TestNothingOutlivesTheKernel(t *testing.T) {
	for name, end := range map[string]func(*client){
		"killed":    func(c *client) { _ = c.kernel.Process.Kill() },
		"shut down": func(c *client) { c.await(c.send("control", "shutdown_request", object{}), "shutdown_reply") },
	} {
		t.Run(name, func(t *testing.T) {
			c := startKernel(t)
			_, _, ended := startLoop(c)
			folders, _ := os.ReadDir(c.scratch)
			if info, _ := folders[0].Info(); len(folders) != 1 || info.Mode().Perm() != 0o700 {
				t.Errorf("the scratch folders are %v, with mode %v", folders, info.Mode())
			}
			end(c)
			ended()
			eventually(t, "the scratch folder is gone", c.swept)
		})
	}
}

func TestHelpWhileTyping(t *testing.T) {
	testenv.Program(t, "gopls")
	c := startKernel(t)
	c.printed(c.execute("type pupil struct{ año, mark int }\nbest := pupil{}"))
	for _, test := range []struct{ kind, code, want string }{
		{"complete", "_ = \"😀\"; best.añ‸ + 1", "cursor_end:16 cursor_start:14 matches:[año]"},
		{"complete", "func f() {\n\tif bes‸", "matches:[best]"},
		{"complete", "%%\nsurviv‸", "matches:[survival]"},
		{"complete", "%wh‸", "matches:[%who %whos]"},
		{"inspect", "strings.Rep‸eat", "count copies"},
		{"inspect", "strings.Repeat(\"a\", ‸", "count copies"},
	} {
		before, after, _ := strings.Cut(test.code, "‸")
		id := c.send("shell", test.kind+"_request", object{"code": before + after, "cursor_pos": len([]rune(before))})
		if got := fmt.Sprint(c.await(id, test.kind+"_reply")); !strings.Contains(got, test.want) {
			t.Errorf("%q gave %s, want %s", test.code, got, test.want)
		}
	}
}
