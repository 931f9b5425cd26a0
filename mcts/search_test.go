package mcts

import (
	"context"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func playable(perSide int) *rapid.Generator[game.Position] {
	return testkit.Positions(perSide).Filter(func(p game.Position) bool { return len(p.Moves()) > 0 })
}

func TestProofsAgreeWithTheTables(t *testing.T) {
	truth := testtables.Build(t, 4)
	small := testtables.Build(t, 3)
	for name, options := range map[string]Options{"eval": {}, "playouts": {Playouts: true}, "tables": {Tables: small}} {
		s, proofs := New(options), map[solver.Value]int{}
		rapid.Check(t, func(rt *rapid.T) {
			p := playable(2).Draw(rt, "position")
			for range 3 { // later searches start from a kept tree
				found := s.Search(t.Context(), p, Limits{Iterations: 500})
				want, _ := truth.Probe(p)
				after, _ := truth.Probe(p.Play(found.Move))
				if proofs[found.Proven]++; found.Proven != solver.Unknown && (found.Proven != want || after.Opposite() != want) {
					rt.Fatalf("%s: %v is a %v, got %+v", name, p, want, found)
				}
				if p = p.Play(found.Move); len(p.Moves()) == 0 {
					break
				}
			}
		})
		if proofs[solver.Win] == 0 || proofs[solver.Draw] == 0 || proofs[solver.Loss] == 0 {
			t.Errorf("%s: proofs by value: %v", name, proofs)
		}
	}
}

func TestLineIsLegalUnderAnyOptions(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		flag := func(name string) bool { return rapid.Bool().Draw(rt, name) }
		s := New(Options{Playouts: flag("playouts"), NoProofs: flag("no proofs"), NoReuse: flag("no reuse")})
		p, limit := playable(game.MaxPieces).Draw(rt, "position"), rapid.Int64Range(1, 300).Draw(rt, "iterations")
		found := s.Search(t.Context(), p, Limits{Iterations: limit})
		if found.Iterations > limit || found.Proven == solver.Unknown && found.Iterations != limit {
			rt.Fatalf("%+v under a limit of %d", found, limit)
		}
		for _, m := range found.Line {
			if !p.Legal(m) {
				rt.Fatalf("%v in %v is not legal", m, found.Line)
			}
			p = p.Play(m)
		}
	})
}

func TestTreeIsKeptBetweenMoves(t *testing.T) {
	for _, noReuse := range []bool{false, true} {
		s := New(Options{Playouts: true, NoReuse: noReuse})
		line := s.Search(t.Context(), game.Start(), Limits{Iterations: 2000}).Line
		s.Search(t.Context(), game.Start().Play(line[0]).Play(line[1]), Limits{Iterations: 1})
		if visits := s.tree.nodes[root].visits; (visits == 1) != noReuse {
			t.Errorf("NoReuse %v: the new root has %v visits", noReuse, visits)
		}
	}
}

func TestFullTreeStopsGrowing(t *testing.T) {
	const bytes = 1 << 20
	for _, playouts := range []bool{false, true} {
		s := New(Options{Playouts: playouts, MemoryBytes: bytes})
		found := s.Search(t.Context(), game.Start(), Limits{Iterations: 50_000})
		s.Search(t.Context(), game.Start().Play(found.Move), Limits{Iterations: 10_000})
		if used := 48 * (cap(s.tree.nodes) + cap(s.tree.spare)); found.Iterations != 50_000 || used > bytes || used < bytes*9/10 {
			t.Errorf("%d iterations in %d bytes", found.Iterations, used)
		}
	}
}

func TestUnboundedSearchEndsWithItsContextOrTime(t *testing.T) {
	s := New(Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if found := s.Search(ctx, game.Start(), Limits{Report: func(Result) { cancel() }}); found.Iterations > 2000 {
		t.Errorf("cancelled at the first report, got %+v", found)
	}
	if found := s.Search(t.Context(), game.Start(), Limits{Time: time.Nanosecond}); !game.Start().Legal(found.Move) || found.Iterations > 100 {
		t.Errorf("out of time, got %+v", found)
	}
}

func TestWarmSearchDoesNotAllocate(t *testing.T) {
	exploring := Options{Policy: favouring(game.Move{}, 1, 1), Dirichlet: 0.25, Temperature: 1}
	for _, options := range []Options{{}, {Playouts: true}, exploring} {
		s := New(options)
		search := func() {
			s.Reset(1)
			s.Search(t.Context(), game.Start(), Limits{Iterations: 500})
		}
		if n := testing.AllocsPerRun(3, search); n != 0 {
			t.Errorf("%+v: %v allocations", options, n)
		}
	}
}

func BenchmarkPlainUCT(b *testing.B) {
	s := New(Options{Playouts: true, NoProofs: true, NoReuse: true})
	for b.Loop() {
		s.Search(b.Context(), game.Start(), Limits{Iterations: 200_000})
	}
}

func Example() {
	p, _ := game.ParseFEN("5/1w3/5/1w3/b4 b 0")
	found := New(Options{}).Search(context.Background(), p, Limits{Iterations: 1000})
	fmt.Println(found.Move, found.Proven)
	// Output: a1xc3xa5 win
}

func TestAUsersEvaluationIsSearchedLikeOurs(t *testing.T) {
	ours := New(Options{Weights: eval.Plain()})
	users := New(Options{Evaluator: eval.EvaluatorFunc(func(p game.Position) eval.Score {
		return eval.Piece * eval.Score(p.Mover().Count()-p.Other().Count())
	})})
	rapid.Check(t, func(rt *rapid.T) {
		p, limits := playable(8).Draw(rt, "position"), Limits{Iterations: 100}
		if got, want := users.Search(t.Context(), p, limits), ours.Search(t.Context(), p, limits); got.Move != want.Move || got.Score != want.Score {
			rt.Fatalf("%v: got %+v, want %+v", p, got, want)
		}
	})
}
