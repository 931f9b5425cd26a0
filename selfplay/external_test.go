package selfplay

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// noTimeout keeps a loaded machine from turning a slow engine into one that hangs.
const noTimeout = ",timeout=1h"

func TestFaultyEngineForfeitsAndIsRestarted(t *testing.T) {
	for _, c := range []struct {
		fault  string
		ending game.Ending
		note   string
	}{
		{"crash", datasets.Crash, "(exit status 3) before \"bestmove\"\nlast output:"},
		{"crash", datasets.Crash, "thinking\nlast error output:\n [31massertion failed"},
		{"close", datasets.Crash, "closed its output"},
		{"flood", datasets.Flood, "more than 16 MiB"},
		{"flood-errors", datasets.Flood, "debug"},
		{"flood-line", datasets.Flood, "a line of more than 64 KiB"},
		{"illegal", datasets.IllegalMove, "a1-e5"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			if c.ending == datasets.Flood {
				testkit.Slow(t)
			}
			t.Parallel()
			dir := t.TempDir()
			result := playMatch(t, testengine.Spec(c.fault)+noTimeout, "random", MatchOptions{Games: 4, Dir: dir, Runner: Local{Workers: 1}})
			if len(result.Failures) != 1 {
				t.Fatalf("failures: %v", result.Failures)
			}
			if f := result.Failures[0]; f.Bot != c.fault || f.Ending != c.ending || f.Games != 2 || !strings.Contains(f.Note, c.note) || len(f.Note) > 2000 {
				t.Errorf("got %#v", f)
			}
			// The engine fails only as Black, so it must play the games between.
			for _, g := range testgames.Load(t, dir) {
				testkit.Check(t, g.Check())
				if asBlack := g.Black == c.fault; g.Forfeited() != asBlack || asBlack && g.Result != game.WhiteWins {
					t.Errorf("game %d: %v by %s", g.ID, g.Result, g.Ending)
				}
			}
		})
	}
}

// Only game 0 is checked, in which the engine never answers its first move. So the
// short limits save time, and no delay can change the result.
func TestHangingEngineForfeits(t *testing.T) {
	hanging := testengine.Spec("hang") + ",timeout=50ms"
	options := MatchOptions{Games: 2, Book: smallBook(t)} // Black moves first in its first opening
	checkFirstForfeit(t, playMatch(t, hanging, "random", options), datasets.Hang)
	options.Refereeing.Clock.Left = 50 * time.Millisecond
	checkFirstForfeit(t, playMatch(t, strings.Replace(hanging, ",nodes=1", "", 1), "random", options), datasets.OutOfTime)
}

func checkFirstForfeit(t *testing.T, result *MatchResult, want game.Ending) {
	t.Helper()
	if len(result.Failures) == 0 || result.Failures[0].Ending != want || result.Failures[0].Bot != "hang" || result.Failures[0].FirstGame != 0 {
		t.Errorf("want %s in game 0, got %v", want, result.Failures)
	}
}

func TestBotsThatFailAlikeAreNotIdentical(t *testing.T) {
	if result := playMatch(t, testengine.Spec("illegal")+noTimeout, testengine.Spec("illegal")+noTimeout, MatchOptions{Games: 2}); result.SameGames {
		t.Error("two forfeits passed for the same play")
	}
}

