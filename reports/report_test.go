package reports_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"alquerque/datasets"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/scaling"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

func parseBots(t testing.TB, specs ...string) (bots []bot.Spec) {
	for _, text := range specs {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		bots = append(bots, spec)
	}
	return bots
}

func playedSet(t testing.TB, games int64, specs ...string) datasets.Set {
	t.Helper()
	options, dir := selfplay.Options{Bots: parseBots(t, specs...), Games: games, Seed: 1}, filepath.Join(t.TempDir(), "games")
	_, err := selfplay.Generate(t.Context(), dir, options)
	testkit.Check(t, err)
	return openSet(t, dir)
}

func openSet(t testing.TB, dirs ...string) (set datasets.Set) {
	t.Helper()
	for _, dir := range dirs {
		d, err := datasets.Open(dir)
		testkit.Check(t, err)
		set = append(set, d)
	}
	return set
}

func htmlOf(t *testing.T, v view.View) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	testkit.Check(t, v.WriteFile(path))
	html, err := os.ReadFile(path)
	testkit.Check(t, err)
	return string(html)
}

// pageOf returns the page of a report with no options.
func pageOf(t *testing.T, set datasets.Set) string {
	t.Helper()
	v, _ := reports.Gather(t, set, reports.Options{})
	return htmlOf(t, v)
}

// numbersOf decodes a report's JSON as a T, and returns it with the findings.
func numbersOf[T any](t *testing.T, set datasets.Set, options reports.Options) (numbers T, findings []string) {
	t.Helper()
	v, findings := reports.Gather(t, set, options)
	text, err := json.Marshal(v.Data)
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(text, &numbers))
	return numbers, findings
}

func TestReportInBrowser(t *testing.T) {
	testkit.Slow(t)
	const hostile = `<script>alert(1)</script>`
	browser := testbrowser.Start(t)
	bots := []string{"alphabeta:nodes=100,name=" + hostile, "mcts:iterations=20,weights=plain,name==1+1"}
	set := playedSet(t, 600, bots...)
	curves, err := scaling.Run(t.Context(), t.TempDir(), parseBots(t, bots...), scaling.Options{Budgets: [][]string{{"30", "100"}, {"5", "20"}}, Games: 4})
	testkit.Check(t, err)
	options := reports.Options{Tables: testtables.Build(t, 6), Workers: 1, Scaling: curves,
		Fit: &fit.Result{Games: 9}, Match: &selfplay.MatchResult{}}
	v, findings := reports.Gather(t, set, options)
	html, dir := htmlOf(t, v), t.TempDir()
	options.Workers = 3
	if len(html) > 500_000 || len(findings) < 3 {
		t.Errorf("the page has %d bytes and the findings %q", len(html), findings)
	}
	if again, _ := reports.Gather(t, set, options); htmlOf(t, again) != html {
		t.Error("without solving time, the page still depends on the run")
	}

	testkit.Check(t, v.WriteFolder(dir))
	tab := browser.Open(t, testbrowser.FileURL(filepath.Join(dir, view.IndexFile)))
	tab.Do(chromedp.EmulateViewport(1200, 1000))
	for what, expression := range map[string]string{
		"four plots open the page": `[...document.querySelectorAll(".plot")].filter((p) => p.getBoundingClientRect().bottom < innerHeight).length === 4`,
		"costs are named":          `/only counts pieces, with 20 iterations a move, which takes about [\d.]+ ms/.test(document.querySelector("section").innerText)`,
		"jargon is folded away":    `!/associat|\bnats\b|\bcalm\b|held-out|least squares|calibrat|normalized|\bLOS\b|\bdead\b/i.test(document.body.innerText)`,
		"the method is there":      `/association[^]*nats/.test(document.body.textContent)`,
		"nothing is cut off":       `!/cut off/i.test(document.body.textContent)`,
		"names stay text":          `document.body.innerText.includes("` + hostile + `") && document.scripts.length === 1`,
		"no figure is missing":     `!/NaN|Inf\b|%!/.test(document.querySelector("main").textContent)`,
		"every plot is drawn":      `document.querySelectorAll(".plot svg").length >= 10 && [...document.querySelectorAll(".plot svg")].every((s) => s.clientHeight > 50)`,
		"every letter is there":    `[...document.querySelectorAll(".plot use")].every((u) => document.querySelector(u.href.baseVal))`,
		"a point is only a place":  `!/percentage point|\d points/.test(document.querySelector("main").textContent)`,
		"nothing is fetched":       `performance.getEntriesByType("resource").length === 0`,
		"every link has its end":   `[...document.querySelectorAll('a[href^="#"]')].every((a) => document.querySelector(a.hash))`,
		"there is practice":        `document.querySelectorAll("#instructive-games .replay").length >= 3 && !!document.querySelector("#puzzles .puzzle")`,
	} {
		if !testbrowser.Eval[bool](tab, expression) {
			t.Errorf("it is not true that %s", what)
		}
	}
	if pdf := testbrowser.Run(tab, chromedp.PrintToPDF()); len(pdf) < 10_000 {
		t.Errorf("the printed page has %d bytes", len(pdf))
	}
	tab.UsePhone()
	// A line is opened at the top of the screen, while a tall one above it closes.
	for _, line := range []int{1, 3} {
		testbrowser.Eval[bool](tab, fmt.Sprintf(`(window.line = document.querySelectorAll(".lines > details")[%d], line.scrollIntoView(), true)`, line))
		testbrowser.Eval[bool](tab, `(line.querySelector("summary").click(), true)`)
		testbrowser.WaitFor(tab, `((box) => line.open && box.top >= 0 && box.bottom <= innerHeight)(line.querySelector(".stage").getBoundingClientRect())`)
	}
}

