//go:build !race

package serve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
)

// These tests check that the page loses nothing, and says what is so.

// notFound is what Chromium logs for a game that the server does not have.
const notFound = "status of 404"

func (v *visitor) useSmallPhone() {
	v.Do(chromedp.EmulateViewport(320, 568, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

func (v *visitor) hasOnScreen(selector string) {
	v.t.Helper()
	v.await(`((r) => r.height > 0 && r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())`, selector)
}

func (v *visitor) hasFocusOn(selector string) {
	v.t.Helper()
	v.await(`document.activeElement.matches(%q)`, selector)
}

// enters presses Enter on an element.
func (v *visitor) enters(selector string) {
	v.t.Helper()
	v.await(`document.querySelector(%q)?.checkVisibility()`, selector)
	v.Do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Enter))
}

func (v *visitor) goesTo(hash string) { v.eval(fmt.Sprintf(`location.hash = %q`, hash)) }

// savesPDN returns the file that the analysis view downloads.
func (v *visitor) savesPDN() string {
	v.t.Helper()
	v.eval(`URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), "#"); HTMLAnchorElement.prototype.click = () => {}`)
	v.Click("#line-pdn")
	v.await(`window.saved`)
	return testbrowser.Eval[string](v.Tab, `saved`)
}

func outliveRestarts(t *testing.T, browser testbrowser.Browser) {
	saving := Options{Options: rooms.Options{Dir: t.TempDir(), Bots: specs(t, "random:name=first")}}
	s := start(t, saving)
	v := visit(t, browser, s.url, serverGone, notFound)
	v.choose(`[name="first_name"]`, "Child")
	v.begins("shared")
	obstacle := filepath.Join(saving.Dir, "rooms.json")
	testkit.Check(t, os.Remove(obstacle))
	testkit.Check(t, os.Mkdir(obstacle, 0o777))
	v.picks("c2 c3")
	v.sees("#unsaved", "cannot save")
	restore := v.failRequests("true")
	v.restartPolling()
	v.sees("#alert", "connection to the server is lost")
	restore()
	v.await(`!document.querySelector("#alert").textContent`)
	v.sees("#unsaved", "cannot save")
	testkit.Check(t, os.Remove(obstacle))

	s = restart(t, s, Options{Options: rooms.Options{Bots: specs(t, "random:name=second")}})
	v.sees("#status", "This game is gone")
	v.marks(".movable", "")
	v.Click("#analyse")
	v.sees("#legend", "turning point")
	v.sees("#last", "c2-c3")
	v.Click("h1 a")
	v.sees("#start", "Start")
	v.await(`setup.elements.bot.value === "second" && !document.querySelector("#setup-note").textContent`)

	s = restart(t, s, saving)
	v.sees("#setup-note", "keeps finished games")
	v.await(`setup.elements.bot.value === "first"`)
	v.sees("#recent a", "after 1 move")
	for range 6 {
		unbegun := call[rooms.State](t, s, "api/games", "", `{"mode":"shared"}`)
		v.eval(fmt.Sprintf(`localStorage["alquerque.seat.%s"] = JSON.stringify({ token: %q, since: Date.now() })`, unbegun.ID, unbegun.Token))
	}
	v.reload()
	v.sees("#more-games", "Show 1 more")
	v.sees("#recent a", "after 1 move")

	room := call[rooms.State](t, s, "api/games", "", `{"mode":"room"}`)
	v.goesTo("#game/" + room.ID)
	v.sees("#near b", "You") // and not "Child"
}

func playRematch(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{})
	v := visit(t, browser, s.url, "status of 400", "status of 409")
	v.useSmallPhone()
	v.choose(`[name="name"]`, "\x01")
	v.Click(`label:has([value="room"])`)
	v.Click("#start")
	v.sees("#message.refused", "control characters")
	v.hasOnScreen("#message")
	v.choose(`[name="name"]`, "Ann")
	v.begins("room")
	v.sees("#status", "Waiting for a player")
	v.hasOnScreen("#status")
	v.hasOnScreen("#link")

	guestDoes := v.invites(s)
	v.sees("#far", "Bo")
	v.Swipe(at("a1"), at("c3"))
	v.sees("#message.refused", "no empty point")
	v.hasOnScreen("#message")
	v.marks(".held", "")

	guestDoes("resign")
	v.sees("#status", "Black wins")
	v.does("again")
	v.sees(`[data-action="again"]`, "Offered")
	guestDoes("again")
	v.sees("#rounds li", "Game 1: Black wins")
	if g := s.pdn(t, testbrowser.Eval[string](v.Tab, `document.querySelector("#rounds [download]").getAttribute("href")`), ""); g.Result != game.BlackWins {
		t.Errorf("the earlier game reads %+v", g)
	}

	v.does("again")
	v.sees(`[data-action="again"]`, "Offered")
	v.does("resign")
	v.sees("#question", "Resign this game?")
	guestDoes("again")
	v.await(`!document.querySelector("#confirm").open`)
	v.eval(`document.querySelector("#yes").click()`) // as if the page had not heard of the new game
	v.sees("#message.refused", "meant for another game")
}

