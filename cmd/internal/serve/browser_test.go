// The race detector would compile the browser's driver again, and load_test.go gives it more to see.
//go:build !race

package serve

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestInBrowser(t *testing.T) {
	browser := testbrowser.Start(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, testbrowser.Browser)
	}{
		{"whole game against a bot, by mouse", playAgainstBot},
		{"whole game on one device, by touch", playOnOneDevice},
		{"whole game in a room, with a restart", playInRoom},
		{"chain that turns, and refused steps", enterChain},
		{"arrow keys and dragging", useOtherInputs},
		{"agreed draw and new game in a room", agreeDraw},
		{"take back, draw and resign against a bot", actAgainstBot},
		{"analysis", analysePastedGame},
		{"dataset", browseDataset},
		{"seats, names and the server's offer outlive restarts", outliveRestarts},
		{"a rematch on a small phone", playRematch},
		{"buttons and the focus stay", keepPlaces},
		{"marks, given moves and cut links", reviewInBrowser},
		{"click survives the late closing of a dialog", confirmAfterLateClose},
		{"click survives new rows", clickRowDuringRedraw},
		{"click survives an offer", clickButtonDuringRedraw},
		{"click survives an alert", clickPointDuringRedraw},
		{"click survives the start of the game", clickWhileGameOpens},
		{"first move by dragging, and drops on own pieces", dragFirstMove},
		{"board stays under the finger", keepBoardStill},
		{"drop on a board that has moved", dropAfterScrolling},
		{"double taps", tapTwice},
		{"no game is discarded unasked", askBeforeDiscarding},
		{"pasted comments and variations", keepAnnotations},
		{"views open and go on after an outage", openDuringOutage},
		{"list of mistakes goes on after an outage", resumeListOfMistakes},
		{"guest reloads before the seat's answer", reloadWhileTakingSeat},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, browser) })
	}
}

// shortGame returns a random game that the board ends within twenty plies.
func shortGame() []game.Move {
	for random := rng.Source(1); ; {
		var moves []game.Move
		for p := game.Start(); len(moves) < 20; p = p.Play(moves[len(moves)-1]) {
			legal := p.Moves()
			if len(legal) == 0 {
				return moves
			}
			moves = append(moves, legal[random.IntN(len(legal))])
		}
	}
}

func from(s *site, fen string) string { return s.url + "#?fen=" + url.QueryEscape(fen) }

// onlyGame stops the server, and returns the one game that it has stored.
func onlyGame(t *testing.T, s *site) *datasets.Game {
	t.Helper()
	s.stop()
	games := testgames.Load(t, s.options.Dir)
	if len(games) != 1 {
		t.Fatalf("%d games were stored", len(games))
	}
	testkit.Check(t, games[0].Check())
	return games[0]
}

func (v *visitor) seesEnd(p game.Position) {
	v.t.Helper()
	result, ending := p.Outcome()
	v.sees("#status", map[game.Result]string{game.BlackWins: "Black wins", game.WhiteWins: "White wins", game.Draw: "Draw"}[result])
	v.sees("#message", map[game.Ending]string{game.NoPieces: "no pieces", game.Blocked: "blocked", game.QuietLimit: "40 quiet steps"}[ending])
	v.marks(".movable", "")
}

// serverGone is what Chromium logs while the page tries to reach a server that has stopped.
const serverGone = "net::ERR_"

func playAgainstBot(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{Options: rooms.Options{Dir: t.TempDir(), Levels: specs(t, "random"), Bots: specs(t, "alphabeta:depth=5,weights=plain,exact=true,name=mine")}})
	v := visit(t, browser, s.url, serverGone)
	v.begins("bot")
	v.sees("#far", "mine")
	p, plies := game.Start(), 0
	for ; len(p.Moves()) > 0; p = testkit.FEN(t, v.fen()) {
		v.plays(p.Moves()[0])
		plies += 2
		v.await(`document.querySelectorAll(".move").length === %d || document.querySelector(".over")`, plies)
	}
	v.seesEnd(p)
	if g := onlyGame(t, s); g.Final() != p || g.Black != "human" || g.White != "mine" || !g.Searches[1].Scored {
		t.Errorf("stored %+v", g)
	}
}

func playOnOneDevice(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{Options: rooms.Options{Dir: t.TempDir()}})
	v := visit(t, browser, s.url, serverGone)
	v.useTouch()
	v.begins("shared")
	p := game.Start()
	for _, m := range shortGame() {
		v.plays(m)
		p = p.Play(m)
		v.shows(p)
		v.sees("#last", m.String())
		v.sees("#quiet", fmt.Sprintf("%d / 40", p.Quiet()))
	}
	v.seesEnd(p)
	v.UsePhone()
	v.await(`["#board", "#status", "#last", "#quiet", "#moves [aria-current]"].map((s) => document.querySelector(s).getBoundingClientRect()).
		every((r) => r.top >= 0 && r.bottom <= innerHeight && r.left >= 0 && r.right <= innerWidth)`)
	if g := onlyGame(t, s); !slices.Equal(g.Moves, shortGame()) {
		t.Errorf("stored %v", g.Moves)
	}
}

