//go:build !race

package serve

import (
	"fmt"
	"testing"
	"time"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/internal/testbrowser"
)

// These tests make something happen in the middle of a click, which must count all the same.

// delayAnswers keeps from the page the outcome of each later request whose address
// or body holds a text. Deliver waits for such an outcome, hands it over, and
// returns when the page has had its turn to redraw.
func (v *visitor) delayAnswers(text string) (deliver func()) {
	v.t.Helper()
	v.eval(fmt.Sprintf(`{
		const realFetch = fetch;
		const { promise, resolve } = Promise.withResolvers();
		window.deliver = resolve;
		window.fetch = async (address, options) => {
			if (!(address + options.body).includes(%q)) return realFetch(address, options);
			try {
				const response = await realFetch(address, options);
				const content = await response.json();
				return Object.assign(response, { json: async () => content });
			} finally {
				window.arrived = !options.signal.aborted;
				await promise;
			}
		};
	}`, text))
	return func() {
		v.t.Helper()
		testbrowser.WaitFor(v.Tab, `window.arrived`)
		v.eval(`deliver()`)
	}
}

// restartPolling makes the page ask for the game anew, so that delayAnswers sees the request.
func (v *visitor) restartPolling() { v.eval(`dispatchEvent(new Event("online"))`) }

// The browser tells of a dialog's closing only with its next frame. By then the
// dialog may be open again.
func confirmAfterLateClose(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{Options: rooms.Options{Levels: specs(t, "random")}}).url)
	v.begins("bot")
	v.does("resign")
	v.eval(`document.querySelector("#confirm").addEventListener("close", () => window.closeSeen = true);
		document.querySelector("#no").click();
		document.querySelector('[data-action="resign"]').click()`)
	v.await(`window.closeSeen`)
	v.Click("#yes")
	v.sees("#message", "Black resigned")
}

func clickRowDuringRedraw(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{SolveTime: time.Hour}).url+"#analysis?start=4w/5/5/5/b4+b+36")
	v.sees("#verdict", "A proven draw for Black")
	deliver := v.delayAnswers(`"prove":true`)
	v.picks("a1 a2")
	release := testbrowser.Press(v.Tab, `#candidates [value="e5-d5"]`)
	deliver()
	release()
	v.sees("#last", "e5-d5")
}

func clickButtonDuringRedraw(t *testing.T, browser testbrowser.Browser) {
	host, guest := openRoom(t, browser, start(t, Options{}))
	deliver := host.delayAnswers("?after=")
	host.restartPolling()
	guest.does("offer-draw")
	release := testbrowser.Press(host.Tab, `[data-action="again"]`)
	deliver()
	release()
	guest.sees("#offer", "offers a rematch")
	host.sees("#offer", "White offers a draw")
}

func clickPointDuringRedraw(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{}).url)
	v.begins("shared")
	// The alert is tall enough to come between the mouse and the point.
	v.eval(`document.querySelector("#alert").style.cssText = "position: fixed; inset: 0; max-width: none"`)
	v.failRequests(`address.includes("?after=")`)
	deliver := v.delayAnswers("?after=")
	v.restartPolling()
	release := testbrowser.Press(v.Tab, at("c2"))
	deliver()
	release()
	v.sees("#alert", "connection to the server is lost")
	v.marks(".held", "c2")
}

func clickWhileGameOpens(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{}).url)
	v.Click(`[value="shared"]`)
	deliver := v.delayAnswers("api/games")
	v.picks("c2 c3")
	deliver()
	v.sees("#last", "c2-c3")
}
