package game_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func names(moves []game.Move) (list []string) {
	for _, m := range moves {
		list = append(list, m.String())
	}
	slices.Sort(list)
	return list
}

func TestReferenceRules(t *testing.T) {
	for _, row := range testkit.Table(t, "testdata/rules.csv") {
		p := testkit.FEN(t, row["fen"])
		if got := strings.Join(names(p.Moves()), " "); got != row["legal_moves"] {
			t.Errorf("%s: moves %q, want %q", row["case"], got, row["legal_moves"])
		}
		result, ending := p.Outcome()
		if got := strings.TrimPrefix(result.String(), "unfinished"); got != row["result"] || string(ending) != row["ending"] {
			t.Errorf("%s: outcome %v %v, want %v %v", row["case"], result, ending, row["result"], row["ending"])
		}
	}
}

func TestReferencePerft(t *testing.T) {
	for _, row := range testkit.Table(t, "testdata/perft.csv") {
		depth, _ := strconv.Atoi(row["depth"])
		if testing.Short() && depth > 14 {
			continue
		}
		if got := strconv.FormatUint(testkit.FEN(t, row["fen"]).Perft(depth), 10); got != row["nodes"] {
			t.Errorf("%s depth %d: %s nodes, want %s", row["fen"], depth, got, row["nodes"])
		}
	}
}

func TestRandomPlayAgreesWithPlainGenerator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(game.MaxPieces).Draw(t, "position")
		var earlier []game.Move
		for {
			moves, want := p.Moves(), plainMoves(p)
			slices.Sort(want)
			if got := names(moves); !slices.Equal(got, want) || p.Perft(1) != uint64(len(want)) {
				t.Fatalf("%v: moves %v (counted %d), want %v", p, got, p.Perft(1), want)
			}
			earlier = append(earlier, moves...)
			checkInvariants(t, p, earlier)
			if len(moves) == 0 {
				return
			}
			p = p.Play(rapid.SampledFrom(moves).Draw(t, "move"))
		}
	})
}

func checkInvariants(t *rapid.T, p game.Position, candidates []game.Move) {
	moves := p.Moves()
	if result, _ := p.Outcome(); (result == game.Unfinished) != (len(moves) > 0) {
		t.Fatalf("%v: result %v with %d moves", p, result, len(moves))
	}
	if again, err := game.ParseFEN(p.String()); again != p {
		t.Fatalf("%v reads back as %v: %v", p, again, err)
	}
	for _, image := range []game.Position{p.Mirror(), p.SwapColours()} {
		if image.Perft(2) != p.Perft(2) || image.Canonical() != p.Canonical() {
			t.Fatalf("%v differs from its image %v", p, image)
		}
	}
	for _, m := range candidates {
		if p.Legal(m) != slices.Contains(moves, m) {
			t.Fatalf("%v: Legal(%v) is %v", p, m, p.Legal(m))
		}
	}
	for _, m := range moves {
		if again, err := p.ParseMove(m.String()); again != m {
			t.Fatalf("%v: %v reads back as %v: %v", p, m, again, err)
		}
	}
}

func TestPlayoutStatistics(t *testing.T) {
	const games = 200_000
	var black, plies float64
	for seed := range uint64(games) {
		result, n := game.Start().Playout(seed * 0x9E3779B97F4A7C15)
		black += result.Score(game.Black)
		plies += float64(n)
	}
	if math.Abs(black/games-0.4415) > 0.004 || math.Abs(plies/games-30.07) > 0.08 {
		t.Errorf("Black scores %.4f in %.2f plies, want 0.4415 in 30.07", black/games, plies/games)
	}
}

// expectedScore is Black's exact expectation under uniformly random play.
func expectedScore(p game.Position) (score float64) {
	moves := p.Moves()
	if len(moves) == 0 {
		result, _ := p.Outcome()
		return result.Score(game.Black)
	}
	for _, m := range moves {
		score += expectedScore(p.Play(m)) / float64(len(moves))
	}
	return score
}

func TestPlayoutsMatchExactExpectationNearTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(3).Draw(t, "position")
		p = game.Rules{QuietLimit: 3}.Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side(), p.Quiet()%4)
		const games = 4000
		var score float64
		for seed := range uint64(games) {
			result, _ := p.Playout(seed * 0x9E3779B97F4A7C15)
			score += result.Score(game.Black) / games
		}
		if want := expectedScore(p); math.Abs(score-want) > 0.035 {
			t.Fatalf("%v: playouts score %.3f, want %.3f", p, score, want)
		}
	})
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	list := make([]game.Move, 0, 64)
	if n := testing.AllocsPerRun(100, func() {
		game.Start().Playout(7)
		m, _ := game.Start().ParseMove("c2-c3")
		game.Start().Play(m).AppendMoves(list)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkPlayout(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed += 0x9E3779B97F4A7C15 {
		game.Start().Playout(seed)
	}
}

func BenchmarkPerft(b *testing.B) {
	var nodes uint64
	for b.Loop() {
		nodes += game.Start().Perft(14)
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
}

func TestCaptureShortcutsAgreeWithTheMoveList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(game.MaxPieces).Draw(t, "position")
		captures := func(p game.Position) []game.Move {
			return slices.DeleteFunc(p.Moves(), func(m game.Move) bool { return !m.IsCapture() })
		}
		want := p
		for len(captures(want)) == 1 {
			want = want.Play(captures(want)[0])
		}
		if got, choice := p.PlayOnlyCaptures(); got != want || choice != (len(captures(want)) > 1) {
			t.Fatalf("%v leads to %v (choice: %v), want %v", p, got, choice, want)
		}
		if all := captures(p); len(all) > 0 {
			next, end, only := p.PlayAnyCapture(p.Jumpers())
			if !slices.ContainsFunc(all, func(m game.Move) bool { return p.Play(m) == next && m.To() == end }) || only != (len(all) == 1) {
				t.Fatalf("a capture in %v leads to %v (the only one: %v)", p, next, only)
			}
		}
		if got := p.AppendCaptures(nil); !slices.Equal(got, captures(p)) {
			t.Fatalf("%v has the captures %v, want %v", p, got, captures(p))
		}
	})
}

func TestStepsAgreeWithTheMoveList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(5).Draw(t, "position").WithQuiet(3)
		if p.Lead() != p.Mover().Count()-p.Other().Count() {
			t.Fatalf("%v has a lead of %d", p, p.Lead())
		}
		if p.Jumpers() != 0 {
			return
		}
		var got []game.Move
		steps := p.Steps()
		for step := range steps.All() {
			if got = append(got, step.Move()); p.PlayStep(step) != p.Play(step.Move()) {
				t.Fatalf("%v in %v leads to %v", step.Move(), p, p.PlayStep(step))
			}
		}
		if !slices.Equal(got, p.Moves()) || steps.Count() != len(got) {
			t.Fatalf("%v has the steps %v, want %v", p, got, p.Moves())
		}
	})
}
