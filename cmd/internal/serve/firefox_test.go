//go:build !race

package serve

import (
	"testing"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
)

func TestWholeGameInFirefox(t *testing.T) {
	s := start(t, Options{Options: rooms.Options{Dir: t.TempDir(), Bots: specs(t, "alphabeta:depth=5,weights=plain,exact=true,name=mine")}})
	page := testbrowser.StartFirefox(t)
	page.Visit(s.url)
	testbrowser.Click(page, "#start")
	testbrowser.WaitFor(page, `document.body.dataset.page === "game"`)
	p := game.Start()
	for plies := 2; len(p.Moves()) > 0; plies += 2 {
		for _, point := range p.Moves()[0].Path() {
			if plies%4 == 0 {
				page.Type(point.String())
			} else {
				testbrowser.Click(page, at(point.String()))
			}
		}
		testbrowser.WaitFor(page, `document.querySelectorAll(".move").length === %d || document.querySelector(".over")`, plies)
		p = testkit.FEN(t, testbrowser.Await[string](page, `stage.dataset.fen`))
	}
	testbrowser.Click(page, "#analyse")
	testbrowser.WaitFor(page, `document.body.dataset.page === "analysis" && stage.dataset.fen === %q`, p.String())
	if g := onlyGame(t, s); g.Final() != p || g.White != "mine" || g.Result == game.Unfinished {
		t.Errorf("stored %+v", g)
	}
}
