package testbrowser

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"alquerque/internal/testkit"
)

// Page is what a test can do in either browser. Every method ends the test if it fails.
type Page interface {
	// Visit loads an address.
	Visit(address string)
	// Type presses the keys of a text.
	Type(text string)
	// PressMouse and ReleaseMouse work the left button at a place in the window.
	PressMouse(x, y int)
	ReleaseMouse(x, y int)

	// awaitText returns the value of a promise of a string.
	awaitText(promise string) string
	test() testing.TB
}

// Await returns the value of a JavaScript expression, which may use await.
func Await[T any](page Page, expression string) (value T) {
	t := page.test()
	t.Helper()
	text := page.awaitText(`(async () => JSON.stringify(await (` + expression + `) ?? null))()`)
	testkit.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// WaitFor waits until a JavaScript condition holds.
func WaitFor(page Page, condition string, args ...any) {
	page.test().Helper()
	condition = fmt.Sprintf(condition, args...)
	const script = `new Promise((resolve) => {
		const deadline = Date.now() + %d;
		(function look() {
			if (%s) resolve("");
			else if (Date.now() > deadline) resolve("the page reads: " + document.body.innerText);
			else setTimeout(look, 10);
		})();
	})`
	if text := Await[string](page, fmt.Sprintf(script, stepTimeout.Milliseconds()*3/4, condition)); text != "" {
		page.test().Fatalf("waited in vain for %s; %s", condition, text)
	}
}

// Spot is a place in the window.
type Spot struct{ X, Y int }

// Centre waits until an element is visible, scrolls to it if need be, and returns its centre.
func Centre(page Page, selector string) Spot {
	page.test().Helper()
	WaitFor(page, `document.querySelector(%q)?.checkVisibility()`, selector)
	return Await[Spot](page, fmt.Sprintf(`((element) => {
		element.scrollIntoView({ block: "nearest" });
		const [box] = element.getClientRects();
		return { X: Math.round(box.x + box.width / 2), Y: Math.round(box.y + box.height / 2) };
	})(document.querySelector(%q))`, selector))
}

// Press holds the mouse button down on an element's [Centre]. The button is released
// at the same place, whatever is there by then.
func Press(page Page, selector string) (release func()) {
	page.test().Helper()
	at := Centre(page, selector)
	page.PressMouse(at.X, at.Y)
	return func() { page.ReleaseMouse(at.X, at.Y) }
}

// Click clicks an element with the mouse, once it is visible.
func Click(page Page, selector string) {
	page.test().Helper()
	Press(page, selector)()
}

// Visit is part of Page.
func (tab Tab) Visit(address string) { tab.Do(chromedp.Navigate(address)) }

// Type is part of Page.
func (tab Tab) Type(text string) { tab.Do(chromedp.KeyEvent(text)) }

// PressMouse is part of Page.
func (tab Tab) PressMouse(x, y int) { tab.mouse("mousePressed", x, y) }

// ReleaseMouse is part of Page.
func (tab Tab) ReleaseMouse(x, y int) { tab.mouse("mouseReleased", x, y) }

func (tab Tab) mouse(event input.DispatchMouseEventType, x, y int) {
	tab.Do(chromedp.MouseEvent(event, float64(x), float64(y), chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (tab Tab) awaitText(promise string) string {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
}

func (tab Tab) test() testing.TB { return tab.t }