// markup must stay text wherever it is shown.
const markup = `<img src=x onerror=alert(1)>`

func openRoom(t *testing.T, browser testbrowser.Browser, s *site) (host, guest *visitor) {
	host = visit(t, browser, s.url, serverGone)
	host.choose(`[name="name"]`, markup)
	host.begins("room")
	host.sees("#far", "Open seat")
	guest = visit(t, browser, testbrowser.Eval[string](host.Tab, `document.querySelector("#link").value`), serverGone)
	guest.sees("#far", markup)
	host.sees("#far", "White")
	return host, guest
}

func playInRoom(t *testing.T, browser testbrowser.Browser) {
	options := Options{Options: rooms.Options{Dir: t.TempDir()}}
	s := start(t, options)
	black, white := openRoom(t, browser, s)
	white.useKeyboard()
	watcher := visit(t, browser, black.location(), serverGone)
	watcher.picks("c2")
	watcher.sees("#message.refused", "You are watching")
	white.picks("c2")
	white.sees("#message.refused", "It is Black's turn")
	p := game.Start()
	for ply, m := range shortGame() {
		mover := [...]*visitor{black, white}[p.Side()]
		switch ply {
		case 3:
			white.reload()
		case 6:
			s.stop()
			black.sees("#alert", "connection to the server is lost")
			s = restart(t, s, options)
			black.await(`!document.querySelector("#alert").textContent`)
		}
		mover.shows(p)
		mover.plays(m)
		p = p.Play(m)
		mover.shows(p)
	}
	for _, v := range []*visitor{black, white, watcher} {
		v.seesEnd(p)
	}
	if g := onlyGame(t, s); !slices.Equal(g.Moves, shortGame()) || g.Black != markup {
		t.Errorf("stored %+v", g)
	}
}

func enterChain(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, from(start(t, Options{}), "4w/5/1w3/w4/b3b b 7"))
	v.prefer("prefers-reduced-motion", "no-preference")
	v.begins("shared")
	v.marks(".movable", "a1")
	v.picks("e1")
	v.sees("#message.refused", "A jump is waiting at a1")
	v.picks("a1")
	v.marks(`.target[aria-label="a3, empty, move here"]`, "a3")
	v.picks("a3")
	v.marks(`[data-piece="white"]`, "e5 b3")
	v.marks(`[aria-label="a3, black piece, selected"]`, "a3")
	v.picks("a4")
	v.sees("#message.refused", "must go on hopping, to c3")
	v.Click("#cancel")
	v.marks(`[data-piece="white"]`, "e5 b3 a2")
	v.picks("a1 a3 c3")
	v.sees("#last", "a1xa3xc3")
	v.sees("#quiet", "0 / 40")
	v.marks("[data-taken]", "b3 a2")
	v.picks("e5 d5 c3 c2")
	v.sees("#message.refused", "may not step backward")
	v.sees("#quiet", "1 / 40")
}

func useOtherInputs(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{Options: rooms.Options{Levels: specs(t, "random")}}).url)
	v.Click(`[value="shared"]`)
	v.picks("d2") // the first move starts the game
	v.marks(".held", "d2")
	v.Do(chromedp.KeyEvent(kb.Escape))
	v.marks(".held", "")
	v.Do(chromedp.Focus(chromedp.CSS(`.point[tabindex="0"]`)), chromedp.KeyEvent(kb.ArrowDown+kb.Enter+kb.ArrowUp+" "))
	v.sees("#last", "c2-c3")
	v.Do(chromedp.DragAndDrop(chromedp.CSS(at("c4")), chromedp.CSS(at("c2"))))
	v.sees("#last", "c4xc2")
	v.useTouch()
	v.Swipe(at("c1"), at("c3"))
	v.sees("#last", "c1xc3")
}

func agreeDraw(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{Options: rooms.Options{Dir: t.TempDir()}})
	host, guest := openRoom(t, browser, s)
	guest.choose("#own-name", "Bo")
	guest.Click("#rename button")
	host.sees("#far", "Bo")
	host.does("offer-draw")
	guest.sees("#offer", "Black offers a draw")
	guest.Click("#decline")
	host.sees("#message", "White declined the draw")
	host.picks("c2 c3")
	guest.sees("#last", "c2-c3")
	guest.does("offer-draw")
	host.Click("#accept")
	guest.sees("#message", "agreed to a draw")
	host.does("again")
	guest.sees("#offer", "offers a rematch")
	guest.Click("#accept")
	guest.marks(".movable", "d3 b2 c2 d2")
	host.sees("#status", "Black to move")
	if g := onlyGame(t, s); g.Ending != datasets.Agreement || g.White != "Bo" {
		t.Errorf("stored %+v", g)
	}
}

