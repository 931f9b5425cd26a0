package bundle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// markup must stay text wherever it is shown.
const markup = `<img src=x onerror=alert(1)>`

type visitor struct{ testbrowser.Page }

func (v visitor) await(condition string, args ...any) {
	testbrowser.WaitFor(v.Page, `(%s) && !document.querySelector("[data-busy]")`, fmt.Sprintf(condition, args...))
}

func (v visitor) sees(selector, text string) {
	v.await(`((e) => e?.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

func (v visitor) seesPlies(n int) { v.await(`document.querySelectorAll(".move").length === %d`, n) }

func (v visitor) click(selector string) { testbrowser.Click(v.Page, selector) }

func (v visitor) choose(name, value string) {
	testbrowser.Await[bool](v.Page, fmt.Sprintf(`((field) => (field.value = %q, field.dispatchEvent(new Event("change"))))(setup.elements[%q])`, value, name))
	v.await("true")
}

func at(point game.Point) string { return fmt.Sprintf(`[data-point="%v"]`, point) }

// pageSite starts with Easy, which is in the middle.
func pageSite(t *testing.T) *Site {
	return build(t, Options{Bots: specs(t, "alphabeta:nodes=2000,name="+markup, "level:3,name=Easy", "level:2", endless), LogURL: "/games"})
}

// open shows a site to a new visitor, on a host of its own.
func open(t *testing.T, browser testbrowser.Browser, site *Site, expected ...string) (visitor, testbrowser.Tab, *host) {
	h := newHost(t, site.Dir)
	tab := browser.Open(t, h.address, expected...)
	visitor{tab}.sees("#status", "Your move")
	return visitor{tab}, tab, h
}

func testWholeGame(t *testing.T, v visitor, site *Site) {
	h := newHost(t, site.Dir)
	v.Visit(h.address)
	v.sees("#far", "Easy")
	v.choose("bot", "level:2")
	v.sees("#far", "Level 2")
	v.choose("bot", markup)
	v.sees("#far", markup)
	v.sees("#logged", "keeps a record")
	v.click(`[name="player"]`)
	v.Type("Ann")
	// The visitor plays the first legal move: by mouse, then by keys, and leaves the page in between.
	for p, plies := game.Start(), 0; len(p.Moves()) > 0; {
		for _, point := range p.Moves()[0].Path() {
			if plies < 4 {
				v.click(at(point))
			} else {
				v.Type(point.String())
			}
		}
		if plies += 2; plies == 4 {
			v.await(`document.querySelectorAll(".move").length > 2`)
			v.Visit("about:blank")
			h.posted("unfinished")
			v.Visit(h.address)
		}
		v.await(`document.querySelectorAll(".move").length === %d || document.querySelector(".over")`, plies)
		p = testkit.FEN(t, testbrowser.Await[string](v.Page, `stage.dataset.fen`))
	}
	v.sees("#download", "1 game")
	g := readRecord(t, h.posted(`"ending"`), map[string]string{"level": markup, "computer": "white", "hints": "0"})
	if g.Black != "Ann" || g.White != markup || g.Result == game.Unfinished {
		t.Errorf("the page posted %+v", g)
	}
	checkNativeReplies(t, site.Bots[0].Spec, g)
	wantGames(t, h, fmt.Sprint(g.Moves[0], " ", len(g.Moves), " ", g.Result))
	v.click("#again")
	v.seesPlies(0)
}

// checkNativeReplies replays a record's seed, and compares White's moves.
func checkNativeReplies(t *testing.T, spec string, g *datasets.Game) {
	seed, err := strconv.ParseUint(g.Tags.Get("seed"), 10, 64)
	testkit.Check(t, err)
	player, err := specs(t, spec)[0].New(game.Rules{})
	testkit.Check(t, err)
	defer player.Close()
	testkit.Check(t, player.NewGame(t.Context(), seed))
	turn := bot.At(g.Start)
	for ply, m := range g.Moves {
		if turn.Position.Side() == game.White {
			if choice, err := bot.Ask(t.Context(), player, turn); err != nil || choice.Move != m {
				t.Fatalf("seed %d, ply %d of %v: the native bot plays %v (%v)", seed, ply, g.Moves, choice.Move, err)
			}
		}
		turn.Position, turn.Moves = turn.Position.Play(m), g.Moves[:ply+1]
	}
}

func testControls(t *testing.T, browser testbrowser.Browser, site *Site) {
	t.Run("hint, take back and resign on a phone", func(t *testing.T) {
		v, tab, h := open(t, browser, site)
		tab.UsePhone()
		tap := tab.Tap
		v.sees("#far", "Easy")
		tap(`[data-point="a1"]`)
		v.sees("#message.refused", "no empty point")
		tap("#ask-hint")
		v.sees("#message", "Try ")
		v.await(`document.querySelector("#hint").points.length === 2`)
		tap(`[data-point="c2"]`)
		tap(`[data-point="c3"]`)
		v.sees("#last", "c4xc2")
		tap("#take-back")
		v.seesPlies(0)
		tap("#resign")
		tap("#yes")
		v.sees("#message", "Black resigned")
		g := readRecord(t, h.posted(""), map[string]string{"level": "Easy", "hints": "1", "takebacks": "1"})
		if g.Result != game.WhiteWins || g.Ending != datasets.Resignation || !strings.HasPrefix(g.Black, "visitor-") {
			t.Errorf("the page posted %+v", g)
		}
	})
	t.Run("drags and double taps on a phone", func(t *testing.T) {
		v, tab, _ := open(t, browser, site)
		tab.UsePhone()
		const place = `JSON.stringify(board.getBoundingClientRect())`
		before := testbrowser.Await[string](tab, place)
		testbrowser.Await[bool](tab, `void (document.querySelector("#alert").textContent = "An alert")`)
		v.await(`%s === %q`, place, before)
		tab.Swipe(`[data-point="c2"]`, `[data-point="d2"]`)
		v.sees("#message.refused", "The point d2 is occupied.")
		tab.Swipe(`[data-point="c2"]`, `[data-point="c3"]`)
		v.sees("#last", "c4xc2")
		// The question comes up under the finger.
		testbrowser.Await[bool](tab, `void (yes.style.cssText = "position: fixed; inset: 0")`)
		spot := tab.Tap("#start")
		v.sees("#question", "Leave this game unfinished")
		tab.TapAgain(spot)
		tab.Type(kb.Escape + "c1")
		v.await(`document.querySelector(".held")`)
		v.seesPlies(2)
	})
	t.Run("a new game ends a search, and logs the game that is left", func(t *testing.T) {
		v, tab, h := open(t, browser, site)
		v.choose("bot", "endless")
		v.choose("side", "white")
		v.sees("#status", "thinking")
		v.choose("bot", "Easy")
		v.seesPlies(1)
		v.choose("side", "black")
		v.seesPlies(0)
		tab.Do(chromedp.Focus(chromedp.CSS(`.point[tabindex="0"]`)), chromedp.KeyEvent(kb.ArrowDown+kb.Enter+kb.ArrowUp+" "))
		v.seesPlies(2)
		v.click("#start")
		v.click("#yes")
		v.seesPlies(0)
		if g := readRecord(t, h.posted(""), nil); g.Result != game.Unfinished || len(g.Moves) != 2 {
			t.Errorf("the page posted %+v", g)
		}
	})
	t.Run("the bot's move waits for the end of a click", func(t *testing.T) {
		v, tab, _ := open(t, browser, site)
		v.click(`[data-point="c2"]`)
		v.await(`document.querySelector(".held")`)
		// The search is held back until the button is down. Deliver returns once the worker has
		// answered it, and then all that the page asked next. A hidden page waits for no animation.
		testbrowser.Await[bool](tab, `(() => {
			Object.defineProperty(document, "hidden", { value: true });
			const post = Worker.prototype.postMessage;
			Worker.prototype.postMessage = function (message) {
				if (message.task !== "search") return post.call(this, message);
				const ask = (question) => new Promise((resolve) => {
					this.addEventListener("message", ({ data }) => data.id === question.id && setTimeout(resolve));
					post.call(this, question);
				});
				window.deliver = () => ask(message).then(() => ask({ id: -1, task: "settings" }));
			};
		})()`)
		v.click(`[data-point="c3"]`)
		v.await(`window.deliver`)
		release := testbrowser.Press(tab, "#flip")
		testbrowser.Await[bool](tab, `deliver()`)
		v.sees("#last", "c2-c3")
		release()
		v.sees("#last", "c4xc2")
		v.sees("#near", "Easy")
	})
	t.Run("opened as a file", func(t *testing.T) {
		visitor{browser.Open(t, testbrowser.FileURL(site.path("index.html")))}.sees("#alert", "opened as a file")
	})
}

// BenchmarkChromium measures a bundle of level 10. With an empty cache, each round loads the
// page until the visitor can move, and then loads the module and lets it play a whole game.
func BenchmarkChromium(b *testing.B) {
	site := build(b, Options{Bots: specs(b, "level:10")})
	address, browser := newHost(b, site.Dir).address, testbrowser.Start(b)
	var ready, first, moves []float64
	for b.Loop() {
		tab := browser.Open(b, address)
		ready = append(ready, testbrowser.Await[float64](tab, `new Promise(function look(resolve) {
			document.querySelector(".movable") ? resolve(performance.now()) : setTimeout(look, 2, resolve);
		})`))
		tab = browser.Open(b, address+"LICENSES.txt", "status of 404")
		times := testbrowser.Await[[]float64](tab, fmt.Sprintf(`(async () => {
			let began = performance.now();
			let game = await (await (await import("./alquerque.js")).load()).newGame({ seed: %d });
			const times = [];
			while (!game.outcome) {
				const move = await game.botMove();
				if (game.legalMoves.length > 1) times.push(performance.now() - began);
				game = await game.play(move);
				began = performance.now();
			}
			return times;
		})()`, len(ready)))
		first, moves = append(first, times[0]), append(moves, times[1:]...)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(site.Gzipped)/1e6, "MB-gzipped")
	b.ReportMetric(median(ready), "ms-until-ready")
	b.ReportMetric(median(first), "ms-until-first-move")
	b.ReportMetric(median(moves), "ms/unforced-move")
}
