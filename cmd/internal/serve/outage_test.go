//go:build !race

package serve

import (
	"strings"
	"testing"
	"time"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/internal/testbrowser"
)

// These tests interrupt the page, which must go on by itself.

// failRequests makes the requests fail for which a condition on their address holds, until restore is called.
func (v *visitor) failRequests(condition string) (restore func()) {
	v.eval(`window.realFetch = fetch;
		window.fetch = (address, options) => (` + condition + `) ? Promise.reject(new TypeError()) : realFetch(address, options)`)
	return func() { v.eval(`window.fetch = realFetch`) }
}

func openDuringOutage(t *testing.T, browser testbrowser.Browser) {
	options := Options{Options: rooms.Options{Dir: t.TempDir()}, SolveTime: time.Hour}
	s := start(t, options)
	v := visit(t, browser, from(s, "4w/5/5/5/b4 b 36"), serverGone)
	v.Click(`[value="shared"]`)
	v.picks("a1 a2")
	v.sees("#last", "a1-a2")
	s.stop()
	v.Click("#analyse")
	v.sees("#alert", "does not answer. Trying again")
	restore := v.failRequests(`/analysis|review/.test(address)`)
	restart(t, s, options)
	v.sees("#working", "Trying again")
	v.sees("#turning", "Trying again")
	v.await(`!document.querySelector("#alert").textContent`)
	restore()
	v.sees("#verdict", "A proven draw for White")
	v.sees("#turning", "never turned")
}

func resumeListOfMistakes(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, serveLostGames(t, Options{SolveTime: time.Nanosecond}).url) // so that a request explains one game
	restore := v.failRequests(`address.includes("mistake") && (window.asked = (window.asked ?? 0) + 1) > 1`)
	v.goesTo("#dataset?bot=old&result=mistake")
	v.sees("#alert", "Trying again")
	v.sees("#dataset-note", "Still looking at 2")
	restore()
	v.sees("#dataset-note", "1 game resigned")
	v.await(`!document.querySelector("#alert").textContent`)
}

func reloadWhileTakingSeat(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{})
	v := visit(t, browser, s.url)
	for _, storage := range []string{"", `Storage.prototype.setItem = () => { throw new Error("full") }`} {
		room := call[rooms.State](t, s, "api/games", "", `{"mode":"room"}`)
		v.eval(storage)
		v.delayAnswers(room.ID + "/seat")
		v.goesTo("#game/" + room.ID)
		testbrowser.WaitFor(v.Tab, `window.arrived`)
		v.reload()
		v.sees("#near b", "You")
		v.await(`%t === !localStorage["alquerque.seat.%s"]`, strings.Contains(storage, "full"), room.ID)
	}
}
