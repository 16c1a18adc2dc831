// Package browsertest drives a page in headless Chromium.
package browsertest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"edmlab/internal/testenv"
)

// PhoneWidth is the width of the screen, in CSS pixels.
const PhoneWidth = 360

// Page is an open page. A step that fails ends the test.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Phone serves html on loopback and opens it on a narrow touch screen.
func Phone(t testing.TB, html string) Page {
	t.Helper()
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html) // a page cut short fails the test
	}))
	t.Cleanup(server.Close)
	const patience = 3 * time.Minute
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	t.Cleanup(stopClock)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.WSURLReadTimeout(patience),
		// No name resolves, so the browser's own services reach nothing.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	page := Page{t, ctx}
	page.Do(chromedp.EmulateViewport(PhoneWidth, 740, chromedp.EmulateMobile, chromedp.EmulateTouch), chromedp.Navigate(server.URL))
	return page
}

// Do takes the steps in turn.
func (p Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// Eval returns the value of a JavaScript expression as text.
func (p Page) Eval(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}
