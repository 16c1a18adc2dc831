// Package gopls asks the Go language server about one file that exists only in memory.
package gopls

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

// Find returns the path of gopls, which "go install" may have put outside PATH, or "".
func Find() string {
	home, _ := os.UserHomeDir()
	places := []string{"", os.Getenv("GOBIN")}
	for _, dir := range append(filepath.SplitList(os.Getenv("GOPATH")), filepath.Join(home, "go")) {
		places = append(places, filepath.Join(dir, "bin"))
	}
	for _, dir := range places {
		if path, err := exec.LookPath(filepath.Join(dir, "gopls")); err == nil {
			return path
		}
	}
	return ""
}

type object = map[string]any

// Client talks to one gopls. It answers one question at a time.
type Client struct {
	file    string
	to      io.Writer
	replies chan packet

	mutex   sync.Mutex
	calls   int
	version int // of the file's text
	text    string
}

type packet struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  *struct{ Message string }
}

// NewClient returns a client for a Go file in the root of a module, given the
// standard input and output of a gopls process.
func NewClient(file string, to io.Writer, from io.Reader) *Client {
	c := &Client{file: file, to: to, replies: make(chan packet, 64)}
	go c.read(bufio.NewReader(from))
	return c
}

func (c *Client) read(from *bufio.Reader) {
	defer close(c.replies)
	for {
		head, err := textproto.NewReader(from).ReadMIMEHeader()
		length, _ := strconv.ParseInt(head.Get("Content-Length"), 10, 64)
		body, _ := io.ReadAll(io.LimitReader(from, length))
		var p packet
		if err != nil || json.Unmarshal(body, &p) != nil {
			return
		}
		switch {
		case p.Method == "":
			c.replies <- p
		case p.ID != nil:
			go c.write(object{"id": p.ID, "result": nil})
		}
	}
}

func (c *Client) write(message object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message)
	_, _ = fmt.Fprintf(c.to, "Content-Length: %d\r\n\r\n%s", len(body), body) // reading will fail too
}

func (c *Client) notify(method string, params object) {
	c.write(object{"method": method, "params": params})
}

func (c *Client) call(ctx context.Context, method string, params object, result any) error {
	c.calls++
	c.write(object{"id": c.calls, "method": method, "params": params})
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case p, open := <-c.replies:
			switch {
			case !open:
				return errors.New("gopls has stopped")
			case string(p.ID) != strconv.Itoa(c.calls): // its question timed out
			case p.Error != nil:
				return errors.New(p.Error.Message)
			default:
				return json.Unmarshal(p.Result, result)
			}
		}
	}
}

func uri(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}

func (c *Client) initialise(ctx context.Context) error {
	err := c.call(ctx, "initialize", object{
		"rootUri":      uri(filepath.Dir(c.file)),
		"capabilities": object{"textDocument": object{"hover": object{"contentFormat": []string{"plaintext"}}}},
		"initializationOptions": object{
			"diagnosticsTrigger": "Save", "deepCompletion": false, "matcher": "CaseInsensitive",
			"completeUnimported": false, "experimentalPostfixCompletions": false, "linksInHover": false,
		},
	}, new(any))
	c.notify("initialized", object{})
	return err
}

// ask puts a question about a byte offset in a text.
func (c *Client) ask(ctx context.Context, method, text string, offset int, result any) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.calls == 0 {
		if err := c.initialise(ctx); err != nil {
			return err
		}
	}
	if text != c.text {
		c.version, c.text = c.version+1, text
		document := object{"uri": uri(c.file), "version": c.version}
		if c.version == 1 {
			document["languageId"], document["text"] = "go", text
			c.notify("textDocument/didOpen", object{"textDocument": document})
		} else {
			c.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"text": text}}})
		}
	}
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return c.call(ctx, "textDocument/"+method, object{
		"textDocument": object{"uri": uri(c.file)},
		"position":     object{"line": strings.Count(text[:offset], "\n"), "character": len(utf16.Encode([]rune(line)))},
	}, result)
}

// Choice is one way to complete a name.
type Choice struct{ Text, Kind, Detail string }

var kinds = map[int]string{2: "method", 3: "function", 5: "field", 6: "variable", 7: "type", 8: "interface", 9: "module", 14: "keyword", 21: "constant", 22: "struct"}

// Complete returns the names that fit at an offset, best first.
func (c *Client) Complete(ctx context.Context, text string, offset int) ([]Choice, error) {
	type item struct {
		Label, Detail, SortText string
		Kind                    int
	}
	var list struct{ Items []item }
	err := c.ask(ctx, "completion", text, offset, &list)
	slices.SortStableFunc(list.Items, func(a, b item) int { return strings.Compare(a.SortText, b.SortText) })
	choices := make([]Choice, len(list.Items))
	for i, item := range list.Items {
		choices[i] = Choice{item.Label, kinds[item.Kind], item.Detail}
	}
	return choices, err
}

// Describe returns the declaration and documentation of the name at an offset.
func (c *Client) Describe(ctx context.Context, text string, offset int) (string, error) {
	var hover struct{ Contents struct{ Value string } }
	err := c.ask(ctx, "hover", text, offset, &hover)
	return strings.TrimSpace(hover.Contents.Value), err
}

// DescribeCall does the same for the function whose arguments hold an offset.
func (c *Client) DescribeCall(ctx context.Context, text string, offset int) (string, error) {
	var help struct {
		Signatures []struct {
			Label         string
			Documentation any
		}
	}
	if err := c.ask(ctx, "signatureHelp", text, offset, &help); err != nil || len(help.Signatures) == 0 {
		return "", err
	}
	documentation := help.Signatures[0].Documentation
	if marked, ok := documentation.(object); ok {
		documentation = marked["value"]
	}
	prose, _ := documentation.(string)
	return strings.TrimSpace(help.Signatures[0].Label + "\n\n" + prose), nil
}
