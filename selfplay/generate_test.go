package selfplay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// generated returns the games in dir after a run, without their times.
func generated(t *testing.T, dir string, options Options) []*datasets.Game {
	t.Helper()
	_, err := Generate(t.Context(), dir, options)
	testkit.Check(t, err)
	games := testgames.Load(t, dir)
	for _, g := range games {
		testkit.Check(t, g.Check())
		for i := range g.Searches {
			g.Searches[i].Time = 0
		}
	}
	return games
}

func TestGamesDependOnlyOnSeedAndID(t *testing.T) {
	options := Options{Bots: contestants(t, "mcts:iterations=30,leaf=playout", "alphabeta:nodes=200,noise=0.2,random=0.1"), Games: 60, Seed: 5, Runner: Local{Workers: 1}}
	want := generated(t, t.TempDir(), options)
	options.Runner = Local{Workers: 8}
	testgames.Same(t, generated(t, t.TempDir(), options), want)

	dir, partial := t.TempDir(), options
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	partial.Games, partial.Progress = 1000, func(_ string, done, _ int64) {
		if done == 3 {
			cancel()
		}
	}
	partial.Runner = Local{Workers: 1}
	if added, err := Generate(ctx, dir, partial); !errors.Is(err, context.Canceled) || added < 3 {
		t.Fatalf("an interrupted run added %d games: %v", added, err)
	}
	testgames.Same(t, generated(t, dir, options)[:60], want)

	dir, partial = t.TempDir(), options
	partial.Games = 7 // in the middle of a pair
	generated(t, dir, partial)
	testgames.Same(t, generated(t, dir, options), want)

	options.Seed++
	if _, err := Generate(t.Context(), dir, options); err == nil || !strings.Contains(err.Error(), "seed") {
		t.Errorf("another seed in the same folder: %v", err)
	}
}

func TestPairsSwapColoursOnOneOpening(t *testing.T) {
	games := generated(t, t.TempDir(), Options{Bots: contestants(t, "random:name=a", "random:name=b"), Games: 400, Rules: game.Rules{QuietLimit: 12}})
	seen := map[game.Position]bool{}
	for i := 0; i < len(games); i += 2 {
		first, second := games[i], games[i+1]
		p := first.After(first.OpeningPlies)
		if first.Black != "a" || second.Black != "b" || first.Pair != second.Pair || second.After(second.OpeningPlies) != p {
			t.Fatalf("games %d and %d are no pair", i, i+1)
		}
		if seen[p.Canonical()] || p.Rules().Limit() != 12 {
			t.Fatalf("the opening %v repeats or has other rules", p)
		}
		seen[p.Canonical()] = true
	}
}

func TestSummaryCountsRepeatedGamesOnce(t *testing.T) {
	dir := t.TempDir()
	generated(t, dir, Options{Bots: contestants(t, "alphabeta:depth=1", "alphabeta:depth=1"), Games: 20, Paired: true})
	summary, err := Summarize(t.Context(), dir)
	testkit.Check(t, err)
	if summary.Games != 20 || summary.Distinct != 10 || summary.BlackWins+summary.WhiteWins+summary.Draws != 20 {
		t.Errorf("twins playing 10 openings: %+v", summary)
	}
}

func TestDefaultBotsBothWinAndDraw(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	generated(t, dir, Options{Games: 100})
	summary, err := Summarize(t.Context(), dir)
	testkit.Check(t, err)
	if min(summary.Wins["mcts"], summary.Wins["alphabeta"], summary.Draws) < 10 {
		t.Errorf("got %+v", summary)
	}
}

// A change that alters play updates this, and gives its match result in the commit.
func TestSignatureIsPinned(t *testing.T) {
	if got, want := Signature(), "3b59d2424a43edaf"; got != want {
		t.Errorf("the signature is %s, want %s", got, want)
	}
}

