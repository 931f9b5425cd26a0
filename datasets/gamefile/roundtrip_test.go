package gamefile_test

import (
	"bytes"
	"iter"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

var formats = []gamefile.Format{gamefile.JSONL, gamefile.CSV, gamefile.PDN}

var allFormats = append(formats, gamefile.Parquet)

func sequence(games []*datasets.Game) iter.Seq2[*datasets.Game, error] {
	return func(yield func(*datasets.Game, error) bool) {
		for _, g := range games {
			if !yield(g, nil) {
				return
			}
		}
	}
}

func export(t testing.TB, games []*datasets.Game, options gamefile.ExportOptions) string {
	t.Helper()
	var text strings.Builder
	testkit.Check(t, gamefile.ExportGames(t.Context(), &text, sequence(games), options))
	return text.String()
}

func read(t testing.TB, name, text string) []*datasets.Game {
	t.Helper()
	return testgames.Collect(t, gamefile.Read(name, strings.NewReader(text), gamefile.ReadOptions{}))
}

var awkwardNames = []string{"=1+1", "'=1", "'tis", "-", "@a", " x", "<script>", `a "b", c; d`, `C:\new\`, "Zoë ♟", "{", "[Black \"x\"]", "moves", "?", "12"}

// oddGames draws games from any position, cut short and ended in any way.
func oddGames(t *rapid.T) *datasets.Game {
	g := &datasets.Game{
		Black: rapid.SampledFrom(awkwardNames).Draw(t, "black"), White: rapid.SampledFrom(awkwardNames).Draw(t, "white"),
		Start: testkit.Positions(12).Draw(t, "start"), Note: rapid.SampledFrom(append(awkwardNames, "", "one\n\n[Event \"x\"]\ntwo}")).Draw(t, "note"),
	}
	p := g.Start
	for plies := rapid.IntRange(0, 60).Draw(t, "plies"); plies > 0 && len(p.Moves()) > 0; plies-- {
		m := rapid.SampledFrom(p.Moves()).Draw(t, "move")
		g.Moves, p = append(g.Moves, m), p.Play(m)
	}
	for range rapid.IntRange(0, 2).Draw(t, "restarts") {
		note := rapid.SampledFrom(append(awkwardNames, "one\n\ntwo")).Draw(t, "cause")
		g.AddRestart(datasets.Restart{Side: game.Side(rapid.IntRange(0, 1).Draw(t, "side")), Ending: datasets.Hang, Note: note})
	}
	g.OpeningPlies = rapid.IntRange(0, len(g.Moves)).Draw(t, "opening")
	if g.Result, g.Ending = p.Outcome(); g.Result == game.Unfinished {
		switch g.Result = game.Result(rapid.IntRange(0, 3).Draw(t, "result")); g.Result {
		case game.Draw:
			g.Ending = datasets.Agreement
		case game.BlackWins, game.WhiteWins:
			g.Ending = rapid.SampledFrom([]game.Ending{datasets.Resignation, datasets.Crash, datasets.Hang, datasets.Flood, datasets.IllegalMove, datasets.OutOfTime}).Draw(t, "ending")
		}
	}
	return g
}

func TestExportThenReadGivesTheSameGames(t *testing.T) {
	check := func(games []*datasets.Game) {
		for _, format := range allFormats {
			text := export(t, games, gamefile.ExportOptions{Format: format, Times: true})
			testgames.Same(t, read(t, "games."+string(format), text), games)
			testgames.Same(t, read(t, "nameless", text), games)
		}
	}
	check(testgames.Many(50))
	check(append(testgames.WithVisits(testgames.Many(5)), testgames.Random(game.Rules{}, 5)))
	check([]*datasets.Game{testgames.Random(game.Rules{QuietLimit: 3}, 6), testgames.Random(game.Rules{QuietLimit: 3}, 7), testgames.Random(game.Rules{QuietLimit: 3}, 12)})
	rapid.Check(t, func(t *rapid.T) {
		games := rapid.SliceOfN(rapid.Custom(oddGames), 1, 3).Draw(t, "games")
		for i, g := range games {
			g.ID, g.Pair = int64(i), int64(i)
		}
		check(games)
	})
}

func TestExportLeavesOutTimes(t *testing.T) {
	fast, slow := testgames.Many(2), testgames.Many(2)
	slow[1].Searches[5].Time *= 2
	for _, format := range formats {
		if options := (gamefile.ExportOptions{Format: format}); export(t, fast, options) != export(t, slow, options) {
			t.Errorf("%s depends on the times", format)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	g := testgames.Random(game.Rules{}, 0)
	g.Black, g.White, g.Note = "=1+1", "@SUM(A1)", "\t-2"
	text := export(t, []*datasets.Game{g}, gamefile.ExportOptions{Format: gamefile.CSV})
	row := testkit.Table(t, testkit.File(t, "games.csv", text))[0]
	if row["black"] != "'=1+1" || row["white"] != "'@SUM(A1)" || row["note"] != "'\t-2" {
		t.Errorf("got %q", row)
	}
}

func TestAnnotatedPDNReadsBack(t *testing.T) {
	g := testgames.Random(game.Rules{}, 0)
	g.Searches = nil
	var annotations []gamefile.Annotation
	for _, p := range g.Positions() {
		line := gamefile.Variation{Moves: p.Moves()[:1], Comment: "better (much)"}
		annotations = append(annotations, gamefile.Annotation{Glyph: "?!", Comment: "a } brace\n[Event \"x\"]", Variations: []gamefile.Variation{line, {}}})
	}
	var text bytes.Buffer
	testkit.Check(t, gamefile.WritePDN(&text, g, annotations))
	testgames.Same(t, read(t, "game.pdn", text.String()), []*datasets.Game{g})
}

func TestRestartsAreImportedAsData(t *testing.T) {
	want := testgames.Load(t, "../testdata/dataset-v3")
	for _, file := range []string{"testdata/restarts-v1.jsonl", "../testdata/restarts-v1/games-000000.parquet", "../testdata/dataset-v3/games-000000.parquet"} {
		testgames.Same(t, testgames.Collect(t, gamefile.ReadFile(file, gamefile.ReadOptions{})), want)
	}
}

func TestAnotherProgramsRestartsStayATag(t *testing.T) {
	for _, value := range []string{`3`, `[1,2]`, `[{"side":"red"}]`, `[{"side":"black","when":4}]`} {
		g := read(t, "game.jsonl", `{"moves":[],"restarts":`+value+`}`)[0]
		if g.Tags.Get("restarts") != value || g.Restarts() != nil {
			t.Errorf("%s gave %v and %v", value, g.Tags, g.Restarts())
		}
	}
}

func TestFilesOfVersionOneStillOpen(t *testing.T) {
	want := testgames.Load(t, "../testdata/dataset-v1")
	for _, format := range formats {
		testgames.Same(t, testgames.Collect(t, gamefile.ReadFile("testdata/games-v1."+string(format), gamefile.ReadOptions{})), want)
	}
}