func keepPlaces(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{}).url)
	v.Click(`[value="shared"]`)
	v.enters("#start")
	v.hasFocusOn(".point")
	v.picks("c2 c3")
	v.sees("#last", "c2-c3")
	v.Do(chromedp.DragAndDrop(chromedp.CSS(at("a5")), chromedp.CSS(at("c2"))))
	v.sees("#message.refused", "A jump is waiting")
	v.enters(`[data-action="offer-draw"]`)
	v.sees("#offer", "offers a draw")
	v.hasFocusOn(`[data-action="offer-draw"]`)
	v.enters("#decline")
	v.hasFocusOn(".point")
	const places = `JSON.stringify([...document.querySelectorAll("[data-action]")].map((button) => [button.offsetLeft, button.offsetWidth]))`
	before := testbrowser.Eval[string](v.Tab, places)
	v.enters(`[data-action="resign"]`)
	v.enters("#yes")
	v.sees("#message", "White resigned")
	v.hasFocusOn(`[data-action="resign"]`)
	v.await(`%s === %q`, places, before)
}

func reviewInBrowser(t *testing.T, browser testbrowser.Browser) {
	s := serveLostGames(t, Options{SolveTime: time.Hour})
	v := visit(t, browser, s.url+"#dataset?bot=old", notFound)
	v.choose(`#filters [name="result"]`, "mistake")
	v.sees("#dataset-note", "Not listed: 1 game already lost before its first move; 1 game resigned")
	v.Click(".mistake")
	v.sees(".move.turning", "d3-c3??")
	v.sees("#turning", "The game turned at 1. d3-c3")
	v.sees("#candidates .played", "d3-c3played")

	v.goesTo("#analysis?stored=1")
	v.sees("#message", "the players take over")
	v.sees(".move.given[aria-current]", "d3-c3")
	v.sees("#turning", "The given opening left a win for White")
	v.await(`!document.querySelector(".marked")`)
	v.Click(`[data-step="first"]`)
	v.Click(`#candidates [value="c2-c3"]`)
	v.await(`location.hash.includes("tried=c2-c3")`)
	v.reload()
	want := strings.Replace(s.text(t, "api/dataset/games/1/pdn", ""), "d3-c3", "d3-c3 (1. c2-c3) 1...", 1)
	if saved := v.savesPDN(); saved != want {
		t.Errorf("the page saves %s", saved)
	}

	// The played move is the last of six.
	v.goesTo("#analysis?start=5/5/2w2/5/1b1b1+b+37&moves=d1-c1&ply=0")
	v.sees("#all-moves", "Show all")
	v.sees("#candidates .played", "d1-c1")
	v.await(`document.querySelectorAll("#candidates tr[hidden]").length === 1`)
	v.Click("#all-moves")
	v.await(`!document.querySelector("#candidates tr[hidden]")`)

	for hash, last := range map[string]string{"moves=c2-c3+c4x": "c2-c3", "moves=d3-c3&result=black&ending=res": "d3-c3", "stored=9": "none"} {
		v.goesTo("#analysis?" + hash)
		v.sees("#last", last)
		v.await(`/cut off|no game 9/.test(document.querySelector("#alert").textContent)`)
	}
	v.goesTo("#?fen=wwwww/ww")
	v.sees("#alert", "shows the usual start")
	v.shows(game.Start())
}
