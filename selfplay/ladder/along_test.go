package ladder

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// byRating is a runner that draws each result from the bots' known ratings.
type byRating func(bot.Spec) float64

func (elo byRating) Play(_ context.Context, setup selfplay.Setup, fixtures iter.Seq[selfplay.Fixture], deliver func(*datasets.Game) error) error {
	for f := range fixtures {
		black, white := setup.Bots[f.Black], setup.Bots[f.White]
		g := &datasets.Game{ID: f.ID, Pair: f.Pair, Black: black.Name(), White: white.Name(), Start: f.Opening.Start, Moves: f.Opening.Moves,
			OpeningPlies: len(f.Opening.Moves), Result: game.White.Wins(), Ending: datasets.Resignation}
		if new(rng.Source(rng.Derive(setup.Seed, uint64(f.ID)))).Float64() < stats.ExpectedScore(elo(black)-elo(white)) {
			g.Result = game.Black.Wins()
		}
		if err := deliver(g); err != nil {
			return err
		}
	}
	return nil
}

func mustParse(t *testing.T, text string) bot.Spec {
	spec, err := bot.Parse(text)
	testkit.Check(t, err)
	return spec
}

func TestKnownCurvesAreCalibrated(t *testing.T) {
	book, err := openings.Generate(openings.Options{Kind: openings.Varied})
	testkit.Check(t, err)
	byNodes := func(x float64) float64 { return 900 - 900/math.Pow(x/10, 0.4) }
	for _, c := range []struct {
		name    string
		key     Key
		elo     func(float64) float64
		ratings []float64
		anchor  string
		// want holds the true ratings of the levels.
		want    []float64
		warning string
	}{
		{"ratios", Key{Name: "nodes", Low: 10, High: 1e6}, byNodes, nil, "", []float64{0, 223, 446, 668, 891}, ""},
		{"all in a corner", Key{"nodes", 10, 1e6, ByDifferences}, byNodes, nil, "", []float64{0, 223, 446, 668, 891}, ""},
		{"falling", Key{Name: "noise"}, func(x float64) float64 { return 600 * math.Exp(-x/2) }, nil, "", []float64{0, 150, 300, 450, 600}, ""},
		{"ratings", Key{Name: "nodes", Low: 10, High: 1e6}, byNodes, []float64{700, 500, 1200}, "", []float64{500, 700, 891}, "1200 is out of reach"},
		{"anchor", Key{Name: "random"}, func(x float64) float64 { return 800 - 600*x }, []float64{50, 400, 600}, "level:5", []float64{200, 400, 600}, "50 is out of reach"},
		{"whole", Key{Name: "depth", Low: 1, High: 5}, func(x float64) float64 { return min(x-1, 3) * 200 }, nil, "", []float64{0, 200, 400, 600, 600}, "4 and 5 come out alike"},
		{"one value twice", Key{Name: "depth", Low: 1, High: 3}, func(x float64) float64 { return 300 * (x - 1) }, []float64{280, 320}, "", []float64{300, 300}, "the same bot"},
		{"no effect", Key{Name: "margin"}, func(float64) float64 { return 0 }, nil, "", make([]float64, 5), "does not show that margin changes"},
		{"a peak", Key{Name: "random"}, func(x float64) float64 { return min(900*x, 1500*(1-x)+100) }, nil, "", nil, "does not change in one direction"},
	} {
		if testing.Short() && c.anchor == "" {
			continue
		}
		elo := func(s bot.Spec) float64 {
			if s.Kind() == "level" {
				return shippedRatings[4]
			}
			return c.elo(s.Number(c.key.Name))
		}
		options := Options{Bot: mustParse(t, "alphabeta"), Key: c.key, Levels: 5, Ratings: c.ratings, Games: 1000, Seed: 1, Book: book, Runner: byRating(elo)}
		if c.anchor != "" {
			options.Anchor = mustParse(t, c.anchor)
		}
		result, err := Calibrate(t.Context(), options)
		testkit.Check(t, err)
		for i, want := range c.want {
			l := result.Levels[i]
			t.Logf("%s: %s truly %.0f, measured %.0f ± %.0f", c.name, l.Spec, elo(l.Bot), l.Elo, l.EloError)
			if math.Abs(elo(l.Bot)-want) > 60 || math.Abs(l.Elo-elo(l.Bot)) > 1.5*l.EloError+1 {
				t.Errorf("%s: level %d should be %.0f", c.name, l.Level, want)
			}
		}
		if warnings := strings.Join(result.Warnings, " "); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: warnings %q", c.name, warnings)
		}
	}
}

