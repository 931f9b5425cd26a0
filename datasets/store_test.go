package datasets_test

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

var settings = datasets.Settings{Kind: "selfplay", Seed: 1, Bots: []datasets.Bot{{Name: "one", Spec: "random"}, {Name: "two", Spec: "random"}}}

func TestResumedDatasetHoldsTheSameGames(t *testing.T) {
	games := testgames.Brief(17000)
	dir := testgames.Store(t, settings, nil)
	for _, span := range [][2]int{{0, 1}, {1, 8192}, {8192, 8195}, {8195, 17000}} {
		testgames.Extend(t, dir, settings, games[span[0]:span[1]])
	}
	testgames.Same(t, testgames.Load(t, dir), games)
}

func TestOddGamesSurviveStorage(t *testing.T) {
	empty := &datasets.Game{ID: 7, Start: game.Start()}
	unsearched := testgames.Random(game.Rules{}, 8)
	unsearched.Searches, unsearched.Note = nil, "line one\nlíne two"
	extreme := testgames.Random(game.Rules{}, 1<<62)
	extreme.Searches[3] = datasets.Search{Score: -1 << 31, Scored: true, Nodes: 1<<63 - 1, Time: -1 << 63}
	extreme.AddRestart(datasets.Restart{Side: game.White, Ending: datasets.Flood, Note: "one\n\ntwo"})
	for _, games := range [][]*datasets.Game{{empty}, {unsearched}, {empty, unsearched, extreme}} {
		testgames.Same(t, testgames.Load(t, testgames.Store(t, settings, games)), games)
	}
}

const benchGames = 50_000

func BenchmarkWrite(b *testing.B) {
	games := testgames.Many(benchGames)
	for b.Loop() {
		testgames.Store(b, settings, games)
	}
	b.ReportMetric(float64(b.N*benchGames)/b.Elapsed().Seconds(), "games/s")
}

func BenchmarkRead(b *testing.B) {
	d, err := datasets.Open(testgames.Store(b, settings, testgames.Many(benchGames)))
	testkit.Check(b, err)
	for b.Loop() {
		for _, err := range d.Games() {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.N*benchGames)/b.Elapsed().Seconds(), "games/s")
}

func TestPartsAreBoundedAndKeepPairsWhole(t *testing.T) {
	// The first game has no partner, so the part's limit falls inside a pair.
	d, err := datasets.Open(testgames.Store(t, settings, testgames.Brief(8200)[1:]))
	testkit.Check(t, err)
	if parts := d.Parts(); len(parts) != 2 || parts[0].Len() != 8193 || testgames.Collect(t, parts[1].Games())[0].ID != 8194 {
		t.Errorf("got %d parts, the first of %d games", len(parts), parts[0].Len())
	}
}