// BenchmarkWorkers takes turns between one worker and two, so that both meet the same machine.
func BenchmarkWorkers(b *testing.B) {
	const games = 1000
	var spent [2]time.Duration
	for b.Loop() {
		for i := range spent {
			began := time.Now()
			_, err := Generate(b.Context(), b.TempDir(), Options{Games: games, Runner: Local{Workers: i + 1}})
			testkit.Check(b, err)
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(b.N*games)/spent[0].Seconds(), "games/s-of-one")
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "times-with-two")
}

func ExampleGenerate() {
	dir, _ := os.MkdirTemp("", "games")
	defer os.RemoveAll(dir)
	for _, games := range []int64{4, 10} {
		added, err := Generate(context.Background(), dir, Options{Games: games, Seed: 1})
		fmt.Println(added, err)
	}
	// Output:
	// 4 <nil>
	// 6 <nil>
}

func TestZeroSpecIsAnError(t *testing.T) {
	ctx, bots := t.Context(), append(contestants(t, "random"), bot.Spec{})
	_, matchErr := Match(ctx, bots[0], bots[1], MatchOptions{})
	_, tournamentErr := Tournament(ctx, append(bots, bot.Spec{}), TournamentOptions{})
	_, generateErr := Generate(ctx, t.TempDir(), Options{Bots: bots, Games: 2})
	runnerErr := Local{}.Play(ctx, Setup{Bots: bots}, Pairs(smallBook(t).All(), 0, 2), nil)
	for i, err := range []error{matchErr, tournamentErr, generateErr, runnerErr} {
		if err == nil || !strings.Contains(err.Error(), "bot 2 is a zero Spec") {
			t.Errorf("call %d: got %v", i+1, err)
		}
	}
}

// BenchmarkShortGames shows what the runner costs, as a ratio to one referee in a plain loop.
func BenchmarkShortGames(b *testing.B) {
	book, err := openings.Generate(openings.Options{})
	testkit.Check(b, err)
	setup, fixtures := Setup{Bots: contestants(b, "random:name=a", "random:name=b")}, slices.Collect(Pairs(book.Endless(), 0, 2000))
	referee := NewReferee(setup)
	defer referee.Close()
	var plain, runner time.Duration
	for b.Loop() {
		began := time.Now()
		for _, f := range fixtures {
			_, err := referee.Play(b.Context(), f)
			testkit.Check(b, err)
		}
		plain, began = plain+time.Since(began), time.Now()
		testkit.Check(b, Local{Workers: 1}.Play(b.Context(), setup, slices.Values(fixtures), func(*datasets.Game) error { return nil }))
		runner += time.Since(began)
	}
	b.ReportMetric(runner.Seconds()/plain.Seconds(), "times-a-plain-loop")
}

func TestBotThatPlaysItselfGetsAnOpeningForEachGame(t *testing.T) {
	openingsOf := func(dir string, options Options, first, second string) int {
		options.Bots = contestants(t, first, second)
		_, err := Generate(t.Context(), dir, options)
		testkit.Check(t, err)
		seen := map[game.Position]bool{}
		for _, g := range testgames.Load(t, dir) {
			seen[g.After(g.OpeningPlies)] = true
		}
		return len(seen)
	}
	const same = "alphabeta:depth=1"
	for bots, want := range map[[2]string]int{{same, same + ",name=b"}: 12, {same, "alphabeta:depth=2"}: 6, {"random", "random"}: 6} {
		if got := openingsOf(t.TempDir(), Options{Games: 12}, bots[0], bots[1]); got != want {
			t.Errorf("%v have %d openings, want %d", bots, got, want)
		}
	}
	for paired, want := range map[bool]int{false: 12, true: 6} {
		dir := t.TempDir()
		openingsOf(dir, Options{Games: 5, Paired: paired}, same, same)
		if got := openingsOf(dir, Options{Games: 12}, same, same); got != want {
			t.Errorf("a run that began with Paired %v resumes to %d openings", paired, got)
		}
	}
}
