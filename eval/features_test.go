package eval

import (
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// plainCounts counts the features of one side, which heads up, a point at a time.
func plainCounts(own, other game.Points) (counts [featureCount]float64) {
	holds := func(set game.Points, file, rank int) bool {
		return file >= 0 && file < game.Size && rank >= 0 && rank < game.Size && set.Has(game.PointAt(file, rank))
	}
	empty := game.Board &^ (own | other)
	for at := range game.Board.All() {
		file, rank := at.File(), at.Rank()
		var reached, supported, exposed, jumps bool
		for near := range at.Neighbours().All() {
			df, dr := near.File()-file, near.Rank()-rank
			reached = reached || own.Has(near) && dr <= 0 && near.Rank() < 4
			supported = supported || own.Has(near) && dr < 0
			exposed = exposed || other.Has(near) && holds(empty, file-df, rank-dr)
			jumps = jumps || other.Has(near) && holds(empty, file+2*df, rank+2*dr)
		}
		mine, free := own.Has(at), empty.Has(at)
		for f, yes := range map[Feature]bool{
			Material: mine, BackRank: mine && rank == 0, ThirdRank: mine && rank == 2, FourthRank: mine && rank == 3, Stranded: mine && rank == 4,
			Centre: mine && at.String() == "c3", InnerCrossings: mine && file%2 == 1 && rank%2 == 1, Edge: mine && file%4 == 0,
			Mobility: free && reached, SafeMobility: free && reached && !exposed, Support: mine && supported, Threats: mine && jumps,
			Passed: mine && rank < 4 && other>>(6*(rank+1)) == 0,
		} {
			if yes {
				counts[f]++
			}
		}
	}
	return counts
}

func TestFeaturesAgreeWithPlainCounting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(game.MaxPieces).Draw(t, "position")
		ownViews, otherViews := viewsOf(p)
		own, other := ownViews.first(), otherViews.first()
		want, theirs := plainCounts(own, other), plainCounts(other.Flip(), own.Flip())
		for f := range want {
			want[f] -= theirs[f]
		}
		want[EndgameLead] = want[Material] * float64(16-p.PieceCount()) / 8
		want[FadingLead] = want[Material] * float64(max(0, 32-p.StepsLeft())) / 32
		want[Tempo] = 1
		for f, got := range AppendValues(nil, p) {
			if got != want[f] {
				t.Errorf("%v in %v is %v, want %v", Feature(f), p, got, want[f])
			}
		}
	})
}

func TestTheScoreIsTheWeightedSumOfTheValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Whole pieces, so that no weight is rounded.
		p, worths, want := testkit.Positions(game.MaxPieces).Draw(t, "position"), map[Feature]float64{}, 0.0
		for f, value := range AppendValues(nil, p) {
			worths[Feature(f)] = float64(rapid.IntRange(-maxWeight, maxWeight).Draw(t, Feature(f).String()))
			want += worths[Feature(f)] * value * float64(Piece)
		}
		w, err := New(worths, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := w.sumFeatures(p); got != Score(want) {
			t.Errorf("%v scores %d, want %v", p, got, want)
		}
	})
}

func TestEvaluationIsSymmetric(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(game.MaxPieces).Draw(t, "position")
		for _, twin := range []game.Position{p.Mirror(), p.SwapColours()} {
			if got, want := Default().Evaluate(twin), Default().Evaluate(p); got != want {
				t.Errorf("%v scores %d, and %v scores %d", p, want, twin, got)
			}
		}
	})
}

func TestEvaluateDoesNotAllocate(t *testing.T) {
	w, p := Default(), game.Start()
	if n := testing.AllocsPerRun(10, func() { w.Evaluate(p) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	var positions [1024]game.Position
	for i := range positions {
		positions[i] = testkit.Positions(8).Example(i)
	}
	for name, w := range map[string]*Weights{"features": Plain(), "network": Default()} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				w.Evaluate(positions[i%len(positions)])
			}
		})
	}
}
