package solver

import (
	"context"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

const testMemory = 64 << 20

func TestSolveMatchesReference(t *testing.T) {
	prover := NewProver(sixPieces(t), testMemory)
	for _, row := range testkit.Table(t, "testdata/values.csv") {
		p := testkit.FEN(t, row["fen"])
		if testing.Short() && p.PieceCount() > 7 {
			continue
		}
		if got := prover.Solve(t.Context(), p, Limits{}); got.Value.String() != row["value"] {
			t.Errorf("%s: got %+v, want %s", row["fen"], got, row["value"])
		}
	}
}

// nearItsLimit draws positions, and moves decisive ones to the last count that
// keeps the result or to the first that does not.
func nearItsLimit(tables *Tables) *rapid.Generator[game.Position] {
	return rapid.Custom(func(t *rapid.T) game.Position {
		p := testkit.Positions(3).Filter(func(p game.Position) bool { return p.PieceCount() > 4 && p.Jumpers() == 0 }).Draw(t, "position")
		if _, steps := tables.Probe(p.WithQuiet(0)); steps > 1 && rapid.Bool().Draw(t, "at the edge") {
			return p.WithQuiet(game.DefaultQuietLimit - steps + rapid.IntRange(0, 1).Draw(t, "too late"))
		}
		return p
	})
}

// checkMemory compares every stored bound with tables that the prover did not use.
func checkMemory(t *testing.T, pr *Prover, truth *Tables) {
	t.Helper()
	checked := 0
	for _, b := range pr.memory.buckets {
		for _, e := range b {
			if e.key == 0 {
				continue
			}
			p := game.Rules{}.Position(game.Points(e.key), game.Points(e.key>>32)&game.Board, game.Black, 0)
			needs := never
			if value, steps := truth.Probe(p); value == [2]Value{Win, Loss}[e.key>>63] {
				needs = steps
			}
			wrongWin := e.winsFrom != never && int(e.winsFrom) < needs
			if checked++; wrongWin || needs < int(e.holdsTo) {
				t.Fatalf("%v, attacker %d: stored %+v, but the win needs %d steps", p, e.key>>63, e, needs)
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d entries were stored", checked)
	}
}

func TestSmallTablesAgreeWithLarge(t *testing.T) {
	truth := sixPieces(t)
	prover := NewProver(fourPieces(t), testMemory)
	rapid.Check(t, func(rt *rapid.T) {
		p := nearItsLimit(truth).Draw(rt, "position")
		want, _ := truth.Probe(p)
		if got := prover.Solve(t.Context(), p, Limits{}); got.Value != want {
			rt.Fatalf("%v: got %+v, want %v", p, got, want)
		}
	})
	checkMemory(t, prover, truth)
}

func TestFortressesAgreeWithTables(t *testing.T) {
	truth := sixPieces(t)
	prover := NewProver(fourPieces(t), testMemory)
	rapid.Check(t, func(rt *rapid.T) {
		q := question{nearItsLimit(truth).Draw(rt, "position"), game.Side(rapid.IntRange(0, 1).Draw(rt, "attacker"))}
		prover.begin(t.Context(), q.Position, Limits{})
		// Ordinary search gets so little that fortresses do the work; many are cut short.
		s := prover.tryFortress(q, q.key(), effort{perMember: 1, until: prover.nodes + rapid.SampledFrom([]int64{300, 3000, 100_000}).Draw(rt, "nodes")})
		value, _ := truth.Probe(q.Position)
		if want := value != Draw && (value == Win) == q.attacking(); s.solved() && s.won() != want {
			rt.Fatalf("%v: %v wins is %v, want %v", q.Position, q.attacker, s.won(), want)
		}
	})
	checkMemory(t, prover, truth)
}

func TestBestLineKeepsTheValue(t *testing.T) {
	truth := sixPieces(t)
	for _, prover := range []*Prover{NewProver(truth, 1), NewProver(fourPieces(t), testMemory)} {
		rapid.Check(t, func(rt *rapid.T) {
			p := nearItsLimit(truth).Draw(rt, "position")
			want, _ := truth.Probe(p)
			line := prover.bestLine(t.Context(), p, Limits{})
			if best := prover.BestMove(t.Context(), p, Limits{}); best.Value != want || p.Legal(best.Move) != (len(line) > 0) {
				rt.Fatalf("%v: best move %v with line %v, want a %v", p, best, line, want)
			}
			for _, m := range line {
				if !p.Legal(m) {
					rt.Fatalf("%v is not legal in %v", m, p)
				}
				p, want = p.Play(m), want.Opposite()
				if got, _ := truth.Probe(p); got != want {
					rt.Fatalf("%v turns %v into a %v", m, p, got)
				}
			}
			if want != Draw && len(p.Moves()) > 0 {
				rt.Fatalf("a decisive line ends at %v", p)
			}
		})
	}
}

func TestSpentBudgetsGiveUnknown(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx    context.Context
		memory int64
		limits Limits
		want   Budget
	}{
		{t.Context(), testMemory, Limits{Nodes: 10_000}, OutOfNodes},
		{t.Context(), testMemory, Limits{Time: time.Nanosecond}, OutOfTime},
		{cancelled, testMemory, Limits{}, OutOfTime},
		{t.Context(), 1, Limits{Nodes: math.MaxInt64}, OutOfMemory},
	} {
		prover := NewProver(nil, c.memory)
		if got := prover.Solve(c.ctx, game.Start(), c.limits); got.Value != Unknown || got.Spent != c.want {
			t.Errorf("got %+v, want unknown for lack of %s", got, c.want)
		}
		if best := prover.BestMove(c.ctx, game.Start(), c.limits); best != (MoveValue{}) {
			t.Errorf("out of %s: got the move %v", c.want, best)
		}
	}
}

func TestResetRepeatsTheSearch(t *testing.T) {
	prover, p := NewProver(sixPieces(t), 1<<20), testkit.FEN(t, "ww1ww/2w2/5/4b/bbbb1 b 18")
	first, again := prover.Solve(t.Context(), p, Limits{}), prover.Solve(t.Context(), p, Limits{})
	prover.Reset()
	if fresh := prover.Solve(t.Context(), p, Limits{}); fresh != first || again.Nodes >= first.Nodes {
		t.Errorf("first %+v, again %+v, after Reset %+v", first, again, fresh)
	}
}

func TestTablesOfOtherRulesAreNotUsed(t *testing.T) {
	rules := game.Rules{QuietLimit: 6}
	truth, prover := buildIn(t, t.TempDir(), BuildOptions{Pieces: 4, Rules: rules}), NewProver(sixPieces(t), testMemory)
	rapid.Check(t, func(rt *rapid.T) {
		standard := testkit.Positions(2).Draw(rt, "position")
		p := rules.Position(standard.Pieces(game.Black), standard.Pieces(game.White), standard.Side(), 0)
		for _, m := range p.Moves() {
			got := prover.Solve(t.Context(), p.Play(m), Limits{}).Value
			if want, _ := truth.Probe(p.Play(m)); got != want {
				rt.Fatalf("%v after %v: got %v, want %v", p, m, got, want)
			}
		}
	})
}

func TestALoopOfThreeCapturesIsSearchedOnce(t *testing.T) {
	// a1 takes b1, c2 and b2 in either direction, and ends where it began.
	p := testkit.FEN(t, "4w/5/5/1ww2/bw3 b 0")
	reached := map[game.Position]bool{}
	for _, m := range p.Moves() {
		reached[p.Play(m)] = true
	}
	children := NewProver(nil, 1).push(question{p, game.Black})
	if len(reached) == len(p.Moves()) || len(children) != len(reached) {
		t.Errorf("the moves %v reach %d positions, and the prover has %d children", p.Moves(), len(reached), len(children))
	}
}
