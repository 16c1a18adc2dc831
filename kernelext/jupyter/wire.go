package jupyter

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"
)

const protocolVersion = "5.4"

// Connection is the file by which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Scheme    string `json:"signature_scheme"`
	Key       string `json:"key"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

// ReadConnection reads a connection file.
func ReadConnection(name string) (Connection, error) {
	var c Connection
	text, err := os.ReadFile(name)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", name, err)
	}
	if c.Key != "" && c.Scheme != "hmac-sha256" {
		return c, fmt.Errorf("%s asks for the signature scheme %q; only hmac-sha256 is supported", name, c.Scheme)
	}
	return c, nil
}

func (c Connection) address(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

type header struct {
	ID      string `json:"msg_id"`
	Type    string `json:"msg_type"`
	Session string `json:"session"`
	User    string `json:"username"`
	Date    string `json:"date"`
	Version string `json:"version"`
}

// message is a message that was received.
type message struct {
	header
	socket                               zmq4.Socket
	route                                [][]byte
	rawHeader, parent, metadata, content []byte
	arrived                              time.Time
}

type object = map[string]any

// wire is a kernel's five sockets.
type wire struct {
	shell, control, stdin, iopub, heartbeat zmq4.Socket
	key                                     []byte
	session                                 string
}

func listen(ctx context.Context, c Connection) (*wire, error) {
	silent := zmq4.WithLogger(log.New(io.Discard, "", 0))
	w := &wire{
		shell: zmq4.NewRouter(ctx, silent), control: zmq4.NewRouter(ctx, silent), stdin: zmq4.NewRouter(ctx, silent),
		iopub: zmq4.NewPub(ctx, silent), heartbeat: zmq4.NewRep(ctx, silent),
		key: []byte(c.Key), session: rand.Text(),
	}
	for i, port := range []int{c.IOPub, c.Heartbeat, c.Stdin, c.Control, c.Shell} {
		if err := w.sockets()[i].Listen(c.address(port)); err != nil {
			w.close()
			return nil, err
		}
	}
	return w, nil
}

func (w *wire) sockets() []zmq4.Socket {
	return []zmq4.Socket{w.iopub, w.heartbeat, w.stdin, w.control, w.shell}
}

func (w *wire) close() {
	for _, socket := range w.sockets() {
		_ = socket.Close()
	}
}

var delimiter = []byte("<IDS|MSG>")

func (w *wire) sign(parts [][]byte) []byte {
	if len(w.key) == 0 {
		return []byte{}
	}
	mac := hmac.New(sha256.New, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (w *wire) decode(frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it is not a Jupyter message")
	}
	parts := frames[at+2 : at+6]
	if len(w.key) > 0 && !hmac.Equal(frames[at+1], w.sign(parts)) {
		return nil, errors.New("its signature is wrong")
	}
	m := &message{route: frames[:at], rawHeader: parts[0], parent: parts[1], metadata: parts[2], content: parts[3], arrived: time.Now()}
	return m, json.Unmarshal(m.rawHeader, &m.header)
}

// receive hands on each good message from a socket until the context ends.
func (w *wire) receive(ctx context.Context, socket zmq4.Socket, handle func(*message)) {
	for ctx.Err() == nil {
		received, err := socket.Recv()
		if err != nil {
			continue
		}
		m, err := w.decode(received.Frames)
		if err != nil {
			log.Printf("edmlab kernel: dropped a message: %v", err)
			continue
		}
		m.socket = socket
		handle(m)
	}
}

func (w *wire) echoHeartbeat(ctx context.Context) {
	for ctx.Err() == nil {
		if ping, err := w.heartbeat.Recv(); err == nil {
			_ = w.heartbeat.Send(ping)
		}
	}
}

func (w *wire) send(socket zmq4.Socket, route [][]byte, parent *message, kind string, content object) {
	head, _ := json.Marshal(header{rand.Text(), kind, w.session, "kernel", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), protocolVersion})
	body, err := json.Marshal(content)
	if err != nil {
		w.publish(parent, "stream", object{"name": "stderr", "text": fmt.Sprintf("This output cannot be shown: %v\n", err)})
		return
	}
	parts := [][]byte{head, []byte("{}"), []byte("{}"), body}
	if parent != nil {
		parts[1] = parent.rawHeader
	}
	// A client that has gone away is not the kernel's fault.
	_ = socket.Send(zmq4.NewMsgFrom(slices.Concat(route, [][]byte{delimiter, w.sign(parts)}, parts)...))
}

func (w *wire) reply(request *message, content object) {
	if content["status"] == nil {
		content["status"] = "ok"
	}
	w.send(request.socket, request.route, request, strings.TrimSuffix(request.Type, "_request")+"_reply", content)
}

func (w *wire) publish(parent *message, kind string, content object) {
	w.send(w.iopub, [][]byte{[]byte(kind)}, parent, kind, content)
}

func (w *wire) status(parent *message, state string) {
	w.publish(parent, "status", object{"execution_state": state})
}
