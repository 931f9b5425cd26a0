//go:build !race

package serve

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"alquerque/game"
	"alquerque/internal/testbrowser"
)

// visitor is a person at a browser of their own.
type visitor struct {
	testbrowser.Tab
	t *testing.T
	// pick picks a point with the mouse, unless another device is chosen.
	pick func(point string)
}

// visit opens the page. Chromium logs every refused request, so those that a test
// expects are named by a part of that message.
func visit(t *testing.T, browser testbrowser.Browser, url string, expected ...string) *visitor {
	t.Helper()
	v := &visitor{Tab: browser.Open(t, url, expected...), t: t}
	v.pick = func(point string) { v.Click(at(point)) }
	v.prefer("prefers-reduced-motion", "reduce")
	v.await(`document.body.dataset.page`)
	return v
}

func at(point string) string { return fmt.Sprintf(`[data-point="%s"]`, point) }

func (v *visitor) prefer(feature, value string) {
	v.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
		return err
	}))
}

func (v *visitor) useTouch() {
	v.UsePhone()
	v.pick = func(point string) { v.Do(chromedp.Tap(chromedp.CSS(at(point)))) }
}

func (v *visitor) useKeyboard() {
	v.pick = func(point string) { v.Do(chromedp.KeyEvent(point)) }
}

// swipe drags a finger from one point to another.
func (v *visitor) swipe(from, to string) {
	centre := func(point string) []*input.TouchPoint {
		xy := testbrowser.Eval[[2]float64](v.Tab, fmt.Sprintf(`((r) => [r.x + r.width/2, r.y + r.height/2])(document.querySelector(%q).getBoundingClientRect())`, at(point)))
		return []*input.TouchPoint{{X: xy[0], Y: xy[1]}}
	}
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: centre(from)}, {Type: "touchMove", TouchPoints: centre(to)}, {Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		v.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			_, err := cdp.Call(ctx, target, input.DispatchTouchEvent, event)
			return err
		}))
	}
}

func (v *visitor) eval(script string) {
	v.t.Helper()
	testbrowser.Eval[bool](v.Tab, script+"; true")
}

// choose sets a field as typing in it or picking from it would.
func (v *visitor) choose(selector, value string) {
	v.t.Helper()
	if got := testbrowser.Eval[string](v.Tab, fmt.Sprintf(
		`((f) => (f.value = %q, f.dispatchEvent(new Event("change", {bubbles: true})), f.value))(document.querySelector(%q))`, value, selector)); got != value {
		v.t.Fatalf("%s does not take %q", selector, value)
	}
}

// await waits until a condition holds and the page has nothing left to do.
func (v *visitor) await(condition string, args ...any) {
	v.t.Helper()
	v.waitFor(`(` + fmt.Sprintf(condition, args...) + `) && !document.querySelector("[data-busy]")`)
}

func (v *visitor) waitFor(condition string) {
	v.t.Helper()
	const script = `new Promise((resolve) => {
		const deadline = Date.now() + %d;
		(function look() {
			if (%s) resolve("");
			else if (Date.now() > deadline) resolve("the page reads: " + document.body.innerText);
			else setTimeout(look, 10);
		})();
	})`
	if page := testbrowser.Run(v.Tab, chromedp.Evaluate[string](fmt.Sprintf(script, time.Minute.Milliseconds(), condition), chromedp.EvalAwaitPromise)); page != "" {
		v.t.Fatalf("waited in vain for %s; %s", condition, page)
	}
}

// sees waits until a visible element holds a text.
func (v *visitor) sees(selector, text string) {
	v.t.Helper()
	v.await(`((e) => e?.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

// marks waits until exactly these points, in reading order, match a selector.
func (v *visitor) marks(selector, points string) {
	v.t.Helper()
	v.await(`[...document.querySelectorAll(%q)].map((p) => p.dataset.point).join(" ") === %q`, ".point"+selector, points)
}

func (v *visitor) shows(p game.Position) {
	v.t.Helper()
	v.await(`document.querySelector("#stage").dataset.fen === %q`, p.String())
}

func (v *visitor) fen() string {
	return testbrowser.Eval[string](v.Tab, `document.querySelector("#stage").dataset.fen`)
}

func (v *visitor) picks(points string) {
	v.t.Helper()
	for point := range strings.FieldsSeq(points) {
		v.pick(point)
	}
}

func (v *visitor) plays(m game.Move) {
	v.t.Helper()
	for _, point := range m.Path() {
		v.pick(point.String())
	}
}

func (v *visitor) begins(mode string) {
	v.t.Helper()
	v.Click(fmt.Sprintf(`[name="mode"][value="%s"]`, mode))
	v.Click("#start")
	v.await(`document.body.dataset.page === "game"`)
}

// does clicks an action's button. It waits for the answer to the last action, which may move the buttons.
func (v *visitor) does(action string) {
	v.t.Helper()
	button := fmt.Sprintf(`[data-action="%s"][aria-disabled="false"]`, action)
	v.await(`document.querySelector(%q)`, button)
	v.Click(button)
}

func (v *visitor) location() string { return testbrowser.Run(v.Tab, chromedp.Location()) }

func (v *visitor) reload() {
	v.t.Helper()
	v.Do(chromedp.Reload())
	v.await(`document.body.dataset.page`)
}

// Click clicks an element with the mouse, once it is visible.
func (v *visitor) Click(selector string) {
	v.t.Helper()
	release := v.Press(selector)
	release()
}

// Press waits until an element is visible, and holds the mouse button down on its
// centre. The button is released at the same place, whatever is there by then.
func (v *visitor) Press(selector string) (release func()) {
	v.t.Helper()
	const findCentre = `new Promise(function look(resolve) {
		const element = document.querySelector(%q);
		if (!element?.checkVisibility()) return setTimeout(look, 10, resolve);
		element.scrollIntoViewIfNeeded();
		const [box] = element.getClientRects();
		resolve([box.x + box.width / 2, box.y + box.height / 2]);
	})`
	centre := testbrowser.Run(v.Tab, chromedp.Evaluate[[2]float64](fmt.Sprintf(findCentre, selector), chromedp.EvalAwaitPromise))
	x, y := centre[0], centre[1]
	v.Do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	return func() {
		v.t.Helper()
		v.Do(chromedp.MouseEvent("mouseReleased", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
}
