package reports_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/reports"
)

// stored numbers games afresh, two to a pair, and opens them as a dataset.
func stored(t *testing.T, settings datasets.Settings, games []*datasets.Game) datasets.Set {
	var copies []*datasets.Game
	for i, g := range games {
		own := *g
		own.ID, own.Pair = int64(i), int64(i/2)
		copies = append(copies, &own)
	}
	return openSet(t, testgames.Store(t, settings, copies))
}

// gamesWithRepeats has some pairs twice, chosen by their result, so leaving repeats out changes every figure.
func gamesWithRepeats(t *testing.T) datasets.Set {
	games := testgames.Load(t, playedSet(t, 3000, "alphabeta:depth=2,random=0.1,weights=plain", "alphabeta:depth=3,random=0.1,weights=plain")[0].Dir)
	for pair := range slices.Chunk(games[:400], 2) {
		if pair[0].Result != game.WhiteWins {
			games = append(games, pair...)
		}
	}
	return stored(t, datasets.Settings{}, games)
}

// gamesWithATrap has Black win whenever it chooses d3-c3, and lose whenever that was given.
func gamesWithATrap(t *testing.T) datasets.Set {
	games := testgames.Many(800)
	for _, g := range games {
		if g.Moves[0].String() != "d3-c3" || g.Result == game.BlackWins || g.ID%10 == 0 {
			g.OpeningPlies = 0
		}
	}
	return stored(t, datasets.Settings{}, games)
}

var interval, figure = regexp.MustCompile(`[\d.]+–[\d.]+`), regexp.MustCompile(`\d[\d,]*(\.\d+)?`)

// says reports whether a text has these figures in this order, to one decimal, outside its intervals.
func says(text string, figures []float64) bool {
	for _, word := range figure.FindAllString(interval.ReplaceAllString(text, ""), -1) {
		if n, _ := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64); len(figures) > 0 && near(n, figures[0]) {
			figures = figures[1:]
		}
	}
	return len(figures) == 0
}

// adviceChecks has the two tests of each piece of advice, in the report's order.
var adviceChecks = []struct {
	inPlay, byProof string // a phrase of each test's sentence
	these, those    func(place) bool
	steps           []stepContrast
}{{
	"on the back rank instead of ranks 2 to 4", "between steps off the back rank", ranks(1, 1), ranks(2, 4),
	[]stepContrast{{func(s step) bool { return s.forward() && s.from.rank == 1 }, advances}},
}, {
	"inner points instead of the sides of ranks 2 to 4", "between steps to an inner point",
	place.inner, func(p place) bool { return ranks(2, 4)(p) && !p.inner() },
	[]stepContrast{
		{func(s step) bool { return s.forward() && s.to.inner() }, func(s step) bool { return s.forward() && s.to.rank < 5 }},
		{func(s step) bool { return sideways(s) && s.to.inner() }, sideways},
	},
}, {
	"on rank 3 or 4 instead of rank 2", "between forward steps from rank 2 or 3", ranks(3, 4), ranks(2, 2),
	[]stepContrast{{advances, sideways}},
}, {
	"on the far rank instead of elsewhere", "between steps onto the far rank", ranks(5, 5), ranks(1, 4),
	[]stepContrast{{func(s step) bool { return s.to.rank == 5 }, step.forward}},
}}

// conditionsOf has, for a phrase of a sentence, what the recount leaves out. The same sentence must say so.
var conditionsOf = map[string][]string{
	"were mistakes":            {"mattered", "on average", "sacrifices aside", "6 pieces", "ten steps after"},
	"per 100 games":            {"Other things being equal", "ten steps after", "neither side could capture", "two or more pieces ahead"},
	"longest capture k":        {"different lengths", "not already lost", "6 pieces"},
	"could force a win at any": {"the limit drew", "6 pieces", "after the last capture"},
}

type estimate struct{ Value, N float64 }

// adviceNumbers is the part of report.json whose figures make a finding only when they are clear.
type adviceNumbers struct {
	Strategy struct {
		Advice []struct {
			InPlay estimate `json:"in_play"`
			Proved struct {
				Tables struct {
					Kind   estimate `json:"mistakes_of_this_kind"`
					Others estimate `json:"mistakes_of_others"`
				} `json:"in_tables"`
			}
		}
	}
}