func actAgainstBot(t *testing.T, browser testbrowser.Browser) {
	s := start(t, Options{Options: rooms.Options{Levels: specs(t, "random", "alphabeta:depth=2,weights=plain,exact=true,name=two")}})
	const losing = "w4/5/5/5/1bbbb w 0"
	v := visit(t, browser, from(s, losing))
	v.choose(`#setup [name="bot"]`, "two")
	v.choose(`[name="side"]`, "white")
	v.begins("bot")
	v.does("offer-draw")
	v.sees("#message", "Black declined the draw")
	v.picks("a5 b5")
	v.sees("#quiet", "2 / 40")
	v.does("take-back")
	v.shows(testkit.FEN(t, losing))
	v.does("resign")
	v.Click("#no")
	v.does("resign")
	v.Click("#yes")
	v.sees("#message", "White resigned")
	v.does("again")
	v.sees("#status", "Your move")
	v.Click("h1 a")
	v.sees("#recent a", "Against two")
}

func analysePastedGame(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{SolveTime: time.Hour}).url+"#analysis?start=5/5/5/w4/b4+b", "status of 400")
	paste := func(text string) {
		v.choose("#text", text)
		v.Click("#load")
	}
	v.sees("#verdict", "A proven win for Black")
	v.sees("#candidates tbody", "a1xa3wonwin")
	paste("c2-c3 c4-c3")
	v.sees("#paste-error", "c3 is occupied")
	paste("4w/5/5/5/b4 b 34 a1-a2 e5-e4 a2-a3")
	v.sees("#quiet", "37 / 40")
	v.Do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowLeft))
	v.sees("#last", "a1-a2")
	v.sees("#candidates tbody", "e5-e4played")
	v.picks("e5 d5")
	v.sees(".move.tried", "e5-d5")
	v.await(`((style) => style.color !== style.backgroundColor)(getComputedStyle(document.querySelector(".tried[aria-current]")))`)
	v.Click(`#candidates [value="a2-b2"]`)
	v.await(`location.hash.includes("a2-b2")`)
	v.reload()
	v.sees("#last", "a2-b2")
	v.Click("#main-line")
	v.sees("#last", "a1-a2")
	v.Click(`[data-step="last"]`)
	v.sees("#last", "a2-a3")
	v.sees("#verdict", "A proven draw for White")
	v.Click("#play-here")
	v.sees("#setup-note", "with White to move")
}

func keepAnnotations(t *testing.T, browser testbrowser.Browser) {
	v := visit(t, browser, start(t, Options{SolveTime: time.Hour}).url+"#analysis?start=5/5/5/w4/b4+b")
	const moves = "1. a1-a2!? {" + markup + "} (1. a1-b1 e5-d5 {quiet}) 1... e5-e4"
	v.choose("#text", `[FEN "4w/5/5/5/b4 b 36"] `+moves)
	v.Click("#load")
	v.await(`location.hash.includes("quiet")`)
	v.reload()
	v.sees("#annotations li", "1. a1-a2!? "+markup)
	v.Click(".variation button")
	v.sees(".tried[aria-current]", "a1-b1")
	if saved := v.savesPDN(); !strings.Contains(strings.ReplaceAll(saved, "\n", " "), moves+" *") {
		t.Errorf("the page saves %s", saved)
	}
	v.eval(`history.back()`)
	v.sees("#verdict", "A proven win for Black")
}

func browseDataset(t *testing.T, browser testbrowser.Browser) {
	games := namedGames(60)
	games[57].Black = markup
	v := visit(t, browser, start(t, Options{Dataset: testgames.Store(t, datasets.Settings{Kind: "import"}, games)}).url)
	v.Click("#dataset-link")
	v.sees("#dataset-count", "1–50 of 60 games")
	v.Click("#later")
	v.sees("#dataset-count", "51–60 of 60 games")
	v.UsePhone()
	v.choose(`#filters [name="bot"]`, markup)
	v.sees("#dataset-count", "1 game, out of 60")
	v.choose(`#filters [name="result"]`, "draw")
	v.sees("#dataset-count", "No games")
	v.choose(`#filters [name="result"]`, games[57].Result.String())
	v.Click("#dataset tbody a")
	v.sees("#near", markup)
	v.Click(`[data-step="last"]`)
	v.shows(games[57].Final())
	v.UsePhone()
}
