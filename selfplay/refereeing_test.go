package selfplay

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

func TestClockHasOneMargin(t *testing.T) {
	clock := newGameClock(bot.Clock{Left: time.Second, Increment: 10 * time.Millisecond}, DefaultTimeMargin)
	testkit.Check(t, clock.charge(300*time.Millisecond, nil))
	if got := clock.shown().Left; got != 710*time.Millisecond {
		t.Errorf("%v left", got)
	}
	testkit.Check(t, clock.charge(800*time.Millisecond, nil))
	if forfeit, ok := errors.AsType[*bot.Forfeit](clock.charge(30*time.Millisecond, nil)); !ok || forfeit.Ending != datasets.OutOfTime || clock.shown().Left <= 0 {
		t.Errorf("a second overrun: %v, showing %v", forfeit, clock.shown())
	}
}

// No engine answers in a nanosecond, and every engine does in an hour.
func TestTimeMarginDecides(t *testing.T) {
	for margin, forfeits := range map[time.Duration]int{-1: 1, time.Hour: 0} {
		refereeing := Refereeing{Clocks: []bot.Clock{{Left: time.Nanosecond}, {}}, TimeMargin: margin}
		result := playMatch(t, testengine.Spec("steady")+noTimeout, "random", MatchOptions{Games: 2, Refereeing: refereeing})
		if len(result.Failures) != forfeits || forfeits > 0 && (result.Failures[0].Bot != "steady" || result.Failures[0].Ending != datasets.OutOfTime) {
			t.Errorf("a margin of %v: %v", margin, result.Failures)
		}
	}
}

func TestLogShowsThatClocksFollowTheBots(t *testing.T) {
	for _, c := range []struct {
		second bot.Clock
		want   []string
	}{
		{bot.Clock{Left: 2 * time.Hour}, []string{"game 0 a < go p1time 3600000 p2time 7200000 p1inc 1000 p2inc 0 nodes 1", "game 1 b < go p1time 7200000 p2time 3600000 p1inc 0 p2inc 1000 nodes 1"}},
		{bot.Clock{}, []string{"game 0 a < go p1time 3600000 p2time 3600000 p1inc 1000 p2inc 1000 nodes 1", "game 1 b < position startpos\ngame 1 b < go nodes 1"}},
	} {
		var log strings.Builder
		setup := Setup{
			Bots:       contestants(t, testengine.Spec("a")+noTimeout, testengine.Spec("b")+noTimeout),
			Refereeing: Refereeing{Clocks: []bot.Clock{{Left: time.Hour, Increment: time.Second}, c.second}, Log: &log},
		}
		testkit.Check(t, Local{Workers: 1}.Play(t.Context(), setup, Pairs(slices.Values([]openings.Opening{{Start: game.Start()}}), 0, 2), func(*datasets.Game) error { return nil }))
		text := regexp.MustCompile(`(?m)^[0-9:.]{15} `).ReplaceAllString(log.String(), "")
		for _, want := range append(c.want, "game 0 a < position startpos\ngame 0 a < isready\ngame 0 a > readyok", "game 1 b < quit") {
			if !strings.Contains(text, "\n"+want+"\n") {
				t.Errorf("no %q in:\n%.2000s", want, text)
			}
		}
	}
}

func TestAdjudicationEndsAtTheFirstKnownPosition(t *testing.T) {
	tables, whole, cut := testtables.Build(t, 4), t.TempDir(), t.TempDir()
	options := MatchOptions{Games: 40, Dir: whole}
	plain := playMatch(t, "alphabeta:depth=1", "alphabeta:depth=2", options)
	options.Dir, options.Refereeing.Tables = cut, tables
	if got := playMatch(t, "alphabeta:depth=1", "alphabeta:depth=2", options).Settings.Refereeing; got != "adjudication at 4 pieces" || plain.Settings.Refereeing != "" {
		t.Errorf("the settings say %q, and without tables %q", got, plain.Settings.Refereeing)
	}
	played, results := testgames.Load(t, whole), map[game.Result]bool{}
	for i, g := range testgames.Load(t, cut) {
		testkit.Check(t, g.Check())
		plies := len(played[i].Moves)
		for ply, p := range played[i].Positions() {
			if ply >= g.OpeningPlies && p.PieceCount() <= 4 {
				plies = min(plies, ply)
			}
		}
		if !slices.Equal(g.Moves, played[i].Moves[:plies]) || (g.Ending == datasets.Adjudication) != (plies < len(played[i].Moves)) {
			t.Fatalf("game %d ends by %s after %d plies, want %d", g.ID, g.Ending, len(g.Moves), plies)
		}
		if g.Ending == datasets.Adjudication {
			results[g.Result] = true
			value, _ := tables.Probe(g.Final())
			if want := map[solver.Value]float64{solver.Win: 1, solver.Draw: 0.5}[value]; g.Result.Score(g.Final().Side()) != want {
				t.Errorf("game %d: %v, but the mover has a %v", g.ID, g.Result, value)
			}
		}
	}
	if len(results) < 2 {
		t.Errorf("adjudication gave only %v", results)
	}
}

func TestRefereeingThatCannotWorkIsRefused(t *testing.T) {
	stored, second := t.TempDir(), bot.Clock{Left: time.Second}
	playMatch(t, testengine.Spec("steady")+noTimeout, "random", MatchOptions{Games: 2, Dir: stored})
	tables := testtables.Build(t, 3)
	reader, closed := io.Pipe()
	reader.Close()
	for want, options := range map[string]MatchOptions{
		"not both":                     {Refereeing: Refereeing{Clock: second, Clocks: []bot.Clock{second, second}}},
		"as many clocks":               {Refereeing: Refereeing{Clocks: []bot.Clock{second}}},
		"needs a clock":                {Refereeing: Refereeing{TimeMargin: time.Second}},
		"a quiet limit of 30":          {Rules: game.Rules{QuietLimit: 30}, Refereeing: Refereeing{Tables: tables}},
		"the protocol log":             {Refereeing: Refereeing{Log: closed}},
		"none, not adjudication at 3 ": {Dir: stored, Refereeing: Refereeing{Tables: tables}},
	} {
		bots := contestants(t, testengine.Spec("steady")+noTimeout, "random")
		if _, err := Match(t.Context(), bots[0], bots[1], options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
