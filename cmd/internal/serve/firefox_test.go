//go:build !race

package serve

import (
	"testing"
	"time"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
)

// One Firefox plays a whole game through a reload and a restart, analyses it, and then joins a room.
func TestInFirefox(t *testing.T) {
	options := Options{SolveTime: time.Millisecond, Options: rooms.Options{Dir: t.TempDir(), Bots: specs(t, "alphabeta:depth=5,weights=plain,exact=true,name=mine")}}
	s := start(t, options)
	page := testbrowser.StartFirefox(t)
	sees := func(selector, text string) {
		t.Helper()
		testbrowser.WaitFor(page, `document.querySelector(%q)?.textContent.includes(%q) && !document.querySelector("[data-busy]")`, selector, text)
	}
	page.Visit(s.url)
	p := game.Start()
	for plies := 2; len(p.Moves()) > 0; plies += 2 {
		switch path := p.Moves()[0].Path(); {
		case plies == 2:
			page.Drag(at(path[0].String()), at(path[1].String()))
		case plies%4 == 0:
			for _, point := range path {
				page.Type(point.String())
			}
		default:
			for _, point := range path {
				testbrowser.Click(page, at(point.String()))
			}
		}
		testbrowser.WaitFor(page, `document.querySelectorAll(".move").length === %d || document.querySelector(".over")`, plies)
		p = testkit.FEN(t, testbrowser.Await[string](page, `stage.dataset.fen`))
		if plies == 2 {
			page.Reload()
			sees("#status", "Your move")
			s.stop()
			sees("#alert", "connection to the server is lost")
			s = restart(t, s, options)
			testbrowser.WaitFor(page, `!document.querySelector("#alert").textContent`)
		}
	}
	testbrowser.Click(page, "#analyse")
	testbrowser.WaitFor(page, `document.body.dataset.page === "analysis" && stage.dataset.fen === %q`, p.String())
	testbrowser.WaitFor(page, `/turned|not known yet/.test(document.querySelector("#turning").textContent)`)

	room := call[rooms.State](t, s, "api/games", "", `{"mode":"room"}`)
	page.Visit(s.url + "#game/" + room.ID)
	sees("#near", "You")
	call[rooms.State](t, s, "api/games/"+room.ID+"/actions", room.Token, `{"action":"offer-draw"}`)
	testbrowser.Click(page, "#decline")
	testbrowser.WaitFor(page, `!document.querySelector("#decline")`)
	if g := onlyGame(t, s); g.Final() != p || g.White != "mine" || g.Result == game.Unfinished {
		t.Errorf("stored %+v", g)
	}
}
