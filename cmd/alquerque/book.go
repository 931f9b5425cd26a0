package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/solver"
)

type bookFlags struct {
	options    solver.BookOptions
	tables     tablesChoice
	out, cache string
}

func tablesBookCommand() *cobra.Command {
	var flags bookFlags
	command := &cobra.Command{
		Use:   "book --out FILE",
		Short: "Prove the built-in opening book again",
		Long: `Prove every position within nine plies of the start, and Black's winning strategy
beyond, from scratch. The file is the opening book that is built into this program,
byte for byte. It needs the 8-piece tables, and some minutes.`,
		Example: `  alquerque tables book --out opening.book
  alquerque verify --book opening.book`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command.Context()) },
	}
	command.Flags().StringVar(&flags.out, "out", "opening.book", "the book's `FILE`")
	command.Flags().StringVar(&flags.cache, "cache", "", "keep proved values in `FILE`, so that the same command resumes")
	flags.tables.addTo(command)
	addWorkersFlag(command, &flags.options.Workers)
	return command
}

func (f *bookFlags) run(ctx context.Context) (err error) {
	if f.options.Tables, err = f.tables.load(ctx, game.Rules{}, solver.AmpleWork); err != nil {
		return err
	}
	cache := cacheFlags{path: f.cache, off: f.cache == ""}
	if f.options.Cache, err = cache.open(game.Rules{}); err != nil {
		return err
	}
	f.options.Progress = bar.report
	if err := solver.BuildBook(ctx, f.out, f.options); err != nil {
		return err
	}
	return confirm("The opening book is in %s.", f.out)
}
