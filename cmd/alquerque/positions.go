package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"alquerque/datasets/positions"
	"alquerque/game"
	"alquerque/reports"
)

type positionsFlags struct {
	options          positions.WriteOptions
	games            gameFlags
	prover           proverFlags
	cache            cacheFlags
	values, noProofs bool
	out              string
	force            replacing
}

func init() {
	var flags positionsFlags
	command := &cobra.Command{
		Use:   "positions DATASET... --out FILE",
		Short: "Write a row for each move, to learn an evaluation or a policy from",
		Long: `Write a table with a row for each move, as Parquet, CSV or JSON Lines by the
extension of FILE. Its columns are game, ply (from 0), fen (before the move), move,
given (true if the opening set the move), score, result (1, 0.5 or 0 for the mover),
proven_score and player.

A score beyond ±9000, such as 29999, says that the search found a forced result. It
goes to proven_score and leaves score empty, so that it cannot spoil a regression.

--values adds value: win, draw or loss for the mover with perfect play, or empty if
that is not known. It comes from the endgame tables, and from proofs. Those are slow
for full boards, and are cached, so the same command resumes.

--policy adds two lists in the same order: legal_moves, and the visits that MCTS gave
them, or null for a move chosen otherwise. With --values it also adds right_moves: all
that keep the value, or null if that is not known of every move.

Count your own features from the rows, and "fit --table" finds their weights.`,
		Example: `  alquerque positions games --out positions.parquet
  alquerque positions games --quiet --chosen --finished --held-out --out train.csv
  alquerque positions games --policy --chosen --mover mcts --out policy.parquet
  alquerque positions games --values --max-pieces 12 --unique --sample 10000 --out solved.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.checkValueFlags(command); err != nil {
				return err
			}
			return flags.run(command.Context(), args)
		},
	}
	set, options := command.Flags(), &flags.options
	addRequiredFlag(command, &flags.out, "out", "`FILE` to write: .parquet, .csv or .jsonl")
	flags.force.addTo(command)
	flags.games.addTo(command)
	set.BoolVar(&options.Quiet, "quiet", false, "only positions in which the mover has no capture, which an evaluation is meant for")
	set.BoolVar(&options.Chosen, "chosen", false, "only moves that a player chose, not those of the opening")
	set.BoolVar(&options.Finished, "finished", false, "only games that were played to a result, without a forfeit")
	addIntFlag(command, &options.MinPieces, "min-pieces", 0, 2*game.MaxPieces, "only positions with at least this many pieces, of both sides together")
	addIntFlag(command, &options.MaxPieces, "max-pieces", 2, 2*game.MaxPieces, "only positions with at most this many pieces")
	set.StringArrayVar(&options.Movers, "mover", nil, "only the moves of the player with this `NAME`; repeat it for more")
	set.BoolVar(&options.Unique, "unique", false, "only the first row of each FEN that passes the filters; mirror images and other quiet counts differ")
	addIntFlag(command, &options.Sample, "sample", 1, maxGames, "only this many rows, drawn at random from those that pass the filters")
	addSeedFlag(command, &options.Seed)
	set.BoolVar(&options.Features, "features", false, "add a column for each feature of the built-in evaluation")
	set.BoolVar(&options.HeldOut, "held-out", false, "add the columns opening and held_out, which marks one opening in ten")
	set.BoolVar(&options.Policy, "policy", false, "add the lists legal_moves and visits, and with --values right_moves")
	set.BoolVar(&flags.values, "values", false, "add the column value: the result of perfect play")
	set.BoolVar(&flags.noProofs, "no-proofs", false, "give only the values in the endgame tables")
	flags.prover.oracle.Limits.Nodes = defaultProofNodes
	flags.prover.addTo(command)
	flags.cache.addTo(command)
	addJSONFlag(command)
	register(jobTune, command)
}

func (f *positionsFlags) checkValueFlags(command *cobra.Command) error {
	for _, name := range []string{"tables", "no-proofs", "nodes", "time", "memory", "cache"} {
		if command.Flags().Changed(name) && !f.values {
			return usageError(command, fmt.Errorf("--%s is for true values: give --values too", name))
		}
	}
	return nil
}

func (f *positionsFlags) run(ctx context.Context, dirs []string) (err error) {
	// Most of the heap is buffers without pointers, so collecting sooner costs little.
	debug.SetGCPercent(40)
	set, err := f.games.open(ctx, dirs...)
	if err != nil {
		return err
	}
	for i, name := range f.options.Movers {
		f.options.Movers[i] = set[0].ShownName(name)
	}
	if _, err := positions.FormatOf(f.out); err != nil {
		return err
	}
	if err := f.force.check(f.out); err != nil {
		return err
	}
	if f.values {
		if err := f.openOracle(ctx, set[0].Settings.Rules, set.Len()); err != nil {
			return err
		}
	}
	if f.values && !f.noProofs {
		defer f.prover.adviseIfSlow()()
	}
	f.options.Progress = bar.report
	summary, err := positions.WriteFile(ctx, f.out, set, f.options)
	if cache := f.prover.oracle.Cache; errors.Is(err, context.Canceled) && cache != nil {
		notef("The values proved so far are saved in %s. The same command resumes.", cache.Path())
	}
	if err != nil {
		return err
	}
	if f.values && !f.noProofs && (summary.Valued < summary.Rows || f.options.Policy && summary.Settled < summary.Rows) {
		notef("Some values are unknown. %s", f.prover.advice())
	}
	return show(reports.PositionRows(f.out, summary, f.options))
}

func (f *positionsFlags) openOracle(ctx context.Context, rules game.Rules, games int) (err error) {
	// Proofs get harder towards a game's start, so a few failures in a row end them.
	const maxFailures = 3
	oracle := &f.prover.oracle
	f.options.Values, oracle.MaxFailures = oracle, maxFailures
	if f.noProofs {
		games = 0
	}
	if err := f.prover.openFor(ctx, rules, oracle.GamesWork(games)); err != nil {
		return err
	}
	if f.noProofs {
		oracle.MaxPieces = oracle.Tables.Pieces()
		return nil
	}
	oracle.Cache, err = f.cache.open(rules)
	return err
}
