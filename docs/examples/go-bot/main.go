// Go-bot adds a feature of its own to the built-in ones. It fits their weights to
// self-play, measures in a match what the feature is worth, and grades the games.
// docs/your-bot.md explains it.
//
//	go run .                       the whole job, in a new temporary folder
//	go run . -serve weights.json   the fitted bot as a UGI engine
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/reports"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/grade"
	"alquerque/solver"
)

const (
	search        = "alphabeta:nodes=100"
	trainingGames = 10_000
	matchGames    = 4000
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "", "`folder` for the games, the weights and the report (default a new temporary one)")
	served := flag.String("serve", "", "play as a UGI engine with this weights `file`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	features, err := eval.NewFeatureSet(eval.Features(), shot)
	check(err)
	if *served != "" {
		weights, err := features.Load(*served)
		check(err)
		check(botWith(weights, "go-bot").ServeUGI(ctx, os.Stdin, os.Stdout, game.Rules{}, 0))
		return
	}
	if *out == "" {
		*out, err = os.MkdirTemp("", "go-bot-")
		check(err)
	}

	games := play(ctx, filepath.Join(*out, "games"))
	with, err := fit.Games(ctx, games, fit.Options{Features: features})
	check(err)
	without, err := fit.Games(ctx, games, fit.Options{})
	check(err)
	for _, term := range with.CustomTerms {
		fmt.Printf("Fit: %s is worth %+.3f ± %.3f pieces\n", term.Name, term.Worth, term.Error)
	}
	weightsPath := filepath.Join(*out, "weights.json")
	_, err = with.Store(weightsPath)
	check(err)

	matchDir := filepath.Join(*out, "match")
	match, err := selfplay.Match(ctx, botWith(with.Weights, "with"), botWith(without.Weights, "without"),
		selfplay.MatchOptions{Games: matchGames, Dir: matchDir})
	check(err)
	fmt.Printf("Match: %v in %d games against the same fit without it\n", match.Estimate, match.Games)
	for _, warning := range match.Warnings {
		fmt.Println(warning)
	}

	printGrades(ctx, matchDir)

	reportDir := filepath.Join(*out, "report")
	_, err = reports.Write(ctx, reportDir, games, reports.Options{Fit: with, Match: match})
	check(err)
	fmt.Printf("Weights: %s\nReport: %s\n", weightsPath, filepath.Join(reportDir, "index.html"))
}

// botWith returns the built-in search, evaluating with weights.
func botWith(weights *eval.Weights, name string) bot.Spec {
	spec, err := bot.Parse(search + ",name=" + name)
	check(err)
	spec, err = spec.WithWeights(weights)
	check(err)
	return spec
}

// play stores self-play by a bot that counts only material. It varies its moves, or
// both games from an opening would be the same.
func play(ctx context.Context, dir string) datasets.Set {
	player, err := botWith(eval.Plain(), "plain").With("vary", "true")
	check(err)
	_, err = selfplay.Generate(ctx, dir, selfplay.Options{Bots: []bot.Spec{player, player}, Games: trainingGames})
	check(err)
	games, err := datasets.OpenAll(dir)
	check(err)
	return games
}

// printGrades counts mistakes in the endgames that the default tables hold. The first
// run builds those in the user's cache.
func printGrades(ctx context.Context, dir string) {
	games, err := datasets.OpenAll(dir)
	check(err)
	tables, err := solver.LoadTables(ctx, "", solver.BuildOptions{})
	check(err)
	defer tables.Close()
	grades, err := grade.Datasets(ctx, games, grade.Options{Oracle: solver.OracleOptions{Tables: tables, MaxPieces: tables.Pieces()}})
	check(err)
	for _, b := range grades.Bots {
		fmt.Printf("Grade: %q errs in %.2f (%.2f to %.2f) of 100 decisions with up to %d pieces\n",
			b.Name, b.Per100.Value, b.Per100.Low, b.Per100.High, tables.Pieces())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