func TestEngineThatCannotStartIsAnError(t *testing.T) {
	testkit.Slow(t)
	for spec, want := range map[string]string{
		testengine.Spec("refuse"):                           "no licence",
		testengine.Spec("steady") + ",option.Order=1":       `no option "Order" (accepted: Move Order, GameSeed)`,
		testengine.Spec("steady") + ",option.move order=10": "from 0 to 9",
		"ugi:cmd=./missing":                                 "cannot start ./missing",
		"ugi:cmd=./missing --flag":                          "arg=",
	} {
		bots := contestants(t, spec+noTimeout, "random")
		if result, err := Match(t.Context(), bots[0], bots[1], MatchOptions{}); err == nil || !strings.Contains(err.Error(), want) || result.Games > 0 {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
	bots := contestants(t, testengine.Spec("steady"), "random")
	if _, err := Match(t.Context(), bots[0], bots[1], MatchOptions{Rules: game.Rules{QuietLimit: 30}}); err == nil || !strings.Contains(err.Error(), "quiet limit of 30") {
		t.Errorf("an engine that does not know the rules: %v", err)
	}
}

func TestEngineThatDiedBetweenGamesIsNotBlamed(t *testing.T) {
	player, err := contestants(t, testengine.Spec("retire")+noTimeout)[0].New(game.Rules{})
	testkit.Check(t, err)
	defer player.Close()
	for range 3 {
		testkit.Check(t, player.NewGame(t.Context(), 0))
		choice, err := player.Choose(t.Context(), bot.At(game.Start()))
		if err != nil || choice.Score != 17 || choice.Nodes != 5 || choice.Depth != 2 {
			t.Fatalf("got %+v, %v", choice, err)
		}
	}
}

func TestNoProcessOutlivesAMatch(t *testing.T) {
	lock := flock.New(filepath.Join(t.TempDir(), "a lock"))
	defer lock.Close()
	heldInPlay := false
	playMatch(t, testengine.Spec("spawn", lock.Path())+noTimeout, "random", MatchOptions{Games: 1e6, SPRT: &stats.SPRT{Elo0: -300, Elo1: 300}, Runner: Local{Workers: 1}, Watch: func(r *MatchResult) {
		if r.Games == 2 {
			free, _ := lock.TryLock()
			heldInPlay = !free
		}
	}})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if free, _ := lock.TryLockContext(ctx, time.Millisecond); !free || !heldInPlay {
		t.Errorf("the engine's child ran during the match: %v, and ended with it: %v", heldInPlay, free)
	}
}

func TestInterruptionEndsAHangingEngine(t *testing.T) {
	player, err := contestants(t, testengine.Spec("hang")+noTimeout)[0].New(game.Rules{})
	testkit.Check(t, err)
	defer player.Close()
	testkit.Check(t, player.NewGame(t.Context(), 0))
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := player.Choose(ctx, bot.At(game.Start())); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRestartIsRecordedAndSurvivesAResume(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	for _, games := range []int64{2, 4} {
		playMatch(t, testengine.Spec("retire-new-game")+noTimeout, "random", MatchOptions{Games: games, Dir: dir, Runner: Local{Workers: 1}})
	}
	for _, g := range testgames.Load(t, dir) {
		restarts := g.Restarts()
		// Each run starts the engine anew, and it dies as its second game begins.
		if g.Forfeited() || len(restarts) != int(g.ID%2) {
			t.Fatalf("game %d ended by %s, with the restarts %v", g.ID, g.Ending, restarts)
		}
		for _, r := range restarts {
			if r.Side != game.White || r.Ending != datasets.Crash || !strings.Contains(r.Note, "assertion failed") {
				t.Errorf("game %d: %+v", g.ID, r)
			}
		}
	}
}

func TestResignationIsALossAndNoFailure(t *testing.T) {
	dir := t.TempDir()
	result := playMatch(t, testengine.Spec("resign")+noTimeout, "random", MatchOptions{Games: 4, Dir: dir, Runner: Local{Workers: 1}})
	if len(result.Failures) > 0 {
		t.Errorf("failures: %v", result.Failures)
	}
	for _, g := range testgames.Load(t, dir) {
		testkit.Check(t, g.Check())
		if asBlack := g.Black == "resign"; (g.Ending == datasets.Resignation) != asBlack || asBlack && g.Result != game.WhiteWins || g.Restarts() != nil {
			t.Errorf("game %d: %v by %s, %q", g.ID, g.Result, g.Ending, g.Note)
		}
	}
}

func TestDocumentedJavaScriptBotPlays(t *testing.T) {
	testkit.Slow(t)
	node := testkit.Program(t, "node")
	source, err := os.ReadFile("../docs/examples/js-starter/bot.js")
	testkit.Check(t, err)
	// A bot file finds its script beside itself, wherever we are.
	file := filepath.Join(filepath.Dir(testkit.File(t, "my bot.js", string(source))), "js.toml")
	testkit.Check(t, os.WriteFile(file, []byte("kind = 'ugi'\ncmd = '"+node+"'\narg = ['my bot.js']\ndepth = 3\ntimeout = '1h'\n"), 0o666))
	for _, book := range []*openings.Book{nil, smallBook(t)} {
		if result := playMatch(t, file, "random", MatchOptions{Games: 6, Book: book, Runner: Local{Workers: 1}}); len(result.Failures) > 0 || result.Score < 0.7 {
			t.Errorf("it scored %v, with failures %v", result.Score, result.Failures)
		}
	}
}

// BenchmarkExternalMove times whole games between engines that do not think, so
// the time for a move is what the runner, the pipes and reading a position cost.
func BenchmarkExternalMove(b *testing.B) {
	book, err := openings.Generate(openings.Options{})
	testkit.Check(b, err)
	setup, moves := Setup{Bots: contestants(b, testengine.Spec("a"), testengine.Spec("b"))}, 0
	testkit.Check(b, Local{Workers: 1}.Play(b.Context(), setup, Pairs(book.Endless(), 0, int64(b.N)), func(g *datasets.Game) error {
		moves += len(g.Moves) - g.OpeningPlies
		return nil
	}))
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(moves), "µs/move")
}
