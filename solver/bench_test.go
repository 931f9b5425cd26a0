package solver_test

import (
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

const benchPieces = 8

// benchTables builds the tables, in $ALQUERQUE_BENCH_TABLES if they are to be kept.
func benchTables(b *testing.B) *solver.Tables {
	dir := cmp.Or(os.Getenv("ALQUERQUE_BENCH_TABLES"), b.TempDir())
	testkit.Check(b, solver.BuildTables(b.Context(), dir, solver.BuildOptions{Pieces: benchPieces}))
	return testtables.Open(b, dir, game.Rules{})
}

func BenchmarkFirstMoves(b *testing.B) {
	tables := benchTables(b)
	for b.Loop() {
		prover := solver.NewProver(tables, 0)
		for _, m := range game.Start().Moves() {
			if prover.Solve(b.Context(), game.Start().Play(m), solver.Limits{}).Value == solver.Unknown {
				b.Fatalf("%v was not solved", m)
			}
		}
		b.ReportMetric(float64(prover.Nodes()), "nodes")
	}
}

// selfPlayPositions takes a random position beyond the tables from each game of the default alpha-beta bot.
func selfPlayPositions(b *testing.B, games int64) (positions []game.Position) {
	spec, err := bot.Parse("alphabeta")
	testkit.Check(b, err)
	book, err := openings.Generate(openings.Options{Kind: openings.Level, Seed: 1})
	testkit.Check(b, err)
	dice, setup := rng.Source(1), selfplay.Setup{Bots: bot.Distinct(spec, spec)}
	testkit.Check(b, selfplay.Local{}.Play(b.Context(), setup, selfplay.Pairs(book.All(), 0, games), func(g *datasets.Game) error {
		var beyond []game.Position
		for ply, p := range g.Positions() {
			if ply >= g.OpeningPlies && p.PieceCount() > benchPieces {
				beyond = append(beyond, p)
			}
		}
		positions = append(positions, beyond[dice.IntN(len(beyond))])
		return nil
	}))
	return positions
}

// BenchmarkSelfPlayPositions solves each position with an empty memory.
func BenchmarkSelfPlayPositions(b *testing.B) {
	tables, positions := benchTables(b), selfPlayPositions(b, 400)
	for b.Loop() {
		var times []time.Duration
		var nodes []int64
		unknown := 0
		for _, p := range positions {
			began := time.Now()
			s := solver.NewProver(tables, 0).Solve(b.Context(), p, solver.Limits{Nodes: 200_000_000})
			if times, nodes = append(times, time.Since(began)), append(nodes, s.Nodes); s.Value == solver.Unknown {
				unknown++
			}
		}
		slices.Sort(times)
		slices.Sort(nodes)
		for name, place := range map[string]int{"median": len(times) / 2, "p99": len(times) * 99 / 100} {
			b.ReportMetric(1000*times[place].Seconds(), name+"-ms")
			b.ReportMetric(float64(nodes[place]), name+"-nodes")
		}
		b.ReportMetric(float64(unknown), "unknown")
	}
}
