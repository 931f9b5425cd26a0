package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/format"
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

type perftCount struct {
	FEN   game.Position        `json:"fen"`
	Depth int                  `json:"depth"`
	Nodes uint64               `json:"nodes"`
	Moves map[game.Move]uint64 `json:"moves,omitempty"`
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
	counted := make(chan perftCount, 1)
	go func() { counted <- countPerft(p, depth, f.split) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case count := <-counted:
		if asJSON {
			return printJSON(count)
		}
		var table format.Table
		for _, m := range p.Moves() {
			if nodes, ok := count.Moves[m]; ok {
				table.Add(m.String(), fmt.Sprint(nodes))
			}
		}
		table.Add("nodes", fmt.Sprint(count.Nodes))
		printf("%v", table)
		return nil
	}
}

func countPerft(p game.Position, depth int, split bool) perftCount {
	count := perftCount{FEN: p, Depth: depth, Moves: map[game.Move]uint64{}}
	if !split || depth == 0 {
		count.Nodes = p.Perft(depth)
		return count
	}
	for _, m := range p.Moves() {
		count.Moves[m] = p.Play(m).Perft(depth - 1)
		count.Nodes += count.Moves[m]
	}
	return count
}
