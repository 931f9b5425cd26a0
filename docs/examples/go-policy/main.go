// Go-policy learns a policy from the visit counts of self-play, and measures in a match
// what it is worth to MCTS. docs/your-bot.md explains it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/datasets"
	"alquerque/datasets/positions"
	"alquerque/game"
	"alquerque/mcts"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

// The search starts from nothing: its evaluation only counts pieces.
const (
	teacher = "mcts:weights=plain,iterations=200,dirichlet=0.25,temperature=0.5"
	tested  = ":weights=plain,iterations=50"
)

func main() {
	log.SetFlags(0)
	games := flag.Int64("games", 2000, "games to learn from, and to play in the match")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *games); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, games int64) error {
	dir, err := os.MkdirTemp("", "go-policy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	set, err := play(ctx, dir, games)
	if err != nil {
		return err
	}
	var samples []sample
	for row, err := range positions.Rows(ctx, set, positions.Options{Chosen: true}) {
		if err != nil {
			return err
		}
		if !row.HeldOut() && len(row.Visits()) > 1 {
			samples = append(samples, sampleOf(row))
		}
	}
	learned, err := fit(samples)
	if err != nil {
		return err
	}
	fmt.Printf("Fit: %d positions from %d games\n", len(samples), games)
	if err := printRightShare(ctx, set, learned); err != nil {
		return err
	}
	return printMatch(ctx, learned, games)
}

// play stores self-play from the training pool of openings. Matches draw on another.
func play(ctx context.Context, dir string, games int64) (datasets.Set, error) {
	player, err := bot.Parse(teacher)
	if err != nil {
		return nil, err
	}
	if _, err := selfplay.Generate(ctx, dir, selfplay.Options{Bots: []bot.Spec{player, player}, Games: games}); err != nil {
		return nil, err
	}
	return datasets.OpenAll(dir)
}

// printRightShare tests the policy on the held-out endgames in which a move can be wrong.
// The first run builds the tables in the user's cache.
func printRightShare(ctx context.Context, set datasets.Set, learned policy) error {
	tables, err := solver.LoadTables(ctx, "", solver.BuildOptions{})
	if err != nil {
		return err
	}
	defer tables.Close()
	var tested, right, byChance float64
	options := positions.Options{Policy: true, Unique: true, MaxPieces: tables.Pieces(), Values: &solver.OracleOptions{Tables: tables}}
	for row, err := range positions.Rows(ctx, set, options) {
		if err != nil {
			return err
		}
		moves := row.LegalMoves()
		if !row.HeldOut() || len(row.RightMoves) == len(moves) {
			continue
		}
		priors := make([]float64, len(moves))
		learned.Priors(row.Position, moves, priors)
		if slices.Contains(row.RightMoves, moves[floats.MaxIdx(priors)]) {
			right++
		}
		tested, byChance = tested+1, byChance+float64(len(row.RightMoves))/float64(len(moves))
	}
	fmt.Printf("Right: the first choice in %.0f%% of %.0f unseen endgames that have a wrong move; a random move in %.0f%%\n",
		100*right/tested, tested, 100*byChance/tested)
	return nil
}

func printMatch(ctx context.Context, learned policy, games int64) error {
	uniform := mcts.PolicyFunc(func(game.Position, []game.Move, []float64) {}) // No weights mean equal ones.
	var bots [2]bot.Spec
	for i, p := range []mcts.Policy{learned, uniform} {
		name := []string{"learned", "uniform"}[i]
		spec, err := bot.Define(bot.Definition{Name: name, Version: "1", NewPolicy: func(bot.Spec) (mcts.Policy, error) { return p, nil }})
		if err != nil {
			return err
		}
		if bots[i], err = bot.ParseWith(name+tested, spec); err != nil {
			return err
		}
	}
	match, err := selfplay.Match(ctx, bots[0], bots[1], selfplay.MatchOptions{Games: games})
	if err != nil {
		return err
	}
	fmt.Printf("Match: %v in %d games against uniform priors, at equal iterations\n", match.Estimate, match.Games)
	for _, warning := range match.Warnings {
		fmt.Println(warning)
	}
	return nil
}
