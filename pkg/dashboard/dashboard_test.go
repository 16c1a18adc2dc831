package dashboard_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"edmlab/internal/browsertest"
	"edmlab/pkg/chart"
	"edmlab/pkg/dashboard"
)

const markup = `</script><!--<img src=x onerror="window.ran=1">&"`

func fragment(t *testing.T, minGroup int) string {
	t.Helper()
	controls := []dashboard.Control{
		{Label: "Units " + markup, Options: []string{"none", "one", markup}, Slider: true},
		{Label: "Campus", Options: []string{"North", "South " + markup, "Annex"}, Start: 1},
	}
	explorer, err := dashboard.New("Title "+markup, controls, func(chosen []int) (dashboard.View, error) {
		return dashboard.View{
			Headline: fmt.Sprint("setting ", chosen), Note: markup, People: []int{40, 0, 4}[chosen[1]],
			Figure: chart.New(markup, "x", "y", chart.Line{Y: []float64{1, 2}}),
			Bars: []dashboard.Bar{
				{Label: strings.Repeat("long", 30) + markup, Value: float64(2 + chosen[0]), Text: markup, Marks: []float64{2}, People: 5},
				{Label: "tiny group", Value: 400, Text: "tiny value", People: 4},
				{Label: "unknown", Value: math.NaN()},
			},
		}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	shown, err := explorer.Display(minGroup)
	if err != nil {
		t.Fatal(err)
	}
	return shown["text/html"]
}

func TestSmallGroupsAreNotInTheSource(t *testing.T) {
	public, private := fragment(t, 0), fragment(t, 5)
	// The hidden 400 would also give itself away by shrinking the other bars.
	for _, secret := range []string{"tiny group", "tiny value", "setting [0 2]", "width:0.5%"} {
		if !strings.Contains(public, secret) || strings.Contains(private, secret) {
			t.Errorf("%q should be in the public page alone", secret)
		}
	}
}

func TestBadControlsAreRefused(t *testing.T) {
	fifty := dashboard.Control{Options: make([]string, 50)}
	for want, controls := range map[string][]dashboard.Control{
		"at least one": nil, "has 0 options": {{}}, "more than 2000": {fifty, fifty}, "no view": {fifty},
	} {
		_, err := dashboard.New("", controls, func([]int) (dashboard.View, error) { return dashboard.View{}, errors.New("no view") })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestKeyboardAndTouchMoveOnlyTheirOwnExplorer(t *testing.T) {
	one := fragment(t, 5)
	page := browsertest.Phone(t, `<!doctype html><link rel="icon" href="data:,"><meta name="viewport" content="width=device-width">`+one+one)
	expect := func(expression, want string) {
		t.Helper()
		if got := page.Eval(expression); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
	const headlines = `[...document.querySelectorAll(".headline")].map(p => p.textContent).join("; ")`
	expect(headlines, "setting [0 1]; setting [0 1]")
	expect(`document.querySelector(".bar i").style.width`, "50%")

	page.Do(chromedp.KeyEvent(kb.Tab + kb.ArrowRight + kb.ArrowRight))
	expect(headlines, "setting [2 1]; setting [0 1]")
	expect(`document.querySelector(".bar i").style.width`, "100%")
	expect(`document.activeElement.getAttribute("aria-valuetext")`, markup)
	expect(`document.querySelector(".note").textContent.startsWith(document.querySelector(".bar b").textContent)`, "true")

	page.Do(chromedp.KeyEvent(kb.Tab + kb.ArrowUp))
	expect(headlines, "setting [2 0]; setting [0 1]")

	page.Do(chromedp.Tap(chromedp.CSS("input"))) // in the middle of the slider
	expect(headlines, "setting [1 0]; setting [0 1]")

	expect(`document.querySelectorAll(":is(input, select)[data-lm-suppress-shortcuts]").length`, "4") // for JupyterLab
	expect(`window.ran`, "undefined")
	expect(`document.documentElement.scrollWidth`, fmt.Sprint(browsertest.PhoneWidth))
	expect(`performance.getEntriesByType("resource").length`, "0")
}
