package page_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
	"alquerque/reports/internal/page"
)

func TestReplayInBrowser(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, page.Write(dir, sample(), 0))
	tab := testbrowser.Start(t).Open(t, testbrowser.FileURL(filepath.Join(dir, page.IndexFile)))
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
