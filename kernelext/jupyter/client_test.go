package jupyter_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"edmlab/internal/nbtest"
)

func TestMain(m *testing.M) { nbtest.Main(m) }

// patience bounds waits that take milliseconds unless the machine is busy or has compiled nothing yet.
const patience = 5 * time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(min(10*time.Millisecond+time.Since(start)/5, time.Second)) {
		if time.Since(start) > patience {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

type object = map[string]any

type received struct {
	kind, parent string
	content      object
}

// client speaks the protocol to a real kernel process, with none of the kernel's own code.
type client struct {
	t       *testing.T
	kernel  *exec.Cmd
	key     string
	scratch string // holds the kernel's folder
	sockets map[string]zmq4.Socket
	inbox   chan received
	seen    []received
}

func startKernel(t *testing.T) *client {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("this client uses Unix sockets, which no other test can take from it")
	}
	t.Parallel()
	dir, err := os.MkdirTemp("", "k") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	c := &client{t: t, key: rand.Text(), scratch: t.TempDir(), sockets: map[string]zmq4.Socket{}, inbox: make(chan received, 1<<12)}
	connection := object{"transport": "ipc", "ip": filepath.Join(dir, "s"), "key": c.key, "signature_scheme": "hmac-sha256"}
	for i, name := range []string{"shell", "control", "stdin", "iopub", "hb"} {
		connection[name+"_port"] = i + 1
	}
	text, _ := json.Marshal(connection)
	if err := os.WriteFile(filepath.Join(dir, "connection.json"), text, 0o600); err != nil {
		t.Fatal(err)
	}
	c.kernel = nbtest.Command(t, "kernel", filepath.Join(dir, "connection.json"))
	c.kernel.Env = append(c.kernel.Env, "GOTMPDIR="+c.scratch)
	if err := c.kernel.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = c.kernel.Process.Kill()
		_ = c.kernel.Wait()
		eventually(t, "the scratch folder is gone", c.swept)
	})
	options := []zmq4.Option{
		zmq4.WithID(zmq4.SocketIdentity("client")), zmq4.WithLogger(log.New(io.Discard, "", 0)),
		zmq4.WithDialerRetry(20 * time.Millisecond), zmq4.WithDialerMaxRetries(int(patience / (20 * time.Millisecond))),
	}
	for name, socket := range map[string]zmq4.Socket{
		"shell": zmq4.NewDealer(t.Context(), options...), "control": zmq4.NewDealer(t.Context(), options...),
		"stdin": zmq4.NewDealer(t.Context(), options...), "iopub": zmq4.NewSub(t.Context(), options...), "hb": zmq4.NewReq(t.Context(), options...),
	} {
		if err := socket.Dial(fmt.Sprintf("ipc://%s-%d", connection["ip"], connection[name+"_port"])); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = socket.Close() })
		if c.sockets[name] = socket; name != "hb" {
			go c.listen(socket)
		}
	}
	_ = c.sockets["iopub"].SetOption(zmq4.OptionSubscribe, "")
	eventually(t, "the subscription has begun", func() bool {
		c.await(c.send("shell", "kernel_info_request", object{}), "kernel_info_reply")
		return len(c.all("", "status")) > 0
	})
	return c
}

func (c *client) swept() bool {
	left, _ := os.ReadDir(c.scratch)
	return len(left) == 0
}

func sign(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// listen passes on the messages that are rightly signed.
func (c *client) listen(socket zmq4.Socket) {
	for {
		message, err := socket.Recv()
		if err != nil {
			return
		}
		frames := message.Frames[len(message.Frames)-5:]
		var header, parent, content object
		_, _, _ = json.Unmarshal(frames[1], &header), json.Unmarshal(frames[2], &parent), json.Unmarshal(frames[4], &content)
		if hmac.Equal(frames[0], sign(c.key, frames[1:])) {
			c.inbox <- received{fmt.Sprint(header["msg_type"]), fmt.Sprint(parent["msg_id"]), content}
		}
	}
}

func (c *client) send(socket, kind string, content object) (id string) {
	return c.sendSigned(c.key, socket, kind, content)
}

func (c *client) sendSigned(key, socket, kind string, content object) (id string) {
	id = rand.Text()
	header, _ := json.Marshal(object{"msg_id": id, "msg_type": kind, "session": "test", "version": "5.4"})
	body, _ := json.Marshal(content)
	parts := [][]byte{header, []byte("{}"), []byte("{}"), body}
	if err := c.sockets[socket].Send(zmq4.NewMsgFrom(append([][]byte{[]byte("<IDS|MSG>"), sign(key, parts)}, parts...)...)); err != nil {
		c.t.Fatal(err)
	}
	return id
}

func (c *client) execute(code string) (id string) {
	return c.send("shell", "execute_request", object{"code": code, "allow_stdin": true})
}

// all returns the contents of the messages of a kind so far, for one request or for any.
func (c *client) all(id, kind string) (contents []object) {
	for len(c.inbox) > 0 {
		c.seen = append(c.seen, <-c.inbox)
	}
	for _, m := range c.seen {
		if m.kind == kind && (m.parent == id || id == "") {
			contents = append(contents, m.content)
		}
	}
	return contents
}

func (c *client) await(id, kind string) object {
	c.t.Helper()
	eventually(c.t, kind+" comes", func() bool { return len(c.all(id, kind)) > 0 })
	return c.all(id, kind)[0]
}

// printed waits for a cell to end, and returns its streams.
func (c *client) printed(id string) (text string) {
	c.t.Helper()
	eventually(c.t, "the kernel is idle", func() bool { return len(c.all(id, "status")) == 2 })
	for _, stream := range c.all(id, "stream") {
		text += stream["text"].(string)
	}
	return text
}
