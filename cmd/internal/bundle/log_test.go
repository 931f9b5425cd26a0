package bundle

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
	"alquerque/selfplay/ladder"
)

func (v visitor) resign() {
	v.click("#resign")
	v.click("#yes")
	v.sees("#message", "resigned")
}

// awaitSent waits until the page knows that the log lacks nothing.
func (v visitor) awaitSent() { v.await(`!JSON.stringify(localStorage).includes('unsent\\":true')`) }

func wantGames(t *testing.T, log *host, want string) {
	t.Helper()
	var got []string
	_, games := log.imported()
	for _, g := range games {
		got = append(got, fmt.Sprint(g.Moves[0], " ", len(g.Moves), " ", g.Result))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q, from\n%s", got, want, log.log)
	}
}

func testNoGameIsLost(t *testing.T, browser testbrowser.Browser, site *Site) {
	t.Run("offline, and then a log that fails", func(t *testing.T) {
		v, tab, h := open(t, browser, site, "ERR_INTERNET_DISCONNECTED", "status of 503")
		v.Type("c2c3")
		v.seesPlies(2)
		setOffline := func(offline bool) {
			testbrowser.Call(tab, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
				MatchedNetworkConditions: []*network.Conditions{{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}},
			})
		}
		setOffline(true)
		v.resign()
		h.faults.Store("/games", http.StatusServiceUnavailable)
		setOffline(false)
		h.next(h.refused)
		v.Visit(h.address)
		v.sees("#download", "1 game")
		h.next(h.refused)
		h.faults.Clear()
		v.awaitSent()
		wantGames(t, h, "c2-c3 2 white")

		set, _ := h.imported()
		set, err := set.Anonymize(t.Context(), datasets.Anonymity{})
		testkit.Check(t, err)
		people, err := ladder.RatePeople(t.Context(), set, ladder.PeopleOptions{})
		testkit.Check(t, err)
		if got := fmt.Sprint(people.Games, people.Levels[1:4]); got != "1 [{2  true 0} {3 Easy true 1} {4  false 0}]" {
			t.Errorf("the report has %s", got)
		}
	})
	t.Run("a log on another host", func(t *testing.T) {
		for _, path := range []string{"/open", "/closed"} {
			log := newHost(t, "")
			other := build(t, Options{Bots: specs(t, "random"), LogURL: strings.Replace(log.address, "/games/play/", path, 1)})
			v, _, _ := open(t, browser, other, "status of 503", "CORS", "ERR_FAILED")
			v.Type("c2c3")
			v.seesPlies(2)
			if path == "/open" {
				log.faults.Store(path, http.StatusServiceUnavailable)
			}
			v.resign()
			if path == "/open" {
				log.next(log.refused)
				log.faults.Clear()
			}
			v.awaitSent()
			wantGames(t, log, "c2-c3 2 white")
		}
	})
	t.Run("two tabs, of which one is closed", func(t *testing.T) {
		first, tab, h := open(t, browser, site)
		beside, closeIt := tab.Beside(h.address)
		second := visitor{beside}
		second.sees("#status", "Your move")
		second.Type("d2c3")
		second.seesPlies(2)
		first.Type("c2c3")
		first.seesPlies(2)
		second.Visit(h.address)
		second.sees("#moves", "d2-c3")
		first.Visit(h.address)
		first.sees("#moves", "c2-c3")
		second.click("#ask-hint")
		second.sees("#message", "Try ")
		closeIt()
		h.posted(`"hints":1`)

		// A new tab goes on with the last game, and the tab that has it follows.
		first.Visit(h.address)
		first.sees("#moves", "c2-c3")
		beside, _ = tab.Beside(h.address)
		third := visitor{beside}
		third.sees("#moves", "c2-c3")
		third.resign()
		first.sees("#message", "Black resigned")
		first.sees("#download", "2 games")
		third.awaitSent()
		wantGames(t, h, "c2-c3 2 white, d2-c3 2 unfinished")
	})
	t.Run("a tab that slept gives way", func(t *testing.T) {
		v, tab, h := open(t, browser, site)
		v.Type("c2c3")
		v.seesPlies(2)
		// A tab is not told of its own writing.
		testbrowser.Await[bool](tab, `Object.keys(localStorage).filter((key) => key.includes(":game:")).forEach((key) => {
			const { record, time } = JSON.parse(localStorage[key]);
			localStorage[key] = JSON.stringify({ record: { ...record, moves: ["d2-c3", "b4xd2"] }, time: time + 1, unsent: true });
		})`)
		v.click("#resign")
		v.click("#yes")
		v.sees("#moves", "d2-c3")
		v.resign()
		v.awaitSent()
		wantGames(t, h, "d2-c3 2 white")
	})
	t.Run("what an earlier bundle stored", func(t *testing.T) {
		v, tab, h := open(t, browser, site)
		testbrowser.Await[bool](tab, `void (sessionStorage.clear(), Object.assign(localStorage, {
			"alquerque:/games/play/:game": '{"bot":"Easy","botSide":"white","seed":"7","moves":["c2-c3","c4xc2"],"resigned":false,"help":{"hints":2,"takebacks":0}}',
			"alquerque:/games/play/:records": '[{"format_version":1,"moves":["d2-c3"],"result":"unfinished"}]',
		}))`)
		v.Visit(h.address)
		v.seesPlies(2)
		v.resign()
		v.sees("#download", "2 games")
		if g := readRecord(t, h.posted("resignation"), map[string]string{"seed": "7", "hints": "2"}); g.Result != game.WhiteWins {
			t.Errorf("the page posted %+v", g)
		}
	})
	t.Run("downloads that fail", func(t *testing.T) {
		h := newHost(t, site.Dir)
		h.faults.Store("engine", http.StatusNotFound)
		weights := site.manifest.Bots[1].Weights
		h.faults.Store(weights, http.StatusNotFound)
		v := visitor{browser.Open(t, h.address, "status of 404")}
		v.sees("#alert", "The engine could not be loaded (status 404)")
		h.faults.Delete("engine")
		v.sees("#status", "Your move")
		v.Type("c2c3")
		v.sees("#alert", "weights could not be loaded (status 404)")
		h.faults.Store(weights, http.StatusOK) // as from a hotel's network
		v.sees("#alert", "it is not JSON")
		h.faults.Clear()
		v.sees("#last", "c4xc2")
		v.await(`!document.querySelector("#alert").textContent`)
	})
}
