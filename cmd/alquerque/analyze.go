package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/gamesource"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/eval"
	"alquerque/internal/atomicfile"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay/analysis"
)

type analyzeFlags struct {
	source                     gamesource.Source
	id                         int64
	ply                        int
	options                    analysis.Options
	solve                      time.Duration
	tables, weights, pdn, html string
	cache                      cacheFlags
	force                      replacing
}

func init() {
	flags := analyzeFlags{options: analysis.Options{Nodes: 50_000}, solve: 5 * time.Second}
	command := &cobra.Command{
		Use:   "analyze [FEN | MOVES | FILE | DATASET]",
		Short: "Rank the moves of a position, or find where a game turned",
		Long: `Draw a position and rank its moves, each with its proven value, a score in
pieces and a line. Given a game, mark its mistakes and say where it turned.

A game is a list of moves, a file that import reads ("-" is standard input), or
one of a dataset. A move marked ?? is proved to give up a win or a draw; one
marked ? only looks like a mistake to the search. Moves that a game's opening
gave are marked as given, and are never mistakes.`,
		Example: `  alquerque analyze "2w2/1w3/5/1b1b1/2b2 b 0"
  alquerque analyze d2-c3 b4xd2 e1xc3
  alquerque analyze club.pdn --game 3 --pdn annotated.pdn --html game.html
  alquerque analyze games --id 17 --ply 20`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			flags.source.Text, flags.source.Input = strings.Join(args, " "), os.Stdin
			if command.Flags().Changed("id") {
				flags.source.ID = &flags.id
			}
			return flags.run(command.Context(), command.Flags().Changed("ply"))
		},
	}
	addIntFlag(command, &flags.source.Number, "game", 1, maxGames, "take the Nth game of a file or dataset, from 1")
	addIntFlag(command, &flags.id, "id", 0, maxGames, "take the game with this id")
	addIntFlag(command, &flags.ply, "ply", 0, 1<<20, "rank the moves of the position after so many plies of the game")
	addIntFlag(command, &flags.options.Nodes, "nodes", 1, 1<<32, "nodes to search for each move")
	command.Flags().Var((*timeLimit)(&flags.solve), "solve-time", "`TIME` for proofs beyond the tables and the opening book, roughly: it is counted in nodes, so a busy machine proves as much")
	addTablesFlag(command, &flags.tables)
	flags.cache.addTo(command)
	addRulesFlag(command, &flags.source.Rules)
	command.Flags().BoolVar(&flags.source.WhiteScoreFirst, "white-score-first", false, "read 1-0 as a win for White")
	command.Flags().StringVar(&flags.weights, "weights", "default", "`WEIGHTS` to evaluate with: default, plain or a file")
	command.Flags().StringVar(&flags.pdn, "pdn", "", "write the annotated game to `FILE`")
	command.Flags().StringVar(&flags.html, "html", "", "write a page to `FILE`")
	flags.force.addTo(command)
	addJSONFlag(command)
	command.MarkFlagsMutuallyExclusive("game", "id")
	command.MarkFlagsMutuallyExclusive("ply", "pdn")
	register(jobReport, command)
}

func (f *analyzeFlags) run(ctx context.Context, atPly bool) (err error) {
	g, others, err := f.source.Load()
	if err != nil {
		return err
	}
	if err := f.check(g); err != nil {
		return err
	}
	if others {
		notef("This is the first of several games. Choose another with --game or --id.")
	}
	if f.options.Weights, err = eval.Open(f.weights); err != nil {
		return err
	}
	if f.options.Tables, err = loadTables(ctx, f.tables, g.Start.Rules()); err != nil {
		return err
	}
	if f.solve > 0 {
		f.options.ProofNodes, f.options.ProofMemory = 100_000, 512<<20
		if f.options.Cache, err = f.cache.open(g.Start.Rules()); err != nil {
			return err
		}
	}
	analyst := analysis.New(f.options)
	analyst.ProveFor(f.solve)
	if atPly || len(g.Moves) == 0 {
		return f.publish(ctx, reports.Position(analyst.Position(ctx, g.After(f.ply))))
	}
	found := analyst.Recorded(ctx, g)
	if f.pdn != "" && ctx.Err() == nil {
		var text bytes.Buffer
		if err := gamefile.WritePDN(&text, g, found.Annotations()); err != nil {
			return err
		}
		if err := atomicfile.Write(f.pdn, text.Bytes()); err != nil {
			return err
		}
	}
	return f.publish(ctx, reports.Game(g, found))
}

func (f *analyzeFlags) check(g *datasets.Game) error {
	if f.ply > len(g.Moves) {
		return fmt.Errorf("--ply is %d, but the game has %d plies", f.ply, len(g.Moves))
	}
	if f.pdn != "" && len(g.Moves) == 0 {
		return errors.New("--pdn annotates a game, and this is a position without moves")
	}
	if f.pdn != "" && f.pdn == f.html {
		return errors.New("--pdn and --html name the same file")
	}
	for _, path := range []string{f.pdn, f.html} {
		if sameFile(path, f.source.Text) {
			return fmt.Errorf("%s is the input, and would lose all but this game's moves: choose another name", path)
		}
		if err := f.force.check(path); err != nil {
			return err
		}
	}
	return nil
}

// publish gives nothing of an analysis that was interrupted.
func (f *analyzeFlags) publish(ctx context.Context, v view.View) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.html == "" {
		return show(v)
	}
	return cmp.Or(v.WriteFile(f.html), show(v))
}