func TestEveryFindingIsRecomputedFromTheExport(t *testing.T) {
	testkit.Slow(t)
	set, openingSet, tables := gamesWithRepeats(t), gamesWithATrap(t), testtables.Build(t, 6)
	numbers, findings := numbersOf[adviceNumbers](t, set, reports.Options{Tables: tables, OpeningGames: openingSet})
	e := export(t, set, tables)

	// Each sentence is known by a phrase, and must have these figures.
	one, two := e.lead(1), e.lead(2)
	sentences := map[string][]float64{
		"a lead of exactly one piece":    {one[1], one[0], one[2], two[0], two[1]},
		"captures of different lengths":  e.captures(),
		"answered with a capture":        e.chains(),
		"neither side could force a win": e.draws(),
		"Avoid 1. d3-c3: it loses":       export(t, openingSet, nil).firstMove("d3-c3"),
	}
	for phrase := range sentences {
		if !strings.Contains(strings.Join(findings, " "), phrase) {
			t.Errorf("no finding has %q", phrase)
		}
	}
	for i, check := range adviceChecks {
		change, positions := e.worth(check.these, check.those)
		sentences[check.inPlay], sentences[check.byProof] = []float64{math.Abs(change), positions}, e.mistakes(check.steps...)
		a, proved := numbers.Strategy.Advice[i], numbers.Strategy.Advice[i].Proved.Tables
		got := []float64{100 * a.InPlay.Value, a.InPlay.N, 100 * proved.Kind.Value, 100 * proved.Others.Value, proved.Kind.N}
		if want := append([]float64{change, positions}, sentences[check.byProof]...); !slices.EqualFunc(got, want, near) {
			t.Errorf("%s: the export gives %.2f, but report.json %.2f", check.inPlay, want, got)
		}
		for _, finding := range findings {
			if strings.Contains(finding, check.inPlay) && strings.Contains(finding, "higher per 100") != (change > 0) {
				t.Errorf("the change is %+.1f, but the report says: %s", change, finding)
			}
		}
	}
	for _, finding := range findings {
		for sentence := range strings.SplitSeq(finding, ". ") {
			for phrase, conditions := range conditionsOf {
				if strings.Contains(sentence, phrase) && slices.ContainsFunc(conditions, func(c string) bool { return !strings.Contains(sentence, c) }) {
					t.Errorf("this sentence lacks one of the conditions %q: %s", conditions, sentence)
				}
			}
		}
		checked := false
		for phrase, figures := range sentences {
			known := strings.Contains(finding, phrase)
			if known && !says(finding, figures) {
				t.Errorf("the export gives %.1f, but the report says: %s", figures, finding)
			}
			checked = checked || known
		}
		if !checked {
			t.Errorf("nothing here recomputes: %s", finding)
		}
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 0.06 }

func advances(s step) bool { return s.forward() && ranks(2, 3)(s.from) }

func sideways(s step) bool { return !s.forward() && ranks(2, 4)(s.from) }

func ranks(low, high int) func(place) bool {
	return func(p place) bool { return low <= p.rank && p.rank <= high }
}

func expectPhrases(t *testing.T, html string, phrases map[string]bool) {
	t.Helper()
	for phrase, want := range phrases {
		if strings.Contains(html, phrase) != want {
			t.Errorf("the page has %q: %t", phrase, !want)
		}
	}
}

func TestGeneratedOpeningsAreCalledRandomAndGetNoScores(t *testing.T) {
	testkit.Slow(t)
	html := pageOf(t, playedSet(t, 200, "random", "random"))
	expectPhrases(t, html, map[string]bool{
		"Alquerque is solved": true, "Every game began with random moves": true, "No opening line was chosen": true, `class="tree"`: false,
	})
}

func TestAnotherLimitHasNoProvedOpening(t *testing.T) {
	short := game.Rules{QuietLimit: 10}
	set := stored(t, datasets.Settings{Rules: short}, []*datasets.Game{testgames.Random(short, 0)})
	html := pageOf(t, set)
	expectPhrases(t, html, map[string]bool{"Alquerque is solved": false, "proved only for the usual limit of 40": true, "four first moves": false})
	usual := stored(t, datasets.Settings{}, testgames.Many(2))
	if _, err := reports.Write(t.Context(), t.TempDir(), set, reports.Options{OpeningGames: usual}); err == nil {
		t.Error("opening games under another limit are accepted")
	}
}

func TestColoursAreComparedOnlyIfPlayersHadBoth(t *testing.T) {
	testkit.Slow(t)
	games := slices.DeleteFunc(testgames.Many(600), func(g *datasets.Game) bool { return g.Result == game.BlackWins && g.ID%3 > 0 })
	for i, g := range games {
		g.Black, g.White, g.OpeningPlies = fmt.Sprint("person ", i%60), "computer", 0
	}
	set := stored(t, datasets.Settings{}, games)
	html := pageOf(t, set)
	expectPhrases(t, html, map[string]bool{"did better than": false, "No player changed colour": true, "The other 55 players": true})
	if rows := strings.Count(html, `<td class="words">person`); rows > 10 {
		t.Errorf("people have %d rows", rows)
	}

	for i, g := range games {
		g.Black, g.White = []string{"a", "b"}[i%2], []string{"b", "a"}[i%2]
	}
	set = stored(t, datasets.Settings{}, games)
	html = pageOf(t, set)
	score := 0.0
	for _, g := range export(t, set, nil).games {
		score += 100 * g.score(game.White) / float64(len(games))
	}
	expectPhrases(t, html, map[string]bool{
		fmt.Sprintf("White did better than Black in these games.</strong> The score was %.1f%%", score): true, "cannot tell the effect": false,
	})
}

func TestAContestWithoutItsRepeatsCountsItsFairSample(t *testing.T) {
	for lost, want := range []int{6, 2} {
		games := slices.Delete(testgames.Many(6), 2, 2+2*lost)
		for _, g := range games {
			g.OpeningPlies = 0
		}
		type counted struct {
			Warnings []string
			Summary  struct{ Games int }
		}
		numbers, _ := numbersOf[counted](t, openSet(t, testgames.StoreAsVersionOne(t, datasets.Settings{Kind: "match"}, games)), reports.Options{})
		if numbers.Summary.Games != want || strings.Count(strings.Join(numbers.Warnings, ""), "Not counted: 2 games") != lost {
			t.Errorf("with %d pairs missing, %d games count, and the warnings are %q", lost, numbers.Summary.Games, numbers.Warnings)
		}
	}
}
