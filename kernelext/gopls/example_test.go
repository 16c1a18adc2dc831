package gopls_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"edmlab/kernelext/gopls"
)

// Recorded replies stand in for the standard output of the program that Find names.
func Example() {
	var replies strings.Builder
	for _, reply := range []string{`{"id":1,"result":{}}`, `{"id":2,"result":{"items":[{"label":"len","kind":3}]}}`} {
		fmt.Fprintf(&replies, "Content-Length: %d\r\n\r\n%s", len(reply), reply)
	}
	client := gopls.NewClient("/module/draft.go", io.Discard, strings.NewReader(replies.String()))
	text := "package main\nvar n = le"
	fmt.Println(client.Complete(context.Background(), text, len(text)))
	// Output: [{len function }] <nil>
}
