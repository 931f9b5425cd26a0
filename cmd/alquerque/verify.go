package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/reports"
	"alquerque/solver"
	"alquerque/solver/verify"
)

type verifyFlags struct {
	options verify.BookOptions
	tables  tablesChoice
	book    bool
}

func init() {
	flags := verifyFlags{options: verify.BookOptions{Sample: 100}}
	command := &cobra.Command{
		Use:   "verify [CERTIFICATE | --book [FILE]]",
		Short: "Check a certificate from \"solve --proof\", the tables or the opening book",
		Long: `Check a certificate with a small checker that shares only the rules and the table
look-up with the prover. With --check-tables, also check every table entry against
those after its moves; then the result rests on the rules alone.

--book checks the built-in opening book, or one from "tables book", with the 8-piece
tables. It checks Black's winning strategy in full, and a sample of the other values.

The exit status is 1 if a check fails.`,
		Example: `  alquerque verify start.proof
  alquerque verify start.proof --check-tables --tables tables
  alquerque verify --check-tables
  alquerque verify --book --sample 0`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.tables.addTo(command)
	command.Flags().BoolVar(&flags.options.CheckTables, "check-tables", false, "check the tables for consistency")
	command.Flags().BoolVar(&flags.book, "book", false, "check the opening book")
	addIntFlag(command, &flags.options.Sample, "sample", 0, 1<<30, "with --book, values to prove again, or 0 for all")
	addSeedFlag(command, &flags.options.Seed)
	addWorkersFlag(command, &flags.options.Workers)
	addRulesFlag(command, &flags.options.Rules)
	command.Flags().Lookup("quiet-limit").Usage = "the tables' quiet limit, when there is no certificate to say it"
	addJSONFlag(command)
	register(jobSolve, command)
}

func (f *verifyFlags) run(ctx context.Context, args []string) error {
	result, err := f.verify(ctx, args)
	if err != nil {
		return err
	}
	if err = show(reports.Verification(result)); !result.Valid {
		return exitFailed
	}
	return err
}

func (f *verifyFlags) verify(ctx context.Context, args []string) (verify.Result, error) {
	noted := false
	f.options.Progress = func(stage string, done, total int64) {
		if stage == verify.StageBuilding && !noted {
			noted = true
			notef("Building the default tables needs %s of disk space.", sizeText(total))
		}
		bar.report(stage, done, total)
	}
	f.options.TablesDir = f.tables.dir
	switch {
	case f.book:
		return f.verifyBook(ctx, args)
	case len(args) > 0:
		return verify.Certificate(ctx, args[0], f.options.Options)
	case f.options.CheckTables:
		return verify.Tables(ctx, f.options.Options)
	}
	return verify.Result{}, errors.New("name a certificate, or give --check-tables or --book")
}

func (f *verifyFlags) verifyBook(ctx context.Context, args []string) (_ verify.Result, err error) {
	book := solver.OpeningBook()
	if len(args) > 0 {
		if book, err = solver.OpenBook(args[0]); err != nil {
			return verify.Result{}, err
		}
	}
	if book.TablePieces() > solver.DefaultTablePieces {
		f.tables.grow(ctx, game.Rules{}, solver.AmpleWork)
	}
	return verify.Book(ctx, book, f.options)
}