// stopping plays so many games, and then fails.
type stopping struct{ left *int }

var errStopped = errors.New("stopped")

func (s stopping) Play(ctx context.Context, setup selfplay.Setup, fixtures iter.Seq[selfplay.Fixture], deliver func(*datasets.Game) error) error {
	return selfplay.Local{Workers: 1}.Play(ctx, setup, fixtures, func(g *datasets.Game) error {
		if *s.left == 0 {
			return errStopped
		}
		*s.left--
		return deliver(g)
	})
}

func TestAStoppedRunResumes(t *testing.T) {
	own := Options{Bot: mustParse(t, "alphabeta:nodes=40,hash=1"), Key: Key{Name: "random"}, Anchor: mustParse(t, "level:2"), Levels: 3, Games: 12}
	runs := []Options{own}
	if !testing.Short() {
		runs = append(runs, Options{Levels: 3, Nodes: 60, Games: 12}, Options{Nodes: 60, Games: 12, Ratings: []float64{50, 150}})
	}
	for _, options := range runs {
		left := math.MaxInt
		options.Runner = stopping{&left}
		whole, err := Calibrate(t.Context(), options)
		testkit.Check(t, err)
		games := math.MaxInt - left
		options.Dir = t.TempDir()
		left = games/2 | 1
		if _, err := Calibrate(t.Context(), options); !errors.Is(err, errStopped) {
			t.Fatalf("got %v", err)
		}
		if _, err := Load(options.Dir); err == nil || !strings.Contains(err.Error(), "not finished") {
			t.Errorf("loading a stopped run: %v", err)
		}
		left = games - games/2 + 1 // half a pair may be lost
		_, err = Calibrate(t.Context(), options)
		testkit.Check(t, err)
		resumed, err := Load(options.Dir)
		testkit.Check(t, err)
		want, _ := json.Marshal(whole)
		if got, _ := json.Marshal(resumed); string(got) != string(want) {
			t.Errorf("resumed:\n%s\nwhole:\n%s", got, want)
		}

		edited := filepath.Join(options.Dir, "level-02.toml")
		testkit.Check(t, os.WriteFile(edited, []byte("mine"), 0o666))
		left = 0
		again, err := Calibrate(t.Context(), options)
		testkit.Check(t, err)
		if text, _ := os.ReadFile(edited); string(text) != "mine" || len(again.Warnings) != len(whole.Warnings)+1 {
			t.Errorf("an edited file became %q, with warnings %q", text, again.Warnings)
		}
		options.Seed++
		if _, err := Calibrate(t.Context(), options); err == nil || !strings.Contains(err.Error(), "seed: 0, not 1") {
			t.Errorf("another seed: %v", err)
		}
	}
}

func TestStoredLaddersLoad(t *testing.T) {
	for _, dir := range []string{"testdata/v1", "testdata/v1/ladder.json", "testdata/report-only", "testdata/report-only/report/report.json"} {
		result, err := Load(dir)
		testkit.Check(t, err)
		if len(result.Levels) != 4 || result.Levels[3].Elo <= result.Levels[1].Elo {
			t.Errorf("%s: %+v", dir, result.Levels)
		}
	}
	newer := filepath.Dir(testkit.File(t, stateFile, `{"format": "alquerque-ladder", "version": 2}`))
	if _, err := Load(newer); err == nil || !strings.Contains(err.Error(), "version") {
		t.Errorf("a newer version: %v", err)
	}
}

// The shipped levels can be made again only while a seed keeps its ladder.
func TestASeedKeepsItsLadder(t *testing.T) {
	stored, err := Load("testdata/report-only")
	testkit.Check(t, err)
	result, err := Calibrate(t.Context(), Options{Levels: 4, Nodes: 100, Games: 60, Seed: 1})
	testkit.Check(t, err)
	for i, want := range stored.Levels {
		if got := result.Levels[i]; got.Spec != want.Spec || math.Abs(got.Elo-want.Elo) > 1e-6 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
