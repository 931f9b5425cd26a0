package view_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alquerque/internal/testbrowser"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/view"
)

func TestReplayInBrowser(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	testkit.Check(t, sample().WriteFolder(dir))
	tab := testbrowser.Start(t).Open(t, testbrowser.FileURL(filepath.Join(dir, view.IndexFile)))
	if title := testbrowser.Eval[string](tab, `document.querySelector("h1").textContent`); title != hostile {
		t.Errorf("the title reads %q", title)
	}
	for _, step := range []struct {
		action chromedp.Action[chromedp.Void]
		want   string // black pieces, white pieces, crosses and the arrow
	}{
		{chromedp.Steps(), "11 12 1 40,20 40,60"},
		{chromedp.Click(chromedp.CSS(`[data-step="first"]`)), "12 12 0 "},
		{chromedp.Click(chromedp.CSS(`[data-step="back"]`)), "12 12 0 "},
		{chromedp.KeyEvent(kb.ArrowRight), "12 12 0 40,60 40,40"},
		{chromedp.Click(chromedp.CSS(`.move[data-move="c1xc3"]`)), "11 11 1 40,80 40,40"},
	} {
		tab.Do(step.action)
		got := testbrowser.Eval[string](tab, `[
			...[".b", ".w", ".pieces use"].map((kind) => document.querySelectorAll(".replay " + kind).length),
			document.querySelector(".replay polyline")?.getAttribute("points")].join(" ")`)
		if got != step.want {
			t.Errorf("the board shows %q, want %q", got, step.want)
		}
	}
	tab.UsePhone()
}

func TestAPuzzleIsSolvedOnItsBoard(t *testing.T) {
	testkit.Slow(t)
	g, dir := testgames.Played(t, "2w2/1w3/5/1b1b1/1b3 w 0", "b4-c3 b2xd4 c5xe3xc1xa1"), t.TempDir()
	puzzle := view.Puzzle{Replay: view.Replay{Start: g.Start, Moves: g.Moves}, Solution: "Give a piece."}
	testkit.Check(t, view.Of(numbers, puzzle).WriteFolder(dir))
	tab := testbrowser.Start(t).Open(t, testbrowser.FileURL(filepath.Join(dir, view.IndexFile)))
	touch := func(x, y int) {
		at := testbrowser.Eval[[2]int](tab, fmt.Sprintf(`((p) => [Math.round(p.x), Math.round(p.y)])(
			new DOMPoint(%d, %d).matrixTransform(document.querySelector(".board").getScreenCTM()))`, x, y))
		tab.PressMouse(at[0], at[1])
		tab.ReleaseMouse(at[0], at[1])
	}
	expect := func(status string, solutionShows bool) {
		t.Helper()
		testbrowser.WaitFor(tab, fmt.Sprintf(`document.querySelector(".status").textContent === %q &&
			document.querySelector(".moves").checkVisibility() === %t`, status, solutionShows))
	}
	expect("White to move. Quiet steps: 0.", false)
	testbrowser.Click(tab, `[data-try="c5-d5"]`)
	expect("c5-d5 does not win. Try again.", false)
	touch(20, 20)
	touch(40, 40)
	expect("Yes, b4-c3 wins.", true)
	testbrowser.Click(tab, `[data-step="last"]`)
	expect("White wins: Black has no pieces left.", true)
	tab.UsePhone()
}
