package alphabeta_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alquerque/alphabeta"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func minimax(w *eval.Weights, p game.Position, depth, ply int) eval.Score {
	switch result, _ := p.Outcome(); {
	case result == game.Draw:
		return 0
	case result != game.Unfinished:
		return eval.Score(ply) - eval.Win
	case depth <= 0 && p.Jumpers() == 0:
		return w.Evaluate(p)
	}
	best := -eval.Win
	for _, m := range p.Moves() {
		best = max(best, -minimax(w, p.Play(m), depth-1, ply+1))
	}
	return best
}

func TestExactSearchEqualsMinimax(t *testing.T) {
	// One searcher meets every case, and each board at several quiet counts, so
	// stale entries would show.
	s := alphabeta.New(alphabeta.Options{Exact: true, HashBytes: 1 << 16})
	rapid.Check(t, func(rt *rapid.T) {
		board, depth := testkit.Positions(5).Draw(rt, "position"), rapid.IntRange(1, 5).Draw(rt, "depth")
		for _, p := range []game.Position{board.WithQuiet(0), board, board.WithQuiet(37)} {
			got, want := s.Search(t.Context(), p, alphabeta.Limits{Depth: depth}), minimax(eval.Default(), p, depth, 0)
			if got.Score != want {
				rt.Fatalf("%v scores %d, want %d", p, got.Score, want)
			}
			if len(p.Moves()) > 0 && -minimax(eval.Default(), p.Play(got.Move), depth-1, 1) != want {
				rt.Fatalf("%v does not reach the score of %v", got.Move, p)
			}
		}
	})
}

func TestProvenScoresAreTrueNearTheQuietLimit(t *testing.T) {
	tables := testtables.Build(t, 4)
	s, boards, proven := alphabeta.New(alphabeta.Options{Weights: eval.Plain()}), 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		board := testkit.Positions(2).Draw(rt, "position")
		boards++
		for quiet := 24; quiet < 40; quiet++ { // what was won with more steps left is still in the table
			p := board.WithQuiet(quiet)
			score := s.Search(t.Context(), p, alphabeta.Limits{Nodes: 3000}).Score
			if value, _ := tables.Probe(p); score > eval.Limit && value != solver.Win || score < -eval.Limit && value != solver.Loss {
				rt.Fatalf("%v scores %d, and is a %v", p, score, value)
			}
			if score.Decisive() {
				proven++
			}
		}
	})
	if proven < 2*boards { // -short draws fewer
		t.Errorf("only %d searches proved anything", proven)
	}
}

func TestTablesKeepTheValue(t *testing.T) {
	small := testtables.Build(t, 4)
	truth := testtables.Build(t, 5)
	s := alphabeta.New(alphabeta.Options{Tables: small})
	rapid.Check(t, func(rt *rapid.T) {
		p := testkit.Positions(3).Filter(func(p game.Position) bool { return p.PieceCount() <= 5 && len(p.Moves()) > 0 }).Draw(rt, "position")
		found := s.Search(t.Context(), p, alphabeta.Limits{Nodes: 2000})
		before, _ := truth.Probe(p)
		after, _ := truth.Probe(p.Play(found.Move))
		if (p.PieceCount() <= 4 || found.Score.Decisive()) && (after.Opposite() != before || found.Score.Decisive() == (before == solver.Draw)) {
			rt.Fatalf("%v is a %v; %v scores %d and leaves the opponent a %v", p, before, found.Move, found.Score, after)
		}
	})
}

func TestLimitsHoldAndTheLineIsLegal(t *testing.T) {
	s := alphabeta.New(alphabeta.Options{Noise: 30})
	rapid.Check(t, func(rt *rapid.T) {
		p := testkit.Positions(game.MaxPieces).Filter(func(p game.Position) bool { return len(p.Moves()) > 0 }).Draw(rt, "position")
		limit := rapid.Int64Range(1, 5000).Draw(rt, "nodes")
		found := s.Search(t.Context(), p, alphabeta.Limits{Nodes: limit})
		if found.Nodes > limit || found.Line[0] != found.Move {
			rt.Fatalf("%+v under a limit of %d nodes", found, limit)
		}
		for _, m := range found.Line {
			if !p.Legal(m) {
				rt.Fatalf("%v in %v is not legal", m, found.Line)
			}
			p = p.Play(m)
		}
	})
}

