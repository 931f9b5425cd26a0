package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/bench"
	"alquerque/game"
)

type perftFlags struct {
	fen   string
	rules game.Rules
	split bool
}

func init() {
	var flags perftFlags
	command := &cobra.Command{
		Use:   "perft DEPTH",
		Short: "Count move sequences, to check a move generator",
		Long:  "Count the move sequences of exactly DEPTH plies. Each capture path counts, and a\nfinished game has no moves.",
		Example: `  alquerque perft 12
  alquerque perft 6 --fen "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0" --split`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args[0]) },
	}
	command.Flags().StringVar(&flags.fen, "fen", game.Start().String(), "the position, as a `FEN`")
	command.Flags().BoolVar(&flags.split, "split", false, "give the count after each move too")
	addRulesFlag(command, &flags.rules)
	addJSONFlag(command)
	register(jobMeasure, command)
}

func (f *perftFlags) run(ctx context.Context, depthText string) error {
	const deepest = 100
	depth, err := strconv.Atoi(depthText)
	if err != nil || depth < 0 || depth > deepest {
		return fmt.Errorf("the depth is %q (accepted: a whole number from 0 to %d)", depthText, deepest)
	}
	p, err := f.rules.ParseFEN(f.fen)
	if err != nil {
		return err
	}
	count, err := bench.Perft(ctx, p, depth, f.split)
	if err != nil {
		return err
	}
	return show(count.View())
}
