//go:build !race

package serve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"alquerque/cmd/internal/serve/rooms"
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
	testbrowser.Call(v.Tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
}

func (v *visitor) useTouch() {
	v.UsePhone()
	v.pick = func(point string) { v.Tap(at(point)) }
}

func (v *visitor) useKeyboard() {
	v.pick = func(point string) { v.Do(chromedp.KeyEvent(point)) }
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
	testbrowser.WaitFor(v.Tab, `(%s) && !document.querySelector("[data-busy]")`, fmt.Sprintf(condition, args...))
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
	v.Click(fmt.Sprintf(`label:has([name="mode"][value="%s"])`, mode))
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

func (v *visitor) Click(selector string) {
	v.t.Helper()
	testbrowser.Click(v.Tab, selector)
}

// invites gives the open seat of the visitor's room to Bo, who needs no browser.
func (v *visitor) invites(s *site) (guestDoes func(action string)) {
	_, id, _ := strings.Cut(v.location(), "#game/")
	guest := call[rooms.State](v.t, s, "api/games/"+id+"/seat", "", `{"name":"Bo"}`)
	return func(action string) {
		call[rooms.State](v.t, s, "api/games/"+id+"/actions", guest.Token, `{"action":"`+action+`"}`)
	}
}