func TestUnboundedSearchEndsWithItsContextOrTime(t *testing.T) {
	s := alphabeta.New(alphabeta.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtFive := func(r alphabeta.Result) {
		if r.Depth == 5 {
			cancel()
		}
	}
	if found := s.Search(ctx, game.Start(), alphabeta.Limits{Report: stopAtFive}); found.Depth < 5 || found.Nodes > 5000 {
		t.Errorf("cancelled at depth 5, got %+v", found)
	}
	if found := s.Search(t.Context(), game.Start(), alphabeta.Limits{Time: time.Nanosecond}); !game.Start().Legal(found.Move) || found.Nodes > 1000 {
		t.Errorf("out of time, got %+v", found)
	}
}

func TestResetForgetsEverything(t *testing.T) {
	s := alphabeta.New(alphabeta.Options{HashBytes: 1 << 14})
	first := fmt.Sprint(s.Search(t.Context(), game.Start(), alphabeta.Limits{Nodes: 500}))
	for i := range 60 {
		s.Reset(0)
		if again := fmt.Sprint(s.Search(t.Context(), game.Start(), alphabeta.Limits{Nodes: 500})); again != first {
			t.Fatalf("search %d gives %s, and the first %s", i, again, first)
		}
	}
	search := func() {
		s.Reset(0)
		s.Search(t.Context(), game.Start(), alphabeta.Limits{Nodes: 500})
	}
	if n := testing.AllocsPerRun(5, search); n != 0 {
		t.Errorf("a warm search makes %v allocations", n)
	}
}

func BenchmarkSearch(b *testing.B) {
	s, nodes := alphabeta.New(alphabeta.Options{HashBytes: 2 << 20}), int64(0)
	for b.Loop() {
		s.Reset(0)
		nodes += s.Search(b.Context(), game.Start(), alphabeta.Limits{Nodes: 200_000}).Nodes
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
}

func Example() {
	p, _ := game.ParseFEN("5/1w3/5/1w3/b4 b 0")
	searcher := alphabeta.New(alphabeta.Options{})
	found := searcher.Search(context.Background(), p, alphabeta.Limits{Depth: 6})
	fmt.Println(found.Move, "wins in", eval.Win-found.Score, "ply")
	// Output: a1xc3xa5 wins in 1 ply
}

func TestVaryingCostsLessThanTheBonusAndReportsTheTrueScore(t *testing.T) {
	s := alphabeta.New(alphabeta.Options{Exact: true, Vary: true, Weights: eval.Plain(), HashBytes: 1 << 16})
	rapid.Check(t, func(rt *rapid.T) {
		p, depth := testkit.Positions(5).Draw(rt, "position"), rapid.IntRange(1, 4).Draw(rt, "depth")
		s.Reset(rapid.Uint64().Draw(rt, "seed"))
		got, best := s.Search(t.Context(), p, alphabeta.Limits{Depth: depth}), minimax(eval.Plain(), p, depth, 0)
		if len(p.Moves()) == 0 {
			return
		}
		played := -minimax(eval.Plain(), p.Play(got.Move), depth-1, 1)
		if got.Score != played || played < best && (best > -2*eval.Piece || best.Decisive()) {
			rt.Fatalf("%v: %v is worth %d and reported as %d, and the best move %d", p, got.Move, played, got.Score, best)
		}
	})
}

func TestAUsersEvaluationIsSearchedLikeOurs(t *testing.T) {
	ours := alphabeta.New(alphabeta.Options{Weights: eval.Plain(), HashBytes: 1 << 16})
	users := alphabeta.New(alphabeta.Options{HashBytes: 1 << 16, Evaluator: eval.EvaluatorFunc(func(p game.Position) eval.Score {
		return eval.Piece * eval.Score(p.Mover().Count()-p.Other().Count())
	})})
	huge := alphabeta.New(alphabeta.Options{HashBytes: 1 << 16, Evaluator: eval.EvaluatorFunc(func(game.Position) eval.Score { return 1 << 30 })})
	rapid.Check(t, func(rt *rapid.T) {
		p, limits := testkit.Positions(8).Draw(rt, "position"), alphabeta.Limits{Nodes: 500}
		if got, want := users.Search(t.Context(), p, limits), ours.Search(t.Context(), p, limits); got.Move != want.Move || got.Score != want.Score {
			rt.Fatalf("%v: got %+v, want %+v", p, got, want)
		}
	})
	if score := huge.Search(t.Context(), game.Start(), alphabeta.Limits{Depth: 3}).Score; score.Decisive() {
		t.Errorf("a huge evaluation passed for a proof: %d", score)
	}
}