func TestTwoGamesSupportNoFinding(t *testing.T) {
	set := openSet(t, testgames.Store(t, datasets.Settings{}, testgames.Many(2)))
	v, findings := reports.Gather(t, set, reports.Options{SolveTime: 20 * time.Millisecond})
	html := htmlOf(t, v)
	if len(findings) != 0 || !strings.Contains(html, "too few") || strings.Contains(html, "NaN%") {
		t.Errorf("findings from two games: %q", findings)
	}
}

func TestVersionsOfABotAreNotPooled(t *testing.T) {
	var dirs []string
	for i, weights := range []string{"old", "new"} {
		bots := []datasets.Bot{{Name: "one", Spec: "alphabeta", Weights: weights}, {Name: "two", Spec: "random"}}
		dirs = append(dirs, testgames.Store(t, datasets.Settings{Bots: bots}, testgames.Many(10 * (i + 1))[10*i:]))
	}
	type players struct {
		Summary struct{ Players []struct{ Name string } }
	}
	numbers, _ := numbersOf[players](t, openSet(t, dirs...), reports.Options{})
	if got := fmt.Sprint(numbers.Summary.Players); got != "[{two} {one (001/games)} {one (002/games)}]" {
		t.Errorf("the players are %s", got)
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	short := game.Rules{QuietLimit: 10}
	set := openSet(t, testgames.Store(t, datasets.Settings{Rules: short}, []*datasets.Game{testgames.Random(short, 0)}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	dir := filepath.Join(t.TempDir(), "report")
	if _, err := reports.Write(cancelled, dir, set, reports.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	if _, err := reports.Write(t.Context(), dir, set, reports.Options{Tables: testtables.Build(t, 2)}); err == nil || !strings.Contains(err.Error(), "quiet limit of 10") {
		t.Errorf("with tables for other rules: %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused report left a folder")
	}
}

func TestLoadMatchOpensVersion1(t *testing.T) {
	const path = "testdata/match-v1.json"
	r, err := reports.LoadMatch(path)
	testkit.Check(t, err)
	if r.New.Name != "new" || r.Games != 20 || r.Pairs.Total() != 10 {
		t.Errorf("got %+v", r)
	}
	text, _ := os.ReadFile(path)
	newer := testkit.File(t, "report.json", strings.Replace(string(text), `"version": 1`, `"version": 2`, 1))
	if _, err := reports.LoadMatch(filepath.Dir(newer)); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer version gives %v", err)
	}
}

// BenchmarkMillionGames reports on the dataset in $ALQUERQUE_GAMES, or else on a
// million random games, which it first plays.
func BenchmarkMillionGames(b *testing.B) {
	var set datasets.Set
	if dir := os.Getenv("ALQUERQUE_GAMES"); dir != "" {
		set = openSet(b, dir)
	} else {
		set = playedSet(b, 1_000_000, "random", "random")
	}
	options := reports.Options{Tables: testtables.Build(b, solver.DefaultTablePieces)}
	for b.Loop() {
		_, err := reports.Write(b.Context(), b.TempDir(), set, options)
		testkit.Check(b, err)
	}
	b.ReportMetric(float64(b.N*set.Len())/b.Elapsed().Seconds(), "games/s")
}
