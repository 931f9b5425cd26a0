//go:build !race

package serve

import (
	"fmt"
	"testing"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/internal/testbrowser"
)

// These tests use a phone's touch screen, on which nothing may happen that the visitor did not choose.

// placeOf returns the place and size of an element in the window.
func (v *visitor) placeOf(selector string) string {
	return testbrowser.Await[string](v.Tab, fmt.Sprintf(`JSON.stringify(document.querySelector(%q).getBoundingClientRect())`, selector))
}

// pin returns a check that an element is still where it is now.
func (v *visitor) pin(selector string) (stays func(when string)) {
	before := v.placeOf(selector)
	return func(when string) {
		v.t.Helper()
		if now := v.placeOf(selector); now != before {
			v.t.Errorf("%s, %s went from %s to %s", when, selector, before, now)
		}
	}
}

// lifts begins to drag a piece, and returns when the page has marked it.
func (v *visitor) lifts(point string) {
	v.t.Helper()
	spot := testbrowser.Centre(v.Tab, at(point))
	v.Touch(spot)
	v.Slide(testbrowser.Spot{X: spot.X, Y: spot.Y - 20})
	v.marks(".held", point)
}

func (v *visitor) dropsAt(spot testbrowser.Spot) {
	v.Slide(spot)
	v.Lift()
}

func dragFirstMove(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{}).url)
	v.useTouch()
	v.Tap(`label:has([value="shared"])`)
	v.eval(`scrollTo(0, 30)`)
	stays, target := v.pin("#board"), testbrowser.Centre(v.Tab, at("c3"))
	v.lifts("d2")
	stays("under the finger")
	v.dropsAt(target)
	v.sees("#last", "d2-c3")

	v.Swipe(at("b4"), at("d2"))
	v.sees("#last", "b4xd2")
	// The first of these pieces could move itself, and the second could not.
	for _, own := range []string{"b2", "a1"} {
		v.Swipe(at("e1"), at(own))
		v.sees("#message.refused", "The point "+own+" is occupied.")
	}
}

func keepBoardStill(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{})
	v := visit(t, browser, s.url, serverGone)
	v.useTouch()
	stays := v.pin("#board")
	v.Tap(`label:has([value="room"])`)
	v.Tap("#start")
	v.sees("#status", "Waiting for a player")
	stays("in a room that waits")

	target := testbrowser.Centre(v.Tab, at("c3"))
	deliver := v.delayAnswers("?after=")
	v.restartPolling()
	v.lifts("c2")
	v.invites(s)
	deliver()
	v.sees("#far", "Open seat")
	v.dropsAt(target)
	v.sees("#last", "c2-c3")
	v.sees("#far", "Bo")
	stays("after the guest has come")

	s.stop()
	v.sees("#alert", "connection to the server is lost")
	stays("with an alert")
}

func dropAfterScrolling(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, from(start(t, Options{}), "4w/5/5/2b2/5 b 0"))
	v.useTouch()
	v.begins("shared")
	v.useSmallPhone()
	beside := testbrowser.Centre(v.Tab, at("b3"))
	v.lifts("c2")
	v.eval(`scrollBy(0, document.querySelector(".point").offsetHeight)`) // which puts b2 there
	v.dropsAt(beside)
	v.picks("d2")
	v.sees("#last", "c2-d2")
}

func tapTwice(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, from(start(t, Options{}), "4w/5/5/2b2/5 b 0"))
	v.useTouch()
	v.begins("shared")
	stays := v.pin(".actions")
	spot := v.Tap(`[data-action="offer-draw"]`)
	v.sees("#offer", "Black offers a draw")
	stays("with an offer")
	v.TapAgain(spot)
	v.Tap("#decline")
	v.sees("#message", "White declined the draw")

	// The dialog's button lies over a point to which the held piece can go.
	v.picks("c2")
	v.marks(".held", "c2")
	v.Tap(`[data-action="resign"]`)
	spot = testbrowser.Centre(v.Tab, "#no")
	v.eval(fmt.Sprintf(`{
		const box = document.querySelector(%q).getBoundingClientRect();
		document.querySelector("#confirm").style.translate = (box.x + box.width / 2 - %d) + "px " + (box.y + box.height / 2 - %d) + "px";
	}`, at("b2"), spot.X, spot.Y))
	v.TapAgain(v.Tap("#no"))
	v.picks("d2")
	v.sees("#last", "c2-d2")
}

func askBeforeDiscarding(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{Options: rooms.Options{Levels: specs(t, "random")}})
	v := visit(t, browser, s.url)
	v.useTouch()
	declines := func(button string) {
		t.Helper()
		v.Tap(button)
		v.sees("#question", "unfinished game will not be kept")
		v.Tap("#no")
	}
	const again = `[data-action="again"]`
	v.picks("c2 c3")
	v.sees("#last", "c4xc2")
	declines(again)

	v.Tap("h1 a")
	v.Tap(`label:has([value="room"])`)
	v.picks("c2 c3")
	v.sees("#link-label", "Send your opponent")
	guestDoes := v.invites(s)
	v.sees("#far", "Bo")
	declines(again)
	stays := v.pin(".actions")
	guestDoes("again")
	v.sees("#offer", "White offers a rematch")
	stays("with an offer")
	declines(again)
	declines("#accept")
	v.sees("#last", "c2-c3")
	v.Tap("#accept")
	v.Tap("#yes")
	v.sees("#last", "none")

	v.Tap(again)
	v.sees("#message", "You have offered a rematch")
	guestDoes("decline-again")
	v.sees("#message", "Black declined the rematch")
}
